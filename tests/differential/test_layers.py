"""Layers with weights, and pools, over random shapes, options and quantization."""

import numpy as np
import pytest

from differential import Model, differential, litert
from differential.elementwise_models import rescale
from differential.weighted_layers import Layers, random_model

CONV_FORMS = ["float", "hybrid", "int8", "int4", "uint8", "int16"]


@pytest.mark.parametrize("form", [*CONV_FORMS, "int16_bias32"])
@differential
def test_conv(rng, form):
    return random_model(rng, form, Layers.conv)


@pytest.mark.parametrize("form", ["int8", "int4", "int16", "int16_bias32"])
@differential
def test_extreme_multipliers_and_biases(rng, form):
    return random_model(rng, form, Layers.extreme_channels)


@pytest.mark.parametrize("form", CONV_FORMS)
@differential
def test_depthwise(rng, form):
    return random_model(rng, form, Layers.depthwise)


@pytest.mark.parametrize("form", ["float", "hybrid", "int8", "int4", "int16", "int16_bias32"])
@differential
def test_fully_connected(rng, form):
    return random_model(rng, form, Layers.fully_connected, False if form == "int4" else None)


@differential(integer_tolerance=1)
def test_fully_connected_uint8(rng):
    """LiteRT rounds this layer once. Sprat rounds twice, as both do in a uint8 convolution."""
    return random_model(rng, "uint8", Layers.fully_connected)


@differential
def test_fully_connected_int4_per_channel(rng):
    return random_model(rng, "int4", Layers.fully_connected, True, stand_in="int8")


@pytest.mark.parametrize("form", ["float", "hybrid", "int8", "uint8", "int16", "int16_bias16"])
@differential
def test_transpose_conv(rng, form):
    return random_model(rng, form, Layers.transpose_conv)


@pytest.mark.parametrize("form", ["float", "hybrid", "int8", "int16_by_16"])
@differential
def test_batch_matmul(rng, form):
    return random_model(rng, form, Layers.batch_matmul)


@differential
def test_batch_matmul_int16_by_8(rng):
    return random_model(rng, "int16", Layers.batch_matmul, stand_in="int16")


@pytest.mark.parametrize("form", ["float", "hybrid", "int8", "int16"])
@differential
def test_lstm(rng, form):
    return random_model(rng, form, Layers.lstm)


@pytest.mark.parametrize(
    ("form", "state"), [("float", None), ("hybrid", None), ("int8", "int8"), ("int8", "int16")]
)
@differential
def test_svdf(rng, form, state):
    return random_model(rng, form, Layers.svdf, state)


@pytest.mark.parametrize(
    ("name", "dtype"),
    [("FULLY_CONNECTED", "int8"), ("CONV_2D", "int8"), ("CONV_2D", "uint8"), ("SVDF", "int8")],
)
@differential
def test_last_bits_of_the_multiplier(rng, name, dtype):
    """Sums around a tie, so large that it matters in which precision scales are combined."""
    m, count = Model(), 32
    a, b = np.float32(rng.uniform(0.01, 0.02, 2))
    ratio = rng.uniform(5e6, 9e6)
    bias = m.constant(np.arange(-16, 16) + round(100.5 * ratio), "int32", scale=a * b)
    ones = (1, 1, 1) if name == "CONV_2D" else (1,)
    x = m.input(np.zeros((*ones, 1), dtype), scale=a)
    w = m.constant(np.zeros((count, *ones), dtype), scale=b)
    y = m.output((*ones, count), dtype, scale=a * b * ratio)
    if name == "SVDF":
        m.op(name, [x, w, w, bias, m.variable((1, count), dtype, scale=a)], [y], rank=1)
    else:
        m.op(
            name, [x, w, bias], [y], **({"stride_h": 1, "stride_w": 1} if name == "CONV_2D" else {})
        )
    m.oracle = litert if dtype == "uint8" else None
    if name == "CONV_2D":
        return m
    # The oracle differs here: see test_scale_precision.py.
    scale = np.float32(a * b * ratio)
    real = float(a * b / scale) if name == "SVDF" else float(a * b) / float(scale)
    return m.expect(rescale(bias.data, real).astype(dtype)[np.newaxis])


@pytest.mark.parametrize("form", ["float", "int8", "uint8", "int16"])
@pytest.mark.parametrize("name", ["AVERAGE_POOL_2D", "MAX_POOL_2D"])
@differential
def test_pool(rng, name, form):
    return random_model(rng, form, Layers.pool, name)


@differential
def test_l2_pool(rng):
    return random_model(rng, "float", Layers.pool, "L2_POOL_2D")
