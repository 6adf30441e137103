"""The Helium kernels against the reference ones, on an emulated Cortex-M55."""

import pytest

from kernels.layers import KINDS, assert_matches_reference, random_network

TARGET = ("--target", "cortex-m55")
SINGLE_LAYERS = [kind for kind in KINDS if kind != "chain"]


def seeds(request):
    first = request.config.getoption("first_seed")
    return range(first, first + (request.config.getoption("models") or 1))


@pytest.mark.parametrize("mode", [(), ("--interpreter",), ("--optimize", "flash")], ids=" ".join)
def test_single_layers(request, sprat, mode):
    for seed in seeds(request):
        assert_matches_reference(sprat, random_network(SINGLE_LAYERS, seed, 40), *TARGET, *mode)


@pytest.mark.parametrize("mode", [(), ("--interpreter",), ("--optimize", "ram")], ids=" ".join)
def test_chains_that_overlap_and_stream(request, sprat, mode):
    for seed in seeds(request):
        assert_matches_reference(sprat, random_network("chain", seed, 1), *TARGET, *mode)
