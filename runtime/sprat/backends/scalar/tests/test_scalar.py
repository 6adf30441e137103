"""The kernels for cores without SIMD against the reference ones, on each core that takes them."""

import re
import shutil
from itertools import product

import numpy as np
import pytest

from kernels.layers import Network, assert_matches_reference, random_network

TARGETS = ("cortex-m0plus", "cortex-m3", "rv32imc", "generic")
LAYERS = ("conv", "pointwise", "depthwise_3x3", "depthwise", "time_series", "fully_connected")
OTHERS = ("add", "mul", "pool", "mean")


def check(sprat, network, target, *flags):
    emulator = {"generic": None, "rv32imc": "qemu-system-riscv32"}.get(target, "qemu-system-arm")
    if emulator and not shutil.which(emulator):
        pytest.skip(f"{emulator} is not installed")
    assert_matches_reference(sprat, network, "--target", target, *flags)


@pytest.mark.parametrize("target", TARGETS)
def test_packed_layers(sprat, seeds, target):
    for seed in seeds:
        check(sprat, random_network(LAYERS + OTHERS, seed * 8 + TARGETS.index(target), 14), target)


@pytest.mark.parametrize("target", ("cortex-m0plus", "generic"))
def test_raw_layers(sprat, seeds, target):
    for seed in seeds:
        network = random_network(LAYERS, seed * 8 + 4 + TARGETS.index(target), 14)
        check(sprat, network, target, "--optimize", "flash")


def test_interpreter(sprat, seeds):
    for seed in seeds:
        check(sprat, random_network(LAYERS + OTHERS, seed, 3), "cortex-m0plus", "--interpreter")


@pytest.mark.parametrize("goal", ("speed", "ram", "flash"))
def test_chains_overlap_and_stream(sprat, seeds, goal):
    for seed in seeds:
        network = random_network("chain", seed * 8 + len(goal), 1)
        check(sprat, network, "cortex-m0plus", "--optimize", goal)


@pytest.mark.parametrize("target", ("cortex-m0plus", "generic"))
def test_depth_multipliers_across_batches_of_channels(sprat, target):
    network = Network(2)
    for channels, multiplier in ((2, 2), (17, 2), (18, 2), (36, 2), (12, 3), (5, 8), (2, 40)):
        x = network.image(4, 5, channels)
        network.finish(network.depthwise(x, (3, 2), multiplier=multiplier))
    check(sprat, network, target)


@pytest.mark.parametrize("goal", ("speed", "flash"))
def test_dense_layers_overlap(sprat, goal):
    network = Network(1)
    x = network.input((1, 200))
    for channels in (33, 190, 64, 200):
        x = network.fully_connected(x, channels)
    network.finish(x)
    check(sprat, network, "generic", "--optimize", goal)


@pytest.mark.parametrize(
    ("goal", "kernels"),
    (
        ("speed", "ConvInt8ScalarPacked DepthwiseInt8Scalar3x3 AveragePoolInt8Scalar"),
        ("flash", "ConvInt8ScalarRaw DepthwiseInt8ScalarRaw"),
    ),
)
def test_the_tuned_kernels_are_chosen(sprat, goal, kernels):
    network = random_network(LAYERS + OTHERS, 0, 8)
    folder = sprat.folder / "code"
    options = ("--target", "cortex-m0plus", "--optimize", goal, "--name", "model", "-o", folder)
    assert sprat.command("compile", sprat.save(network.model), *options).returncode == 0
    called = set(re.findall(r"\b(\w+Int8Scalar\w*)\(", (folder / "model.cc").read_text()))
    assert called >= {*kernels.split(), "AddInt8Scalar", "MulInt8Scalar"}


def add_layer(network, name, data, weights, multipliers, zero_point=0, activation="NONE"):
    """A layer without padding whose input scale is 1, so that it has just these multipliers."""
    model, axis = network.model, 3 if name == "DEPTHWISE_CONV_2D" else 0
    scales = np.asarray(multipliers, np.float32)
    _, height, width, _ = np.subtract(data.shape, weights.shape) + 1
    inputs = [
        model.input(data.astype(np.int8), scale=1.0, zero_point=0),
        model.constant(weights.astype(np.int8), scale=scales, axis=axis),
        model.constant(np.zeros(len(scales), np.int32), scale=scales),
    ]
    shape = (1, int(height), int(width), len(scales))
    output = model.output(shape, "int8", scale=1.0, zero_point=zero_point)
    options = {"stride_h": 1, "stride_w": 1, "padding": "VALID"}
    model.op(name, inputs, [output], fused_activation_function=activation, **options)
    network.stories.append(f"{name} {weights.shape}, zero point {zero_point}, {activation}")


@pytest.mark.parametrize("target", ("cortex-m0plus", "generic"))
def test_every_pair_of_addends(sprat, seeds, target):
    column = np.arange(-128, 128, dtype=np.int8)[:, None]
    for seed in seeds:
        network = Network(seed)
        model, rng = network.model, network.rng
        # Ties at every other sum; then random scales, up to and past the most that is estimated.
        for ratio in (0.5, rng.uniform(0.1, 1), rng.uniform(1, 3), rng.uniform(6, 7.49), 7.6):
            scales = (ratio, ratio if ratio == 0.5 else ratio * rng.uniform(0.05, 1))
            inputs = [
                model.input(data, scale=scale, zero_point=network.between(-128, 127))
                for data, scale in zip((column, column.T), scales, strict=True)
            ]
            output = model.output((256, 256), "int8", scale=1.0, zero_point=network.between(-9, 9))
            model.op(network.pick(("ADD", "SUB")), inputs, [output])
            network.stories.append(f"scales {scales}")
        check(sprat, network, target)


