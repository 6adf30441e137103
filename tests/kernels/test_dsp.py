"""The kernels for the Arm DSP extension give the reference kernels' bytes, in QEMU."""

import pytest

from kernels.layers import assert_matches_reference, random_network

TARGET = ("--target", "cortex-m4")
MODES = pytest.mark.parametrize("mode", [(), ("--interpreter",)], ids=["packed", "raw"])


@MODES
@pytest.mark.parametrize(
    "kinds",
    [
        ("conv", "pointwise", "fully_connected"),
        ("depthwise_3x3", "depthwise", "time_series"),
        ("add", "mul", "pool", "mean"),
    ],
    ids=["dense", "depthwise", "others"],
)
def test_random_layers(sprat, kinds, mode):
    assert_matches_reference(sprat, random_network(kinds, seed=0, cases=50), *TARGET, *mode)
