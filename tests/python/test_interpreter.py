"""sprat.Model and sprat.Interpreter."""

import multiprocessing
import pickle
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

import sprat
from differential import Model


def test_a_model_describes_itself(digits):
    model = sprat.Model(digits)
    (image,) = model.inputs
    assert (image.name, image.dtype, image.shape) == ("image", np.int8, (1, 8, 8, 1))
    assert list(model.signatures) == ["serving_default"]
    assert model.subgraphs[0].operators[-1] == "SOFTMAX"
    assert pickle.loads(pickle.dumps(model)).inputs == model.inputs


def test_constants(smoother):
    model = sprat.Model(smoother.read_bytes())
    assert model.constant(1).tolist() == [1, 1, 2, -1]
    assert model.constant(0) is None


def test_quantization():
    tensor = sprat.Tensor(type="int8", shape=(4,), scales=(0.5,), zero_points=(1,))
    assert tensor.quantize([0.25, -0.25, 1, 999]).tolist() == [2, 0, 3, 127]
    assert tensor.dequantize(np.int8([-128, 3])).tolist() == [-64.5, 1]
    rows = sprat.Tensor(type="int8", shape=(2, 2), scales=(1, 10), zero_points=(0, 1))
    assert rows.dequantize([[1, 2], [3, 4]]).tolist() == [[1, 2], [20, 30]]


def test_outputs_are_copies_and_inputs_last(digits, seven, three):
    interpreter = sprat.Interpreter(digits)
    (first,) = interpreter.run(seven)
    (second,) = interpreter.run(image=three)
    assert (first.argmax(), second.argmax()) == (7, 3)
    interpreter.invoke()
    assert np.array_equal(interpreter.get_output("output_0"), second)


def test_input_shapes_and_strided_arrays(difference):
    interpreter = sprat.Interpreter(difference, input_shapes={0: (2, 3), 1: (2, 3)})
    a = np.arange(6, dtype=np.float32).reshape(3, 2).T
    assert interpreter.outputs[0].shape == (2, 3)
    assert np.array_equal(interpreter.run(a, b=[[1] * 3] * 2)[0], a - 1)


@pytest.mark.parametrize(
    ("inputs", "named", "message"),
    [
        ([np.zeros((1, 8, 8, 1), np.float32)], {}, "takes int8, not float32"),
        ([np.zeros(64, np.int8)], {}, r"shape \(1, 8, 8, 1\), not \(64,\)"),
        ([[[0.5] * 8] * 8], {}, "takes int8, not float64"),
        ([[[200] * 8] * 8], {}, "out of its range"),
        ([], {}, "'image'.* is missing"),
        ([0, 0], {}, "got 2 inputs"),
        ([0], {"image": 0}, "given twice"),
        ([], {"photo": 0}, "no input 'photo'; the model has 'image'"),
    ],
)
def test_wrong_inputs(digits, inputs, named, message):
    with pytest.raises(ValueError, match=message):
        sprat.Interpreter(digits).run(*inputs, **named)


def test_errors_have_the_runtimes_message(digits, smoother, tmp_path):
    (tmp_path / "cut.tflite").write_bytes(digits.read_bytes()[:500])
    with pytest.raises(sprat.Error, match=r"cut\.tflite: "):
        sprat.Model(tmp_path / "cut.tflite")
    with pytest.raises(sprat.Error, match="MovingAverage") as caught:
        sprat.Interpreter(smoother)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    with pytest.raises(sprat.Error, match="the arena is too small"):
        sprat.Interpreter(digits, arena_bytes=sprat.Interpreter(digits).memory.arena_bytes - 1)
    with pytest.raises(sprat.Error, match="no signature 'x'; it has serving_default"):
        sprat.Interpreter(digits, signature="x")


def test_an_invocation_can_fail_and_the_next_succeed():
    m = Model()
    m.op("GATHER", [m.constant([5.0, 6.0]), m.parameter([1], "int32")], [m.output([1], "float32")])
    interpreter = sprat.Interpreter(bytes(m))
    with pytest.raises(sprat.Error, match="GATHER"):
        interpreter.run([2])
    assert interpreter.run([1])[0].tolist() == [6]


def test_signatures_share_state_until_a_reset(counter):
    interpreter = sprat.Interpreter(counter)
    assert interpreter.run([1, 2])[0].tolist() == [11, 22]
    interpreter.select("scale")
    assert interpreter.run(factor=[2, 3])[0].tolist() == [22, 66]
    interpreter.select("add")
    interpreter.reset()
    assert interpreter.run([0, 0])[0].tolist() == [10, 20]


def test_a_pickle_carries_the_state_to_another_process(counter):
    interpreter = sprat.Interpreter(counter)
    interpreter.run([1, 2])
    assert pickle.loads(pickle.dumps(interpreter)).get_output().tolist() == [11, 22]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        results = list(pool.map(interpreter.run, [[1, 1], [5, 5]]))
    assert [outputs[0].tolist() for outputs in results] == [[12, 23], [16, 27]]


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 99}, "version 99"), ({"sprat": "0.0.0"}, "layout"), ({"state": b"x"}, "not 1")],
)
def test_a_foreign_pickle_is_refused(counter, change, message):
    saved = sprat.Interpreter(counter).__getstate__() | change
    with pytest.raises(sprat.Error, match=message):
        object.__new__(sprat.Interpreter).__setstate__(saved)


def test_threads_can_share_an_interpreter(digits, seven, three):
    interpreter = sprat.Interpreter(digits)
    with ThreadPoolExecutor(4) as pool:
        answers = [out[0].argmax() for out in pool.map(interpreter.run, [seven, three] * 100)]
    assert answers == [7, 3] * 100


def test_invoke_releases_the_gil(digits):
    interpreter = sprat.Interpreter(digits)
    gate, passed = threading.Event(), []
    thread = threading.Thread(target=lambda: passed.append(gate.wait()))
    interval = sys.getswitchinterval()
    # From here on, the other thread runs only when this one lets go.
    sys.setswitchinterval(1000)
    try:
        thread.start()
        gate.set()
        for _ in range(100_000):
            interpreter.invoke()
            if passed:
                break
        assert passed
    finally:
        sys.setswitchinterval(interval)
        thread.join()