@pytest.mark.parametrize("target", ("cortex-m0plus", "generic"))
def test_quantize_around_every_half(sprat, seeds, target):
    special = [0, -0.0, 1e-42, -1e-42, 3e38, -3e38, np.inf, -np.inf, np.nan, -np.nan]
    for seed in seeds:
        network = Network(seed)
        model, rng = network.model, network.rng
        for scale in (1, 1 - 2**-24, 1 / 127.5, 1e-36, 1e35, *2 ** rng.uniform(-12, 4, 8)):
            halves = (np.arange(-600, 600) / 2 * np.float32(scale)).astype(np.float32)
            near = (halves[halves != 0].view(np.int32)[:, None] + np.arange(-3, 4)).astype(np.int32)
            spread = rng.normal(size=300) * 2 ** rng.uniform(-4, 9, 300) * scale
            data = np.concatenate([near.view(np.float32).ravel(), spread, special], dtype="float32")
            dtype, zero_point = network.pick((("int8", -128), ("int8", 5), ("uint8", 255)))
            output = model.output(data.shape, dtype, scale=scale, zero_point=zero_point)
            model.op("QUANTIZE", [model.input(data)], [output])
            network.stories.append(f"scale {scale}, {dtype} with zero point {zero_point}")
        check(sprat, network, target)


@pytest.mark.parametrize("target", ("cortex-m0plus", "generic"))
def test_estimate_at_every_accumulator(sprat, seeds, target):
    """Weights of 127 and 1 reach each sum within 16,000 of zero, and so each rounding step."""
    high, low = np.meshgrid(np.arange(-128, 128), np.arange(127), indexing="ij")
    data = np.stack([high, low], -1)[None]
    for seed in seeds:
        network = Network(seed)
        for shift, zero_point, activation in ((1, 3, "NONE"), (4, -128, "RELU"), (7, -9, "NONE")):
            exponents = [0, *network.rng.uniform(-2, 0.9, 5)]
            multipliers = 2.0 ** (np.array(exponents) - shift)
            weights = np.tile([127, 1], (len(multipliers), 1, 1, 1))
            add_layer(network, "CONV_2D", data, weights, multipliers, zero_point, activation)
        check(sprat, network, target)


@pytest.mark.parametrize("goal", ("speed", "flash"))
@pytest.mark.parametrize("target", ("cortex-m0plus", "generic"))
def test_halves_of_a_word_never_overflow(sprat, target, goal):
    """The extreme inputs, on weights at and just past what a group of four may add up to."""
    network = Network(0)
    groups = [(127, 127, 1, 0), (127, 127, 1, 1), (64, 64, 64, 63), (64,) * 4, (127,) * 4]
    groups = np.concatenate([groups, np.negative(groups), [(-128,) * 4, (-128, -127, 0, 0)]])
    extremes = np.array([-128, -128, 127, -128, -128, 127, 127, 127, -128, 127])
    for pixels in (1, 10):
        data = np.tile(extremes[:pixels, None], 8)[None, None]
        weights = np.tile(groups, 2)[:, None, None]
        add_layer(network, "CONV_2D", data, weights, [2.0**-11] * len(groups))
    data = np.tile(extremes.repeat(2)[:, None], (1, 3, 1, 2))
    for pair in ((127, -127), (-128, 127)):
        add_layer(network, "DEPTHWISE_CONV_2D", data, np.tile(pair, (1, 3, 3, 1)), [2.0**-11] * 2)
    check(sprat, network, target, "--optimize", goal)


@pytest.mark.parametrize("zero_point", (-128, 0, 127))
def test_triples_hold_the_largest_sums_and_skip_zeros(sprat, zero_point):
    n = Network(0)
    for depth, channels in ((32, 8), (33, 16), (64, 11), (65, 8), (300, 16)):
        # Each of a triple's pixels is at either extreme, at the zero point, or mostly so.
        kinds = [np.full(depth, level) for level in (-128, 127, zero_point)]
        kinds.append(np.where(n.rng.random(depth) < 0.7, zero_point, n.rng.integers(-128, 128)))
        data = np.int8([kind for triple in product(kinds, repeat=3) for kind in triple])
        weights = np.int8(np.resize([127, -128, -127, 60], channels))[:, None].repeat(depth, 1)
        x = n.model.input(data, scale=1.0, zero_point=zero_point)
        output = n.model.output((len(data), channels), "int8", scale=300.0 * depth, zero_point=0)
        n.model.op("FULLY_CONNECTED", [x, n.model.constant(weights, scale=1.0), None], [output])
        n.stories.append(f"depth {depth}")
    profile = sprat.command("profile", sprat.save(n.model), "--target", "rv32imc").stdout
    assert profile.count("ConvInt8ScalarTriples") == len(n.stories)
    check(sprat, n, "rv32imc")
