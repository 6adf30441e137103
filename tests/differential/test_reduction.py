"""Operators that fold, scan or rank along axes, and ADD_N."""

import numpy as np
import pytest

from . import Model, differential, litert, micro, pick, random_array, random_shape
from .elementwise_models import QUANTIZED, Operand, cases, fitted, quantize, single_op

NUMPY = {
    "MEAN": np.mean,
    "SUM": np.sum,
    "REDUCE_MAX": np.max,
    "REDUCE_MIN": np.min,
    "REDUCE_PROD": np.prod,
    "REDUCE_ANY": np.any,
    "REDUCE_ALL": np.all,
}
IN_MICRO = {
    "MEAN SUM": "float32 int8 int16",
    "REDUCE_MAX REDUCE_MIN": "float32 int8",
    "REDUCE_ALL": "bool",
}
IN_LITERT = {
    "MEAN SUM": "uint8 int32 int64",
    "REDUCE_MAX REDUCE_MIN": "uint8 int16 int32 int64",
    "REDUCE_PROD": "float32 int8 int16 int32 int64",
    "REDUCE_ANY": "bool",
}


def _axis(rng, rank):
    return int(rng.integers(-rank, rank))


def _reduction(name, x, axes, keep_dims, constant_axes=True):
    real = NUMPY[name](x.real, tuple({axis % x.data.ndim for axis in axes}), keepdims=keep_dims)
    dtype = x.data.dtype.name
    quantization = x.quantization if name in ("REDUCE_MAX", "REDUCE_MIN") else fitted(real, dtype)
    operands = [x, Operand(np.int32(axes), constant=constant_axes)]
    return single_op(name, operands, real.shape, dtype, quantization, keep_dims=keep_dims), real


@pytest.mark.parametrize(("name", "dtype"), cases(IN_MICRO) + cases(IN_LITERT))
@differential(models=2)
def test_reduce(rng, name, dtype):
    shape = random_shape(rng, 1, *((3, 3) if name == "REDUCE_PROD" else (5, 5)))
    x = Operand.random(rng, shape, dtype, *((-999, 999) if dtype in ("int32", "int64") else ()))
    if dtype == "bool":
        x.data = (rng.random(shape) < 0.1) ^ (name == "REDUCE_ALL")
    if dtype == "float32" and name != "REDUCE_PROD":
        x.data += 2
    axes = [_axis(rng, len(shape)) for _ in range(rng.integers(1, 5))]
    model, _ = _reduction(name, x, axes, bool(rng.integers(2)), rng.integers(4) > 0)
    model.oracle = micro if (name, dtype) in cases(IN_MICRO) else litert
    return model


@differential(models=4)
def test_mean_of_an_image(rng):
    shape = (rng.integers(1, 3), *rng.integers(1, 26, 2), rng.integers(1, 70))
    return _reduction("MEAN", Operand.random(rng, shape, "int8"), [1, 2], bool(rng.integers(2)))[0]


@differential(models=6)
def test_many_axes_at_the_highest_rank(rng):
    x = Operand.random(rng, random_shape(rng, 8, 8, 3), "float32", 1, 2)
    axes = rng.permutation(8)[: rng.integers(3, 9)].tolist()
    model, real = _reduction(pick(rng, ["MEAN", "SUM", "REDUCE_MAX"]), x, axes, False)
    return model.expect(np.float32(real))


@differential(models=1, integer_tolerance=1)
def test_int16_mean_whose_sum_passes_32_bits(rng):
    x = Operand.random(rng, (2, 90000), "int16", 30000, 32767)
    model, real = _reduction("MEAN", x, [1], False)
    return model.expect(quantize(real, "int16", **fitted(real, "int16")))


@pytest.mark.parametrize(("name", "value"), [("SUM", 0), ("MEAN", 0), ("REDUCE_PROD", 1)])
def test_empty_axis(sprat, name, value):
    model = single_op(name, [Operand(np.zeros((2, 0, 3), np.float32)), [1]], (2, 3), "float32")
    np.testing.assert_array_equal(sprat.run(model)[0], np.full((2, 3), value))


