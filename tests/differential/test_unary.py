"""Functions of one element."""

import math

import numpy as np
import pytest

from . import differential, litert, micro, pick, random_quantization
from .elementwise_models import (
    BYTES,
    Operand,
    cases,
    every_value,
    fitted,
    power_of_two,
    quantize,
    unary_op,
)

REAL = {
    "ABS": np.abs,
    "CEIL": np.ceil,
    "COS": np.cos,
    "ELU": lambda x: np.where(x < 0, np.expm1(x), x),
    "EXP": np.exp,
    "FLOOR": np.floor,
    "GELU": lambda x: x * (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2,
    "HARD_SWISH": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "LOG": np.log,
    "NEG": np.negative,
    "RELU6": lambda x: np.clip(x, 0, 6),
    "RELU_0_TO_1": lambda x: np.clip(x, 0, 1),
    "RELU_N1_TO_1": lambda x: np.clip(x, -1, 1),
    "ROUND": np.rint,
    "RSQRT": lambda x: 1 / np.sqrt(x),
    "SIGN": np.sign,
    "SIN": np.sin,
    "SQRT": np.sqrt,
    "SQUARE": np.square,
}
NEED_POSITIVE = ("LOG", "SQRT", "RSQRT")

IN_MICRO = {
    "ABS CEIL COS ELU EXP FLOOR HARD_SWISH LEAKY_RELU LOG LOGISTIC NEG": "float32",
    "RELU RELU6 ROUND RSQRT SIN SQRT SQUARE TANH": "float32",
    "ABS LEAKY_RELU LOGISTIC RELU RELU6 TANH": "int8 int16",
    "ELU HARD_SWISH RSQRT": "int8",
}
IN_LITERT = {
    "GELU RELU_0_TO_1 RELU_N1_TO_1 SIGN": "float32",
    "EXP GELU LOG RELU_0_TO_1 RELU_N1_TO_1 SQRT": "int8",
    "GELU HARD_SWISH LEAKY_RELU LOGISTIC RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1 TANH": "uint8",
    "EXP LOG SQRT": "int16",
}


def _input(rng, name, dtype):
    x = every_value(rng, dtype)
    if name == "ROUND" and dtype == "float32":
        x.data = np.round(x.data * 4) / 4
    if name in NEED_POSITIVE and dtype == "float32":
        x.data = np.abs(x.data)
    elif name in NEED_POSITIVE:
        x.data = np.maximum(x.data, x.zero_point)
    return x


def _output_quantization(rng, name, x):
    dtype = x.data.dtype.name
    if dtype == "float32":
        return {}
    if name in ("LOGISTIC", "TANH") and dtype == "int16":
        return {"scale": 2.0**-15, "zero_point": 0}
    if name == "LOGISTIC":
        return {"scale": 2.0**-8, "zero_point": np.iinfo(dtype).min}
    if name == "TANH":
        return {"scale": 2.0**-7, "zero_point": np.iinfo(dtype).min + 128}
    if name == "RELU6" and dtype != "uint8":
        return x.quantization
    if name in ("ABS", "LEAKY_RELU", "RELU") and dtype == "int16":
        return power_of_two(random_quantization(rng, dtype))
    if name == "EXP":
        return fitted(np.exp(x.real), dtype)
    return random_quantization(rng, dtype)


@pytest.mark.parametrize(("name", "dtype"), cases(IN_MICRO) + cases(IN_LITERT))
@differential(models=1)
def test_unary(rng, name, dtype):
    x = _input(rng, name, dtype)
    if name in ("LOGISTIC", "TANH") and dtype == "int16" and rng.integers(3) == 0:
        x.quantization["scale"] = 2.0 ** pick(rng, [-13, -12, -11])
    options = {
        "LEAKY_RELU": {"alpha": rng.uniform(-0.5 if dtype != "uint8" else 0, 1.5)},
        "GELU": {"approximate": bool(rng.integers(2))},
    }.get(name, {})
    if name == "LEAKY_RELU" and dtype == "int16":
        options["alpha"] = pick(rng, [-0.5, 0, 0.125, 2])
    model = unary_op(name, x, _output_quantization(rng, name, x), **options)
    model.oracle = micro if (name, dtype) in cases(IN_MICRO) else litert
    return model


@pytest.mark.parametrize(
    ("name", "dtype"),
    cases(
        {
            "CEIL COS FLOOR NEG RELU6 ROUND SIN SQUARE": "int8",
            "ABS ELU EXP LOG RSQRT SQRT": "uint8",
            "NEG RELU6 RELU_0_TO_1 RELU_N1_TO_1 RSQRT": "int16",
        }
    ),
)
@differential(models=1, integer_tolerance=1)
def test_quantized_against_real_values(rng, name, dtype):
    """TFLite Micro lacks these, but for RELU6, which it does not rescale."""
    x = _input(rng, name, dtype)
    with np.errstate(divide="ignore"):
        real = REAL[name](x.real.astype(np.float32).astype(np.float64))
    quantization = fitted(real, dtype)
    return unary_op(name, x, quantization).expect(quantize(real, dtype, **quantization))


@differential(oracle=litert, models=2, integer_tolerance=1)
def test_gelu_int16(rng):
    """The oracle's table depends on the last bits of its C library's tanhf and erfcf."""
    x = every_value(rng, "int16")
    return unary_op("GELU", x, random_quantization(rng, "int16"), approximate=bool(rng.integers(2)))


@pytest.mark.parametrize("name", ["ELU", "HARD_SWISH"])
@differential(models=1, integer_tolerance=32)
def test_interpolated_int16_is_within_a_thousandth(rng, name):
    x = every_value(rng, "int16")
    real = REAL[name](x.real)
    quantization = fitted(real, "int16")
    return unary_op(name, x, quantization).expect(quantize(real, "int16", **quantization))


@pytest.mark.parametrize(("name", "dtype"), cases({"ABS NEG SIGN SQUARE": "int16 int32 int64"}))
@differential(models=1)
def test_plain_integers(rng, name, dtype):
    x = Operand(every_value(rng, dtype).data)
    return unary_op(name, x).expect(REAL[name](x.data))


@differential(models=1)
def test_logical_not(rng):
    return unary_op("LOGICAL_NOT", Operand.random(rng, (3, 7), "bool"))


@pytest.mark.parametrize("dtype", BYTES)
def test_root_with_the_lowest_zero_point_takes_every_input(sprat, dtype):
    lowest = np.iinfo(dtype).min
    quantization = {"scale": 1.0, "zero_point": lowest}
    x = Operand((np.array([0, 4, 225]) + lowest).astype(dtype), quantization)
    (output,) = sprat.run(unary_op("SQRT", x, quantization))
    assert output.tolist() == [lowest, lowest + 2, lowest + 15]


def test_logistic_of_zero_is_a_half_at_any_scale(sprat):
    """TFLite Micro gives 0 from a scale of 8 on."""
    x = Operand(np.int8([-1, 0, 1]), {"scale": 20.0, "zero_point": 0})
    (output,) = sprat.run(unary_op("LOGISTIC", x, {"scale": 2.0**-8, "zero_point": -128}))
    assert output.tolist() == [-128, 0, 127]
