"""Multipliers derived in float and in double differ in few outputs. These models show them."""

import math

import numpy as np
import pytest

from . import Model, differential, random_array
from .elementwise_models import Operand, broadcast_op, unary_op


def _scale(rng, low):
    return float(np.float32(rng.uniform(low, 2 * low)))


@pytest.mark.parametrize("name", ["ADD", "SUB", "MUL", "SQUARED_DIFFERENCE"])
@differential(models=1)
def test_many_int16_pairs(rng, name):
    a, b = (
        Operand(random_array(rng, shape, "int16"), {"scale": _scale(rng, 1e-4)})
        for shape in [(300, 1), 300]
    )
    return broadcast_op(name, [a, b], "int16", {"scale": _scale(rng, 3e-4)})


@pytest.mark.parametrize("name", ["ABS", "LEAKY_RELU", "RELU"])
@differential(models=2)
def test_every_int16(rng, name):
    x = Operand(np.arange(65536).astype(np.int16), {"scale": _scale(rng, 1e-4)})
    options = {"alpha": rng.uniform(0.3, 0.5)} if name == "LEAKY_RELU" else {}
    return unary_op(name, x, {"scale": _scale(rng, 1e-4)}, **options)


@differential(models=1)
def test_quotients_and_roots_at_a_tie(rng):
    model = Model()
    for _ in range(40):
        a, b = _scale(rng, 0.4), _scale(rng, 0.1)
        top, bottom = model.input([100], "int8", scale=a), model.input([1], "int8", scale=b)
        model.op("DIV", [top, bottom], [model.output([1], "int8", scale=100 * a / b / 100.5)])
        # The first of the two roundings moves the tie down by 2^-14.
        tie = 1 / math.sqrt(b) / (100.5 - 2**-14)
        model.op("RSQRT", [bottom], [model.output([1], "int8", scale=tie)])
    return model
