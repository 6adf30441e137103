"""Operators with several inputs that broadcast."""

import numpy as np
import pytest

from . import Model, differential, litert, micro, pick, random_array, random_quantization
from .elementwise_models import (
    ACTIVATIONS,
    QUANTIZED,
    Operand,
    broadcast_op,
    broadcast_shapes,
    cases,
    fitted,
    power_of_two,
    quantize,
    single_op,
)

FUSING = ("ADD", "SUB", "MUL", "DIV")
NUMPY = {
    "ADD": np.add,
    "SUB": np.subtract,
    "MUL": np.multiply,
    "DIV": np.divide,
    "FLOOR_DIV": np.floor_divide,
    "FLOOR_MOD": np.mod,
    "POW": np.power,
    "MAXIMUM": np.maximum,
    "MINIMUM": np.minimum,
    "SQUARED_DIFFERENCE": lambda a, b: (a - b) * (a - b),
    "EQUAL": np.equal,
    "NOT_EQUAL": np.not_equal,
    "LESS": np.less,
    "LESS_EQUAL": np.less_equal,
    "GREATER": np.greater,
    "GREATER_EQUAL": np.greater_equal,
}
COMPARISONS = "EQUAL NOT_EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL"


def _operands(rng, dtype, low=None, high=None):
    a, b = (Operand.random(rng, shape, dtype, low, high) for shape in broadcast_shapes(rng))
    b.constant = rng.integers(4) == 0
    return a, b


def _avoid_zero(operand, zero=0):
    operand.data[operand.data == zero] ^= 1


def _activation(rng, name):
    return {"fused_activation_function": pick(rng, ACTIVATIONS)} if name in FUSING else {}


@pytest.mark.parametrize(
    ("name", "dtype"),
    cases(
        {
            "ADD SUB MUL SQUARED_DIFFERENCE PRELU": "float32 int8 int16",
            "ADD SUB MUL PRELU": "uint8",
            "DIV FLOOR_DIV FLOOR_MOD POW": "float32",
        }
    ),
)
@differential(models=2)
def test_arithmetic(rng, name, dtype):
    a, b = _operands(rng, dtype)
    if name == "POW":
        a.data = np.abs(a.data)
    if name == "PRELU":
        a = Operand.random(rng, np.broadcast_shapes(a.data.shape, b.data.shape), dtype)
    if name == "PRELU" and dtype == "int16":
        b = Operand.random(rng, b.data.shape, "int8")
    quantization = random_quantization(rng, dtype)
    if name in ("MUL", "SQUARED_DIFFERENCE") and rng.integers(2):
        quantization = fitted(NUMPY[name](a.real, b.real), dtype)
    if name == "SUB" and dtype == "int16":
        coarser = max(a, b, key=lambda operand: operand.scale)
        coarser.quantization = power_of_two(coarser.quantization)
        quantization = power_of_two(quantization)
    model = broadcast_op(name, [a, b], dtype, quantization, **_activation(rng, name))
    model.oracle = litert if dtype == "uint8" or name == "POW" else micro
    return model


@pytest.mark.parametrize("dtype", ["int8", "uint8"])
@differential(models=2)
def test_quantized_div(rng, dtype):
    """The oracles shift by 32 bits or more where the quotient is tiny, so this keeps it large."""
    a, b = _operands(rng, dtype)
    _avoid_zero(b, b.zero_point)
    near_zero = np.abs(a.data.astype(int) - a.zero_point) < 64
    a.data[near_zero] ^= np.array(128).astype(dtype)
    a.quantization["scale"] = float(np.float32(rng.uniform(0.1, 0.2)))
    quantization = {"scale": float(np.float32(rng.uniform(0.02, 0.1))), "zero_point": 100}
    model = broadcast_op("DIV", [a, b], dtype, quantization, **_activation(rng, "DIV"))
    model.oracle = micro if dtype == "int8" else litert
    return model


@pytest.mark.parametrize(
    ("name", "dtype"), [*cases({"DIV": "int8 int16"}), ("SQUARED_DIFFERENCE", "uint8")]
)
@differential(models=2, integer_tolerance=1)
def test_quantized_against_real_values(rng, name, dtype):
    a, b = _operands(rng, dtype)
    _avoid_zero(b, b.zero_point)
    real = NUMPY[name](a.real, b.real)
    quantization = fitted(np.append(real, 64), dtype)
    model = broadcast_op(name, [a, b], dtype, quantization)
    return model.expect(quantize(real, dtype, **quantization))


@pytest.mark.parametrize("name", [*FUSING, "SQUARED_DIFFERENCE"])
@differential(models=2)
def test_int32(rng, name):
    a, b = _operands(rng, "int32", -20000, 20000)
    _avoid_zero(b)
    return broadcast_op(name, [a, b], "int32", **({} if name == "ADD" else _activation(rng, name)))


