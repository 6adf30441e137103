"""Multipliers derived in float and in double differ in few outputs; these models tell them apart.

For SUB, DIV, RSQRT, HARD_SWISH, ABS, LEAKY_RELU, the RELUs, SVDF and matrix products with one
scale, TFLite Micro's published results and its commit 90b983c combine scales in float, and so does
Sprat. Its PyPI build uses double.
"""

import numpy as np
import pytest

from . import differential, random_array
from .elementwise_models import Operand, broadcast_op, rescale, unary_op


def _scale(rng, low):
    return np.float32(rng.uniform(low, 2 * low))


def _saturate(values):
    return np.clip(values, -32768, 32767).astype(np.int16)


def _many_pairs(rng):
    return [
        Operand(random_array(rng, shape, "int16"), {"scale": _scale(rng, 1e-4)})
        for shape in [(300, 1), 300]
    ]


@pytest.mark.parametrize("name", ["ADD", "MUL", "SQUARED_DIFFERENCE"])
@differential(models=1)
def test_derived_in_double(rng, name):
    return broadcast_op(name, _many_pairs(rng), "int16", {"scale": _scale(rng, 3e-4)})


@differential(models=1)
def test_sub_is_derived_in_float(rng):
    a, b = _many_pairs(rng)
    scale, common = _scale(rng, 3e-4), 2 * max(a.scale, b.scale)
    first, second = (rescale(x.data.astype(np.int64) << 15, x.scale / common) for x in (a, b))
    expected = rescale(first - second, common / (2**15 * scale))
    return broadcast_op("SUB", [a, b], "int16", {"scale": scale}).expect(_saturate(expected))


@pytest.mark.parametrize("name", ["ABS", "LEAKY_RELU", "RELU"])
@differential(models=2)
def test_slopes_are_derived_in_float(rng, name):
    x = Operand(np.arange(65536).astype(np.int16), {"scale": _scale(rng, 1e-4)})
    scale, alpha = _scale(rng, 1e-4), _scale(rng, 0.3)
    slope = {"ABS": -1, "LEAKY_RELU": alpha, "RELU": 0}[name]
    below, above = (rescale(x.data, x.scale * gain / scale) for gain in (slope, 1))
    options = {"alpha": alpha} if name == "LEAKY_RELU" else {}
    model = unary_op(name, x, {"scale": scale}, **options)
    return model.expect(_saturate(np.where(x.data < 0, below, above)))
