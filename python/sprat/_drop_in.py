"""What the two drop-in interpreters share."""

from typing import Any

import numpy as np

from ._arrays import Array
from ._hooks import LayerRun
from ._interpreter import Interpreter
from ._model import Tensor


class TensorKeeper:
    """A layer callback that keeps the last value of every tensor."""

    def __init__(self) -> None:
        self.values: dict[tuple[int, int], Array] = {}

    def __call__(self, run: LayerRun) -> None:
        tensors = run.input_tensors + run.output_tensors
        for tensor, value in zip(tensors, run.inputs + run.outputs, strict=True):
            if tensor is not None and value is not None:
                self.values[run.subgraph, tensor.index] = value


def quantization_parameters(tensor: Tensor) -> dict[str, Any]:
    return {
        "scales": np.array(tensor.scales, np.float32),
        "zero_points": np.array(tensor.zero_points, np.int32),
        "quantized_dimension": tensor.axis,
    }


def is_entry(interpreter: Interpreter, subgraph: int) -> bool:
    signatures = interpreter.model.signatures.values()
    return subgraph == 0 or any(signature.subgraph == subgraph for signature in signatures)


def port_value(interpreter: Interpreter, subgraph: int, index: int) -> Array | None:
    """The array itself that holds the tensor, if it is an entry point's input or output."""
    if not is_entry(interpreter, subgraph):
        return None
    entry = interpreter._entry(subgraph)
    values = entry.input_values + entry.output_values
    pairs = zip(entry.inputs + entry.outputs, values, strict=True)
    return next((value for port, value in pairs if port.index == index), None)


def tensor_value(interpreter: Interpreter, subgraph: int, index: int) -> Array:
    """A copy of an input, an output, a constant, or a tensor that a TensorKeeper has seen."""
    graphs = interpreter.model.subgraphs
    if not (0 <= subgraph < len(graphs) and 0 <= index < len(graphs[subgraph].tensors)):
        raise ValueError(f"the model has no tensor {index} in subgraph {subgraph}")
    value = port_value(interpreter, subgraph, index)
    keeper = interpreter._hooks.on_layer
    if value is None and isinstance(keeper, TensorKeeper):
        value = keeper.values.get((subgraph, index))
    if value is None:
        value = interpreter.model.constant(index, subgraph)
    if value is None:
        raise ValueError(
            f"tensor {index} has no value: ask the interpreter to preserve all tensors, and invoke"
        )
    return value.copy()
