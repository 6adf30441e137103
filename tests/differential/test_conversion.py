"""CAST, QUANTIZE and DEQUANTIZE."""

import numpy as np
import pytest

from . import Model, differential, litert, micro, pick, random_array, random_quantization
from .elementwise_models import QUANTIZED, Operand, every_value, unary_op

MICRO_CASTS = ["int8", "int16", "int32", "uint32", "float32"]
CASTS = [*MICRO_CASTS, "bool", "uint8", "uint16", "int64"]


@pytest.mark.parametrize("source", CASTS)
@differential(models=1)
def test_cast_to_every_type(rng, source):
    data = random_array(rng, (5, 9), source, *((0, 127.9) if source == "float32" else ()))
    data.flat[0] = 0
    model = Model()
    x = model.input(data)
    for target in CASTS:
        model.op("CAST", [x], [model.output(x.shape, target)])
    return model.expect(*(data.astype(target) for target in CASTS))


@differential(models=6)
def test_cast(rng):
    source, target = pick(rng, [*MICRO_CASTS, "bool"]), pick(rng, MICRO_CASTS)
    limits = np.iinfo(target if target != "float32" else "int32")
    bounds = (limits.min * 0.99, limits.max * 0.99) if source == "float32" else ()
    return unary_op("CAST", Operand(random_array(rng, (3, 11), source, *bounds)), dtype=target)


@pytest.mark.parametrize("dtype", ["int8", "int32", "uint32", "int64"])
def test_cast_of_a_float_saturates(sprat, dtype):
    limits = np.iinfo(dtype)
    x = Operand(np.float32([np.nan, np.inf, -1e30, -2.9, 3 * 2.0**40, -(2.0**31)]))
    (output,) = sprat.run(unary_op("CAST", x, dtype=dtype))
    exact = [0, 2**64, -(2**64), -2, 3 << 40, -(2**31)]
    assert output.tolist() == [min(max(value, limits.min), limits.max) for value in exact]


@pytest.mark.parametrize("name", ["CAST", "DEQUANTIZE"])
def test_every_float16_widens(sprat, name):
    halves = np.arange(65536).astype(np.uint16).view(np.float16)
    (output,) = sprat.run(unary_op(name, Operand(halves, constant=True), dtype="float32"))
    np.testing.assert_array_equal(output, halves.astype(np.float32))


def test_float16_rounds_to_even(sprat):
    halves = np.arange(0x7C00).astype(np.uint16).view(np.float16).astype(np.float32)
    ties = (halves + np.append(halves[1:], np.float32(65536))) / 2
    data = np.concatenate([-halves, ties, np.nextafter(ties, 0), np.float32([1e30, np.nan])])
    (output,) = sprat.run(unary_op("CAST", Operand(data), dtype="float16"))
    with np.errstate(over="ignore"):
        np.testing.assert_array_equal(output, data.astype(np.float16))


@pytest.mark.parametrize("dtype", QUANTIZED)
@differential(models=2)
def test_quantize(rng, dtype):
    quantization = random_quantization(rng, dtype)
    ties = (rng.integers(-300, 300, 200) + 0.5) * quantization["scale"]
    x = Operand(np.append(ties, rng.uniform(-20, 20, 200)).astype(np.float32))
    model = unary_op("QUANTIZE", x, quantization, dtype)
    model.oracle = litert if dtype == "uint8" else micro
    return model


def test_quantize_saturates(sprat):
    x = Operand(np.float32([np.inf, 1e30, -1e30, np.nan]))
    (output,) = sprat.run(unary_op("QUANTIZE", x, {"scale": 0.5, "zero_point": 3}, "int8"))
    assert output.tolist() == [127, 127, -128, -128]


@pytest.mark.parametrize(
    ("source", "target"),
    [
        *(("int8", target) for target in (*QUANTIZED, "int32")),
        *(("int16", target) for target in ("int8", "int16", "int32")),
        *(("int32", target) for target in ("int8", "int16")),
        *(("uint8", target) for target in ("int8", "uint8")),
    ],
)
@differential(models=2)
def test_requantize(rng, source, target):
    fine = {"scale": float(np.float32(2 ** rng.uniform(-18, -14))), "zero_point": 0}
    x = every_value(rng, source)
    if source == "int32":
        x = Operand(x.data >> 12, fine)
    quantization = random_quantization(rng, target) or fine
    if source == target and rng.integers(4) == 0:
        quantization = x.quantization
    model = unary_op("QUANTIZE", x, quantization, target)
    model.oracle = litert if source == target == "uint8" else micro
    return model


@pytest.mark.parametrize("dtype", QUANTIZED)
@differential(models=2, float_tolerance=0)
def test_dequantize(rng, dtype):
    return unary_op("DEQUANTIZE", every_value(rng, dtype), dtype="float32")


@differential(oracle=litert, float_tolerance=0)
def test_dequantize_per_channel(rng):
    data, axis = random_array(rng, (3, 4, 5), "int8"), int(rng.integers(3))
    scales = rng.uniform(0.01, 1, data.shape[axis]).astype(np.float32)
    quantization = {"scale": scales, "zero_point": rng.integers(-9, 9, scales.size), "axis": axis}
    return unary_op("DEQUANTIZE", Operand(data, quantization), dtype="float32")
