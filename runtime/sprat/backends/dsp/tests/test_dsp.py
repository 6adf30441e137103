"""The kernels for the Arm DSP extension give the reference kernels' bytes, in QEMU."""

import json
import shutil
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from kernels.layers import Network, assert_matches_reference, random_network

pytestmark = pytest.mark.skipif(
    not shutil.which("qemu-system-arm"), reason="qemu-system-arm is not installed"
)

DENSE = ("conv", "pointwise", "fully_connected")
DEPTHWISE = ("depthwise_3x3", "depthwise", "time_series")
OTHERS = ("add", "mul", "pool", "mean")


def check(sprat, network, *flags, target="cortex-m4"):
    assert_matches_reference(sprat, network, "--target", target, *flags)


def favouring(sprat, *kernels):
    """Flags with a cost table by which these kernels take no time."""
    costs = json.loads((Path(__file__).parent.parent / "costs/cortex-m4.json").read_text())
    costs["kernels"] |= {kernel: {"calls": 1} for kernel in kernels}
    (sprat.folder / "costs.json").write_text(json.dumps(costs))
    return "--costs", str(sprat.folder / "costs.json")


def compiled_text(sprat, network, *flags):
    """The generated source, which names the kernels that were picked."""
    folder = sprat.folder / "compiled"
    flags = ("--target", "cortex-m4", "--name", "model", "-o", folder, *flags)
    process = sprat.command("compile", sprat.save(network.model), *flags)
    assert process.returncode == 0, process.stderr
    return (folder / "model.cc").read_text().split("\n// ==== The model\n")[1]


@pytest.mark.parametrize("kinds", [DENSE, DEPTHWISE, OTHERS], ids=["dense", "depthwise", "others"])
def test_packed_layers(sprat, seeds, kinds):
    for seed in seeds:
        check(sprat, random_network(kinds, seed, 40))


def test_interpreted_layers(sprat, seeds):
    for seed in seeds:
        check(sprat, random_network(DENSE + DEPTHWISE + OTHERS, seed, 25), "--interpreter")


@pytest.mark.parametrize(
    ("goal", "target"), [("speed", "cortex-m4"), ("ram", "cortex-m7"), ("flash", "cortex-m33")]
)
def test_chains_overlap_and_stream(sprat, seeds, goal, target):
    for seed in seeds:
        network = random_network("chain", seed * 8 + len(goal), 1)
        check(sprat, network, "--optimize", goal, target=target)