@pytest.mark.parametrize(
    ("name", "dtype"),
    cases(
        {
            "ADD SUB MUL DIV SQUARED_DIFFERENCE": "int16 int32 int64",
            "FLOOR_DIV FLOOR_MOD": "int8 int16 int32 int64",
            "POW": "int32 int64",
            "ADD MUL MAXIMUM": "uint32",
        }
    ),
)
@differential(models=1)
def test_integers_wrap_and_clamp(rng, name, dtype):
    """TFLite Micro ignores the activation of an int32 ADD."""
    a, b = (Operand(operand.data) for operand in _operands(rng, dtype))
    b.data >>= np.asarray(rng.integers(0, b.data.itemsize * 8, b.data.shape), dtype)
    _avoid_zero(b)
    if name == "POW":
        b.data &= 15
    if name == "DIV":
        expected = (a.data - np.fmod(a.data, b.data)) // b.data
    else:
        expected = NUMPY[name](a.data, b.data)
    options = _activation(rng, name)
    low, high = ACTIVATIONS[options.get("fused_activation_function", "NONE")]
    expected = np.clip(expected, *(None if np.isinf(end) else end for end in (low, high)))
    return broadcast_op(name, [a, b], dtype, **options).expect(expected)


@pytest.mark.parametrize(
    ("name", "dtype"), cases({"MAXIMUM MINIMUM": "float32 int8 uint8 int16 int32 int64"})
)
@differential(models=1)
def test_extremum(rng, name, dtype):
    a, b = _operands(rng, dtype)
    b.quantization = a.quantization
    model = broadcast_op(name, [a, b], dtype, a.quantization)
    model.oracle = litert if dtype == "uint8" else micro
    return model


@pytest.mark.parametrize(
    ("name", "dtype"),
    cases(
        {
            COMPARISONS: "float32 int8 uint8 int32 int64",
            "EQUAL NOT_EQUAL LOGICAL_AND LOGICAL_OR": "bool",
        }
    ),
)
@differential(models=1)
def test_comparison(rng, name, dtype):
    a, b = _operands(rng, dtype, *(() if dtype in QUANTIZED else (-3, 3)))
    if dtype == "float32":
        a.data, b.data = (np.where(x.data > 2.5, np.float32("nan"), x.data.round()) for x in (a, b))
    if dtype in QUANTIZED and rng.integers(2):
        b.quantization = a.quantization
        a.data, b.data = a.data & 3, b.data & 3
    model = broadcast_op(name, [a, b], "bool")
    model.oracle = litert if dtype == "uint8" else micro
    return model


@pytest.mark.parametrize("name", COMPARISONS.split())
@differential(models=2)
def test_comparison_of_fine_and_coarse_scales(rng, name):
    """TFLite Micro aborts on a scale of one or more, and its int16 GREATER is always false."""
    dtype, scale = pick(rng, [("int16", 2.0**-14), ("int8", 1.5)])
    a, b = _operands(rng, dtype, -6, 6)
    a.quantization = {"scale": scale, "zero_point": 0}
    b.quantization = {"scale": scale * pick(rng, [1, 2]), "zero_point": 0}
    return broadcast_op(name, [a, b], "bool").expect(NUMPY[name](a.real, b.real))


@pytest.mark.parametrize("dtype", ["float32", "int8", "int16", "uint8", "int32", "int64", "bool"])
@differential(models=1)
def test_select_v2(rng, dtype):
    shapes = broadcast_shapes(rng, 3)
    quantization = random_quantization(rng, dtype)
    condition = Operand.random(rng, shapes[0], "bool")
    x, y = (Operand(random_array(rng, shape, dtype), quantization) for shape in shapes[1:])
    model = broadcast_op("SELECT_V2", [condition, x, y], dtype, quantization)
    model.oracle = micro if dtype in ("float32", "int8", "int16") else litert
    return model


@differential(oracle=litert, models=6)
def test_select(rng):
    dtype = pick(rng, ["float32", "int8", "int16", "int32", "int64"])
    (shape,) = broadcast_shapes(rng, 1)
    condition = Operand.random(rng, pick(rng, [shape, shape[:1], ()]), "bool")
    x, y = (Operand(random_array(rng, shape, dtype)) for _ in range(2))
    return single_op("SELECT", [condition, x, y], shape, dtype)


@differential(models=5)
def test_broadcast_at_the_highest_rank(rng):
    a, b = (
        Operand.random(rng, [pick(rng, [size, 1]) for size in (2, 3) * 4], "float32")
        for _ in range(2)
    )
    return broadcast_op("SUB", [a, b], "float32").expect(a.data - b.data)


@differential(models=4)
def test_an_input_that_is_used_again_is_not_overwritten(rng):
    data, row = random_array(rng, (3, 4, 5), "float32"), random_array(rng, 5, "float32")
    model = Model()
    x = model.input(data)
    doubled = model.op("ADD", [x, x], [model.tensor(x.shape, "float32")])
    scaled = model.op("MUL", [model.input(row), doubled], [model.tensor(x.shape, "float32")])
    model.op("SUB", [scaled, x], [model.output(x.shape, "float32")])
    return model


def test_floor_div_does_not_trust_a_rounded_quotient(sprat):
    a, b = Operand(np.float32([1, -1, 6, -1e-30])), Operand(np.float32([0.1, -0.1, 2, 1e30]))
    (output,) = sprat.run(broadcast_op("FLOOR_DIV", [a, b], "float32"))
    assert output.tolist() == [9, 9, 3, -1]


@pytest.mark.parametrize(
    ("name", "expected"), [("DIV", -(2**31)), ("FLOOR_DIV", -(2**31)), ("FLOOR_MOD", 0)]
)
def test_lowest_int32_over_minus_one_wraps(sprat, name, expected):
    operands = [Operand(np.int32([-(2**31)])), Operand(np.int32([-1]))]
    assert sprat.run(broadcast_op(name, operands, "int32"))[0].tolist() == [expected]
