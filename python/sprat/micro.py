"""A stand-in for TFLite Micro's `runtime` module: `from sprat import micro as runtime`."""

import enum
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _interpreter
from ._arrays import Array
from ._drop_in import TensorKeeper, quantization_parameters, tensor_value
from ._files import FilePath
from ._hooks import CustomOps
from ._model import ModelSource, Tensor

__all__ = ["Interpreter", "InterpreterConfig"]


class InterpreterConfig(enum.Enum):
    kAllocationRecording = 0
    kPreserveAllTensors = 1  # For GetTensor.


class Interpreter:
    """Sprat sizes its own memory, so `arena_size` and `alt_decompression_memory_size` do nothing.

    The parameter `intrepreter_config` is spelled as TFLite Micro spells it.
    """

    def __init__(
        self,
        model_data: ModelSource,
        custom_op_registerers: Sequence[str] | None = None,
        arena_size: int | None = None,
        intrepreter_config: InterpreterConfig = InterpreterConfig.kAllocationRecording,
        alt_decompression_memory_size: int = 0,
        *,
        custom_ops: CustomOps | None = None,
    ) -> None:
        if custom_op_registerers:
            raise ValueError("Sprat cannot call custom_op_registerers; pass custom_ops instead")
        preserve = intrepreter_config == InterpreterConfig.kPreserveAllTensors
        self._interpreter = _interpreter.Interpreter(
            model_data, custom_ops=custom_ops, on_layer=TensorKeeper() if preserve else None
        )

    @classmethod
    def from_file(cls, model_path: FilePath, *arguments: Any, **keywords: Any) -> Self:
        """The other arguments are the constructor's."""
        if not os.path.isfile(model_path):
            raise ValueError(f"{model_path}: no such model file")
        return cls(model_path, *arguments, **keywords)

    @classmethod
    def from_bytes(cls, model_data: bytes, *arguments: Any, **keywords: Any) -> Self:
        """The other arguments are the constructor's."""
        return cls(model_data, *arguments, **keywords)

    def set_input(self, input_data: ArrayLike, index: int) -> None:
        self._interpreter.set_input(_checked(index), input_data)

    def invoke(self) -> int:
        """Returns 0, the status for success. A failure raises."""
        self._interpreter.invoke()
        return 0

    def get_output(self, index: int) -> Array:
        return self._interpreter.get_output(_checked(index))

    def reset(self) -> int:
        self._interpreter.reset()
        return 0

    def get_input_details(self, index: int) -> dict[str, Any]:
        return _details(self._interpreter.inputs, index)

    def get_output_details(self, index: int) -> dict[str, Any]:
        return _details(self._interpreter.outputs, index)

    def GetTensor(self, tensor_index: int, subgraph_index: int) -> dict[str, Any]:
        value = tensor_value(self._interpreter, subgraph_index, tensor_index)
        shape = np.array(value.shape, np.int32)
        return {"dtype": value.dtype.type, "shape": shape, "tensor_data": value}

    def print_allocations(self) -> None:
        """Writes the parts of Sprat's arena to standard error."""
        for part, size in asdict(self._interpreter.memory).items():
            print(f"[Sprat] {part.removesuffix('_bytes')}: {size} bytes", file=sys.stderr)


def _checked(index: int) -> int:
    if index < 0:
        raise ValueError(f"the index {index} is negative")
    return index


def _details(ports: Sequence[Tensor], index: int) -> dict[str, Any]:
    if _checked(index) >= len(ports):
        raise IndexError(f"the index {index} is out of range; the model has {len(ports)}")
    port = ports[index]
    return {
        "dtype": port.dtype.type,
        "shape": np.array(port.shape, np.int32),
        "quantization_parameters": quantization_parameters(port),
    }
