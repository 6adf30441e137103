"""One script, given either the original interpreter or Sprat's stand-in, sees the same."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

import numpy as np
import pytest

from sprat import litert, micro


def plain(value):
    """Arrays become their type, shape and bytes, so that == is exact."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, np.ndarray):
        return [value.dtype.name, value.shape, value.tobytes()]
    return value


def raised(function, *arguments):
    with pytest.raises((ValueError, IndexError, RuntimeError)) as caught:
        function(*arguments)
    return caught.type


def micro_script(runtime, path):
    interpreter = runtime.Interpreter.from_file(str(path), arena_size=100_000)
    details = interpreter.get_input_details(0)
    yield details, interpreter.get_output_details(0)
    rng = np.random.default_rng(0)
    yield interpreter.reset()
    for _ in range(20):
        interpreter.set_input(rng.integers(-128, 128, details["shape"]).astype(details["dtype"]), 0)
        yield interpreter.invoke(), interpreter.get_output(0)
    yield raised(interpreter.set_input, np.zeros(details["shape"], np.int16), 0)
    yield raised(interpreter.set_input, np.zeros(5, details["dtype"]), 0)
    yield raised(interpreter.get_output, 1), raised(interpreter.get_output, -1)
    yield raised(runtime.Interpreter.from_file, str(path) + ".absent")


def micro_tensors_script(runtime, path, image):
    config = runtime.InterpreterConfig.kPreserveAllTensors
    interpreter = runtime.Interpreter.from_bytes(path.read_bytes(), intrepreter_config=config)
    interpreter.set_input(image, 0)
    interpreter.invoke()
    for tensor in litert.Interpreter(path).get_tensor_details():
        yield interpreter.GetTensor(tensor["index"], 0)


def litert_details_script(module, path):
    interpreter = module.Interpreter(model_path=str(path), num_threads=1)
    yield raised(interpreter.invoke)
    interpreter.allocate_tensors()
    yield interpreter.get_input_details(), interpreter.get_output_details()
    yield interpreter.get_signature_list(), interpreter.num_subgraphs()
    runner = interpreter.get_signature_runner()
    yield runner.get_input_details(), runner.get_output_details()
    yield interpreter.get_tensor_details()[:10], interpreter.get_tensor(1)
    yield raised(interpreter.get_signature_runner, "absent")
    yield raised(module.Interpreter, None, b"this is not a model at all")


def litert_resize_script(module, model):
    interpreter = module.Interpreter(model_content=model)
    a, b = (details["index"] for details in interpreter.get_input_details())
    yield raised(interpreter.resize_tensor_input, a, [1, 4], True)
    for index in (a, b):
        interpreter.resize_tensor_input(index, [2, 3], strict=True)
    interpreter.allocate_tensors()
    values = np.arange(6, dtype=np.float32).reshape(2, 3)
    yield raised(interpreter.set_tensor, a, values.astype(np.int8))
    interpreter.set_tensor(a, values)
    interpreter.tensor(b)()[...] = 2
    interpreter.invoke()
    (output,) = interpreter.get_output_details()
    yield output, interpreter.get_tensor(output["index"])
    yield interpreter.get_signature_runner()(a=np.vstack([values] * 2), b=values[:1])


def litert_signatures_script(module, model):
    interpreter = module.Interpreter(model_content=model)
    add, scale = (interpreter.get_signature_runner(key) for key in ("add", "scale"))
    for _ in range(2):
        yield add(step=np.float32([1, 2])), scale(factor=np.float32([2, 3]))
    yield raised(interpreter.get_signature_runner)


def assert_same(script, original, stand_in, *arguments):
    # A child keeps the original's threads out of this process, whose other tests fork.
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(1, context) as pool:
        expected = pool.submit(transcript, script, original, *arguments).result()
    assert transcript(script, stand_in.__name__, *arguments) == expected


def transcript(script, module, *arguments):
    return plain(list(script(import_module(module), *arguments)))


MICRO = "tflite_micro.python.tflite_micro.runtime"
LITERT = "ai_edge_litert.interpreter"


def test_micro(digits):
    assert_same(micro_script, MICRO, micro, digits)


def test_micro_with_state(counter, tmp_path):
    (tmp_path / "counter.tflite").write_bytes(counter)
    assert_same(micro_script, MICRO, micro, tmp_path / "counter.tflite")


def test_micro_reset_runs_initializers_again(counter):
    interpreter = micro.Interpreter.from_bytes(counter)
    interpreter.set_input(np.float32([1, 2]), 0)
    interpreter.invoke()
    interpreter.reset()
    interpreter.invoke()
    assert interpreter.get_output(0).tolist() == [11, 22]


def test_micro_preserves_tensors(digits, seven):
    assert_same(micro_tensors_script, MICRO, micro, digits, seven)


def test_micro_prints_allocations(digits, capsys):
    micro.Interpreter.from_file(digits).print_allocations()
    assert "[Sprat] arena: " in capsys.readouterr().err


def test_litert_details(digits):
    assert_same(litert_details_script, LITERT, litert, digits)


def test_litert_resizes(difference):
    assert_same(litert_resize_script, LITERT, litert, difference)


def test_litert_signatures(counter):
    assert_same(litert_signatures_script, LITERT, litert, counter)
