"""SOFTMAX, LOG_SOFTMAX and L2_NORMALIZATION."""

import numpy as np
import pytest

from . import differential, litert, micro, pick, random_shape
from .elementwise_models import Operand, quantize, unary_op

PROBABILITIES = {
    "float32": {},
    "int8": {"scale": 2.0**-8, "zero_point": -128},
    "uint8": {"scale": 2.0**-8, "zero_point": 0},
    "int16": {"scale": 2.0**-15, "zero_point": 0},
}
WIDE_PROBABILITIES = {"scale": 2.0**-16, "zero_point": -32768}
LOGARITHMS = {
    "float32": {},
    "int8": {"scale": 2.0**-4, "zero_point": 127},
    "uint8": {"scale": 2.0**-4, "zero_point": 255},
}
DIRECTIONS = {
    "float32": {},
    "int8": {"scale": 2.0**-7, "zero_point": 0},
    "uint8": {"scale": 2.0**-7, "zero_point": 128},
}


def _rows(rng, dtype):
    width = int(rng.integers(1, pick(rng, [4, 20, 400])))
    x = Operand.random(rng, (*random_shape(rng, 0, 3, 4), width), dtype)
    if x.quantization:
        x.quantization["scale"] *= pick(rng, [1, 1, 4, 0.125])
    return x


def _judged(model, dtype):
    model.oracle = litert if dtype == "uint8" else micro
    return model


def _log_softmax(real):
    below = real - real.max(-1, keepdims=True)
    return below - np.log(np.exp(below).sum(-1, keepdims=True))


@pytest.mark.parametrize("dtype", PROBABILITIES)
@differential
def test_softmax(rng, dtype):
    beta = pick(rng, [1.0, rng.uniform(0.1, 3)])
    return _judged(unary_op("SOFTMAX", _rows(rng, dtype), PROBABILITIES[dtype], beta=beta), dtype)


@differential
def test_softmax_to_int16(rng):
    return unary_op("SOFTMAX", _rows(rng, "int8"), WIDE_PROBABILITIES, "int16", beta=1.0)


@pytest.mark.parametrize("dtype", LOGARITHMS)
@differential
def test_log_softmax(rng, dtype):
    return _judged(unary_op("LOG_SOFTMAX", _rows(rng, dtype), LOGARITHMS[dtype]), dtype)


@pytest.mark.parametrize("dtype", DIRECTIONS)
@differential
def test_l2_normalization(rng, dtype):
    x = _rows(rng, dtype)
    if x.quantization and rng.integers(3) == 0:
        x.data, x.quantization["zero_point"] = x.data & 3, 1
    return _judged(unary_op("L2_NORMALIZATION", x, DIRECTIONS[dtype]), dtype)


@pytest.mark.parametrize("width", [512, 3000, 70000])
@pytest.mark.parametrize(
    ("name", "source", "target", "quantization"),
    [
        ("SOFTMAX", "int8", "int8", PROBABILITIES["int8"]),
        ("SOFTMAX", "int8", "int16", WIDE_PROBABILITIES),
        ("SOFTMAX", "int16", "int16", PROBABILITIES["int16"]),
        ("LOG_SOFTMAX", "int8", "int8", LOGARITHMS["int8"]),
    ],
)
@differential(models=1, integer_tolerance=1)
def test_wide_rows_of_similar_values(rng, name, source, target, quantization, width):
    """TFLite Micro aborts on these, or overflows its sum."""
    x = Operand.random(rng, (2, width), source, 0, 1)
    x.data[0] = 0
    x.data[1, 7] = 20
    options = {"beta": 1.0} if name == "SOFTMAX" else {}
    real = np.exp(_log_softmax(x.real)) if name == "SOFTMAX" else _log_softmax(x.real)
    model = unary_op(name, x, quantization, target, **options)
    return model.expect(quantize(real, target, **quantization))


@differential(models=1, integer_tolerance=1)
def test_l2_normalization_whose_squares_pass_32_bits(rng):
    x = Operand(np.full((1, 40000), 127, np.int8), {"scale": 0.1, "zero_point": -128})
    x.data[0, rng.integers(0, 40000, 100)] = -128
    real = x.real / np.linalg.norm(x.real)
    model = unary_op("L2_NORMALIZATION", x, DIRECTIONS["int8"])
    return model.expect(quantize(real, "int8", **DIRECTIONS["int8"]))