def test_winograd(sprat, seeds):
    """Only large images make it pay, and the random layers are small."""
    for seed in seeds:
        n = Network(seed)
        for _ in range(8):
            width = n.pick((10, 15, 16, 18, 23))
            x = n.image(1600 // width, width, n.pick((8, 12, 16, 20)), n.pick((1, 1, 2)))
            size, padding = (n.pick((2, 3, 3, 5)), 3), n.pick(("SAME", "SAME", "VALID"))
            stride, dilation = n.pick([((1, 1), (1, 1))] * 3 + [((2, 1), (1, 1)), ((1, 1), (2, 1))])
            n.finish(n.conv(x, n.pick((4, 7, 8, 13)), size, stride, dilation, padding))
        flags = favouring(sprat, "ConvInt8DspWinograd")
        assert "ConvInt8DspWinograd" in compiled_text(sprat, n, *flags)
        check(sprat, n, *flags)


def add_sweep(network, name, data, weights, multipliers):
    """A ReLU layer without padding whose input scale is 1, so that it has these multipliers."""
    model, axis = network.model, 3 if name == "DEPTHWISE_CONV_2D" else 0
    scales = np.asarray(multipliers, np.float32)
    inputs = [
        model.input(data.astype(np.int8), scale=1.0, zero_point=0),
        model.constant(weights.astype(np.int8), scale=scales, axis=axis),
        model.constant(np.full(len(scales), 15000, np.int32), scale=scales),
    ]
    width = data.shape[2] - weights.shape[2] + 1
    shape = (1, data.shape[1] // weights.shape[1], width, len(scales))
    output = model.output(shape, "int8", scale=1.0, zero_point=-128)
    options = {"stride_h": weights.shape[1], "stride_w": 1, "padding": "VALID"}
    model.op(name, inputs, [output], fused_activation_function="RELU", **options)
    network.stories.append(f"{name} with multipliers {scales}")


def test_single_rounding_at_every_accumulator(sprat, seeds):
    """Weights of 127 and 1 reach each sum from 0 to 31,000, and so each rounding step."""
    high, low = np.meshgrid(np.arange(-128, 128), np.arange(129) % 127, indexing="ij")
    for seed in seeds:
        network = Network(seed)
        multipliers = 2.0 ** np.array([-7, -3, *network.rng.uniform(-10, -4, 6)])
        weights = np.tile([127, 1], (8, 1, 1, 1))
        add_sweep(network, "CONV_2D", np.stack([high, low], -1)[None], weights, multipliers)

        rows = np.stack([high, low, low], 1).reshape(1, -1, 129, 1).repeat(8, 3)
        weights = np.zeros((1, 3, 3, 8))
        weights[0, :2, 0] = [[127], [1]]
        add_sweep(network, "DEPTHWISE_CONV_2D", rows, weights, multipliers)
        # A weight of -128 allows too small a gain for this multiplier: the channel is an exception.
        weights[0, 2, 0, 0] = -128
        add_sweep(network, "DEPTHWISE_CONV_2D", rows, weights, [0.49999, *multipliers[1:]])

        kernels = ("ConvInt8DspFolded", "DepthwiseInt8Dsp3x3Scaled", "DepthwiseInt8Dsp3x3Mixed")
        flags = favouring(sprat, *kernels)
        text = compiled_text(sprat, network, *flags)
        assert all(kernel in text for kernel in kernels)
        check(sprat, network, *flags)


@pytest.mark.parametrize("flags", [(), ("--interpreter",)], ids=["linear", "exact"])
def test_sums_at_every_pair_of_inputs(sprat, seeds, flags):
    grids = np.meshgrid(np.arange(-128, 128), np.arange(-128, 128))
    for seed in seeds:
        n = Network(seed)
        for name in ("ADD", "SUB", "ADD", "ADD"):
            a, b = n.input((256, 256)), n.input((256, 256))
            for feed, grid in zip(n.model.feeds[-2:], grids, strict=True):
                feed[...] = grid
            n.finish(n.add(a, b, name))
        assert "AddInt8DspLinear" in compiled_text(sprat, n)
        check(sprat, n, *flags)


def test_softmax_with_a_total_just_below_a_power_of_two(sprat):
    n = Network(0)
    rows = np.full((12, 2048), 127, np.int8)
    rows[:, 0] -= np.arange(12, dtype=np.int8)
    for data in (rows, rows[:, :512], rows[:, :256]):
        x = n.model.input(data, scale=2**-19, zero_point=0)
        output = n.model.output(data.shape, "int8", scale=1 / 256, zero_point=-128)
        n.model.op("SOFTMAX", [x], [output], beta=1.0)
        n.stories.append(f"SOFTMAX of {data.shape}")
    flags = favouring(sprat, "SoftmaxInt8Dsp")
    assert "SoftmaxInt8Dsp" in compiled_text(sprat, n, *flags)
    check(sprat, n, *flags)


def test_float_sums_and_products_are_clamped(sprat):
    n = Network(0)
    for name, activation, last in product(("ADD", "MUL"), ("NONE", "RELU6"), (1, 3e38, -3e38)):
        data = np.float32([-3, -1, 0.5, 4, 2, last])
        inputs = [n.model.input(data), n.model.input(np.abs(data) if name == "MUL" else data)]
        output = n.model.output(data.shape, "float32")
        n.model.op(name, inputs, [output], fused_activation_function=activation)
        n.stories.append(f"{name} {activation} {last}")
    flags = favouring(sprat, "AddFloatDsp", "MulFloatDsp")
    assert "MulFloatDsp" in compiled_text(sprat, n, *flags)
    check(sprat, n, *flags)
