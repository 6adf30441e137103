"""Models for the tests of the Python package, which `make test` builds into build/python."""

import numpy as np
import pytest

from differential import ROOT, Model

DIGITS = ROOT / "examples/digits"


@pytest.fixture
def digits():
    return DIGITS / "digits.tflite"


@pytest.fixture
def seven():
    return np.load(DIGITS / "seven.npy")


@pytest.fixture
def three():
    return np.load(DIGITS / "three.npy")


@pytest.fixture
def smoother():
    """MovingAverage(samples, gains = [1, 1, 2, -1], window = 2), and then RELU."""
    return ROOT / "examples/custom_operator/smoother.tflite"


@pytest.fixture
def counter():
    """Signature "add" adds `step` to a total that starts at [10, 20]; "scale" multiplies it."""
    m = Model()
    init = m.add_subgraph()

    def handle(graph):
        return graph.op("VAR_HANDLE", [], [graph.tensor([], "resource")], shared_name="total")

    variable = handle(m)
    init.op("ASSIGN_VARIABLE", [handle(init), init.constant([10, 20], "float32")], [])
    m.op("CALL_ONCE", [], [], init_subgraph_index=init.index)
    old = m.op("READ_VARIABLE", [variable], [m.tensor([2], "float32")])
    step = m.parameter([2], "float32", name="step")
    total = m.op("ADD", [old, step], [m.output([2], "float32", name="total")])
    m.op("ASSIGN_VARIABLE", [variable, total], [])
    m.signature("add")

    scale = m.add_subgraph()
    now = scale.op("READ_VARIABLE", [handle(scale)], [scale.tensor([2], "float32")])
    factor = scale.parameter([2], "float32", name="factor")
    scale.op("MUL", [now, factor], [scale.output([2], "float32", name="scaled")])
    scale.signature("scale")
    return bytes(m)


@pytest.fixture
def difference():
    """y = a - b, where both have a dynamic batch."""
    m = Model()
    form = {"shape": [1, 3], "dtype": "float32", "shape_signature": [-1, 3]}
    inputs = [m.parameter(name=name, **form) for name in "ab"]
    m.op("SUB", inputs, [m.output(name="y", **form)])
    m.signature("serving_default")
    return bytes(m)