def test_no_axes_fold_nothing(sprat):
    x = Operand(np.float32([[1, 2], [3, 4]]))
    model = single_op("MEAN", [x, np.int64([])], (2, 2), "float32")
    np.testing.assert_array_equal(sprat.run(model)[0], x.data)


@pytest.mark.parametrize(
    ("name", "dtype"), cases({"ARG_MAX ARG_MIN": "float32 int8 uint8 int16 int32 bool"})
)
@differential(models=2)
def test_arg_extremum(rng, name, dtype):
    x = Operand.random(rng, random_shape(rng, 1, 5, 6), dtype, *pick(rng, [(), (0, 3)]))
    axis = _axis(rng, x.data.ndim)
    index_type = pick(rng, ["int32", "int32", "int64"])
    expected = (np.argmax if name == "ARG_MAX" else np.argmin)(x.data, axis).astype(index_type)
    operands = [x, Operand(np.array(axis, index_type), constant=rng.integers(4) > 0)]
    model = single_op(name, operands, expected.shape, index_type, output_type=index_type)
    in_micro = dtype in ("float32", "int8") and index_type == "int32"
    return model if in_micro else model.expect(expected)


@pytest.mark.parametrize(("name", "index"), [("ARG_MAX", 3), ("ARG_MIN", 1)])
def test_arg_extremum_skips_nan(sprat, name, index):
    x = Operand(np.float32([np.nan, -0.0, 0, 5, np.nan, 5]))
    assert sprat.run(single_op(name, [x, 0], (), "int32"))[0] == index


def _cumsum(rng, x):
    """The model, and its real result."""
    axis = _axis(rng, x.data.ndim)
    exclusive, reverse = (bool(bit) for bit in rng.integers(0, 2, 2))
    values = np.flip(x.real, axis) if reverse else x.real
    real = np.cumsum(values, axis) - values * exclusive
    real = np.flip(real, axis) if reverse else real
    dtype = x.data.dtype.name
    operands = [x, Operand(np.int32(axis), constant=rng.integers(4) > 0)]
    options = {"exclusive": exclusive, "reverse": reverse}
    return single_op("CUMSUM", operands, real.shape, dtype, fitted(real, dtype), **options), real


def _add_n(rng, x):
    dtype = x.data.dtype.name
    operands = [x] + [
        Operand(rng.permuted(x.data), x.quantization) for _ in range(pick(rng, [1, 2, 11]))
    ]
    real = sum(operand.real for operand in operands)
    return single_op("ADD_N", operands, real.shape, dtype, fitted(real, dtype)), real


@pytest.mark.parametrize("dtype", ["float32", "int8", "int32", "int64"])
@pytest.mark.parametrize("make", [_cumsum, _add_n])
@differential(models=2)
def test_running_sum(rng, make, dtype):
    x = Operand.random(rng, random_shape(rng, 1, 4, 6), dtype, -99, 127)
    if dtype == "int8":
        x.quantization["zero_point"] = 0
    model, real = make(rng, x)
    return model if dtype in ("float32", "int8") else model.expect(real.astype(dtype))


@pytest.mark.parametrize("dtype", QUANTIZED)
@pytest.mark.parametrize("make", [_cumsum, _add_n])
@differential(models=1, integer_tolerance=1)
def test_running_sum_against_real_values(rng, make, dtype):
    """TFLite Micro subtracts the input's zero point once too often."""
    model, real = make(rng, Operand.random(rng, (3, 40), dtype))
    return model.expect(quantize(real, dtype, **fitted(real, dtype)))


@pytest.mark.parametrize("dtype", ["float32", "int8", "uint8", "int16", "int32", "int64"])
@differential(oracle=litert, models=2)
def test_top_k(rng, dtype):
    shape = (*random_shape(rng, 0, 2, 3), int(rng.integers(1, 50)))
    data = random_array(rng, shape, dtype, *pick(rng, [(), (0, 5)]))
    k = int(rng.integers(1, shape[-1] + 1))
    model = Model()
    inputs = [model.input(data), pick(rng, [model.constant, model.input])(k)]
    types = (dtype, pick(rng, ["int32", "int16"]))
    model.op("TOPK_V2", inputs, [model.output((*shape[:-1], k), each) for each in types])
    return model
