"""Layers with weights, and pools, over random shapes, options and quantization."""

import pytest

from differential import differential
from differential.weighted_layers import Layers, random_model

CONV_FORMS = ["float", "hybrid", "int8", "int4", "uint8", "int16"]


@pytest.mark.parametrize("form", [*CONV_FORMS, "int16_bias32"])
@differential
def test_conv(rng, form):
    return random_model(rng, form, Layers.conv)


@pytest.mark.parametrize("form", CONV_FORMS)
@differential
def test_depthwise(rng, form):
    return random_model(rng, form, Layers.depthwise)


@pytest.mark.parametrize("form", [*CONV_FORMS, "int16_bias32"])
@differential
def test_fully_connected(rng, form):
    return random_model(rng, form, Layers.fully_connected, False if form == "int4" else None)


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


@pytest.mark.parametrize("form", ["float", "int8", "uint8", "int16"])
@pytest.mark.parametrize("name", ["AVERAGE_POOL_2D", "MAX_POOL_2D"])
@differential
def test_pool(rng, name, form):
    return random_model(rng, form, Layers.pool, name)


@differential
def test_l2_pool(rng):
    return random_model(rng, "float", Layers.pool, "L2_POOL_2D")
