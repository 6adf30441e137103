"""Custom operators and layer callbacks written in Python."""

import copy
import gc
import weakref

import numpy as np
import pytest

import sprat
from differential import Model


class MovingAverage(sprat.CustomOp):
    def reset(self):
        self.history = np.zeros((self.node.options["window"], 4), np.float32)

    def invoke(self, samples, gains):
        self.history = np.vstack([self.history[1:], samples])
        return self.history.mean(axis=0) * gains


def test_state_is_copied_and_reset(smoother):
    interpreter = sprat.Interpreter(smoother, custom_ops={"MovingAverage": MovingAverage})
    assert interpreter.run([2, 4, 6, 8])[0].tolist() == [1, 2, 6, 0]
    twin = copy.deepcopy(interpreter)
    interpreter.reset()
    assert interpreter.run([2, 2, 2, 2])[0].tolist() == [1, 1, 2, 0]
    assert twin.run([2, 2, 2, 2])[0].tolist() == [2, 3, 8, 0]


def test_a_function_is_an_operator_and_can_be_recorded(smoother):
    ops = {"MovingAverage": lambda samples, gains: samples * gains}
    recording = sprat.record(smoother, np.float32([1, 2, 3, 4]), custom_ops=ops)
    assert recording.layers[0].outputs[0].values.tolist() == [[1, 2, 6, -4]]


def test_options_shapes_and_several_outputs():
    options = {"times": 3, "gain": 0.5, "on": True, "label": "x", "list": [1, [2]]}
    nodes = []

    class Repeat(sprat.CustomOp):
        def output_shapes(self):
            nodes.append(self.node)
            return [(self.node.inputs[0].shape[0] * self.node.options["times"],), ()]

        def invoke(self, x, absent, offset):
            assert absent is None
            return np.tile(x, 3), x.sum() + offset

    m = Model()
    outputs = [m.output([1], "float32"), m.output([], "float32")]
    m.custom("Repeat", [m.parameter([2], "float32"), None, m.constant(10.0)], outputs, options)
    tiled, total = sprat.Interpreter(bytes(m), custom_ops={"Repeat": Repeat}).run([1, 2])
    assert (tiled.tolist(), total.tolist()) == ([1, 2] * 3, 13)
    assert nodes[-1].options == options
    assert nodes[-1].constants == (None, None, 10)


def test_an_operators_exception_reaches_the_caller(smoother):
    class Refuses(MovingAverage):
        def __init__(self, node):
            raise KeyError("not this one")

    with pytest.raises(KeyError, match="not this one"):
        sprat.Interpreter(smoother, custom_ops={"MovingAverage": Refuses})
    ops = {"MovingAverage": lambda samples, gains: samples * (1 // int(samples[0]))}
    interpreter = sprat.Interpreter(smoother, custom_ops=ops)
    with pytest.raises(ZeroDivisionError):
        interpreter.run([0, 0, 0, 0])
    assert interpreter.run([1, 2, 3, 4])[0].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("result", "message"),
    [(np.zeros(4), "not float64"), (np.zeros(5, np.float32), "shape"), (None, "gave 0 arrays")],
)
def test_a_wrong_result_is_refused(smoother, result, message):
    interpreter = sprat.Interpreter(smoother, custom_ops={"MovingAverage": lambda *_: result})
    with pytest.raises(ValueError, match=message):
        interpreter.invoke()


def test_a_callback_sees_every_layer(digits, seven):
    runs = []
    interpreter = sprat.Interpreter(digits, on_layer=runs.append)
    (scores,) = interpreter.run(seven)
    assert tuple(run.op for run in runs) == interpreter.model.subgraphs[0].operators
    assert runs[0].inputs[0].tobytes() == seven.tobytes()
    assert runs[0].inputs[1] is None
    assert runs[-1].output_tensors[0].scale == 1 / 256
    assert np.array_equal(runs[-1].outputs[0], scores)
    assert np.array_equal(scores, sprat.Interpreter(digits).run(seven)[0])


def test_a_callback_cannot_reenter(digits, seven):
    errands = []
    interpreter = sprat.Interpreter(digits, on_layer=lambda _: errands and errands.pop()())
    errands.append(interpreter.invoke)
    with pytest.raises(sprat.Error, match="a callback cannot use"):
        interpreter.run(seven)
    assert interpreter.run(seven)[0].argmax() == 7


def test_a_cycle_through_a_callback_is_collected(digits):
    class Owner:
        def __init__(self):
            self.interpreter = sprat.Interpreter(digits, on_layer=lambda _: self)

    owner = weakref.ref(Owner())
    gc.collect()
    assert owner() is None
