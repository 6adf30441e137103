"""A stand-in for LiteRT's interpreter: `from sprat.litert import Interpreter`.

The results are Sprat's, and so those of a microcontroller.
"""

import enum
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _interpreter
from ._arrays import NUMPY_TYPES, Array, as_array, fit
from ._drop_in import TensorKeeper, is_entry, port_value, quantization_parameters, tensor_value
from ._files import FilePath
from ._hooks import CustomOps
from ._model import Model, Tensor

__all__ = ["Interpreter", "OpResolverType", "SignatureRunner"]


class OpResolverType(enum.Enum):
    AUTO = 0
    BUILTIN = 1
    BUILTIN_REF = 2  # The reference kernels alone. The others all mean Sprat's fastest.
    BUILTIN_WITHOUT_DEFAULT_DELEGATES = 3


class Interpreter:
    """Sprat uses one thread and no delegate, so `num_threads` and tuning flags do nothing."""

    def __init__(
        self,
        model_path: FilePath | None = None,
        model_content: bytes | None = None,
        experimental_delegates: Sequence[object] | None = None,
        num_threads: int | None = None,
        experimental_op_resolver_type: OpResolverType = OpResolverType.AUTO,
        experimental_preserve_all_tensors: bool = False,
        *,
        custom_ops: CustomOps | None = None,
        **experimental: object,
    ) -> None:
        source = model_path if model_content is None else model_content
        if source is None or (model_path is not None and model_content is not None):
            raise ValueError("give one of model_path and model_content")
        if experimental_delegates:
            raise ValueError("Sprat cannot use delegates")
        for keyword in experimental:
            if not keyword.startswith("experimental_"):
                raise TypeError(f"unknown argument {keyword!r}")
        try:
            self._model = Model(source)
        except (OSError, _core.Error) as error:
            raise ValueError(str(error)) from error
        self._reference = experimental_op_resolver_type == OpResolverType.BUILTIN_REF
        self._preserve = experimental_preserve_all_tensors
        self._custom_ops = custom_ops
        self._input_shapes: dict[int, tuple[int, ...]] = {}
        self._loaded: _interpreter.Interpreter | None = None

    def allocate_tensors(self) -> None:
        """Loads the model, unless it is loaded with the present input shapes."""
        if self._loaded is None:
            self._loaded = _interpreter.Interpreter(
                self._model,
                input_shapes=self._input_shapes,
                reference=self._reference,
                custom_ops=self._custom_ops,
                on_layer=TensorKeeper() if self._preserve else None,
            )

    def resize_tensor_input(
        self, input_index: int, tensor_size: Sequence[int], strict: bool = False
    ) -> None:
        """A new shape takes allocate_tensors again, which also resets the state."""
        indices = [port.index for port in self._model.inputs]
        if input_index not in indices:
            raise ValueError(f"tensor {input_index} is not an input; those are {indices}")
        position = indices.index(input_index)
        port = self._model.inputs[position]
        shape = tuple(int(size) for size in tensor_size)
        if strict and not _allows(port, shape):
            raise RuntimeError(f"input {port.name!r} has no dynamic axes that make it {shape}")
        if shape != self._input_shapes.get(position, port.shape):
            self._input_shapes[position] = shape
            self._loaded = None

    def set_tensor(self, tensor_index: int, value: ArrayLike) -> None:
        kept = self._port(tensor_index)
        kept[...] = fit(value, kept.dtype, kept.shape, f"tensor {tensor_index}")

    def get_tensor(self, tensor_index: int, subgraph_index: int = 0) -> Array:
        return tensor_value(self._allocated(ValueError), subgraph_index, tensor_index)

    def tensor(self, tensor_index: int) -> Callable[[], Array]:
        """A function that gives a writable view of an input or an output."""
        return lambda: self._port(tensor_index).view()

    def invoke(self) -> None:
        self._allocated(RuntimeError).invoke()

    def reset_all_variables(self) -> None:
        self._allocated(RuntimeError).reset()

    def num_subgraphs(self) -> int:
        return len(self._model.subgraphs)

    def get_input_details(self) -> list[dict[str, Any]]:
        tensors = self._tensors(0)
        return [_details(tensors[port.index]) for port in self._model.inputs]

    def get_output_details(self) -> list[dict[str, Any]]:
        tensors = self._tensors(0)
        return [_details(tensors[port.index]) for port in self._model.outputs]

    def get_tensor_details(self, subgraph_index: int = 0) -> list[dict[str, Any]]:
        """Leaves out tensors of a type that NumPy lacks."""
        if not 0 <= subgraph_index < self.num_subgraphs():
            raise ValueError(f"the model has no subgraph {subgraph_index}")
        return [_details(t) for t in self._tensors(subgraph_index) if t.type in NUMPY_TYPES]

    def get_signature_list(self) -> dict[str, dict[str, list[str]]]:
        return {
            key: {"inputs": sorted(signature.inputs), "outputs": sorted(signature.outputs)}
            for key, signature in self._model.signatures.items()
        }

    def get_signature_runner(self, signature_key: str | None = None) -> "SignatureRunner":
        """Without a key, the model must have just one signature."""
        keys = list(self._model.signatures)
        if signature_key is None and len(keys) == 1:
            signature_key = keys[0]
        if signature_key is None or signature_key not in keys:
            raise ValueError(f"the signature is {signature_key!r}, and must be one of {keys}")
        return SignatureRunner(self, signature_key)

    def _allocated(self, error: type[Exception]) -> _interpreter.Interpreter:
        if self._loaded is None:
            raise error("call allocate_tensors() first")
        return self._loaded

    def _port(self, index: int) -> Array:
        value = port_value(self._allocated(ValueError), 0, index)
        if value is None:
            raise ValueError(f"tensor {index} is neither an input nor an output")
        return value

    def _tensors(self, subgraph: int) -> list[Tensor]:
        """With the shapes that inputs and outputs have now."""
        shapes = {}
        if self._loaded is not None and is_entry(self._loaded, subgraph):
            entry = self._loaded._entry(subgraph)
            shapes = {port.index: port.shape for port in entry.inputs + entry.outputs}
        elif subgraph == 0:
            shapes = {self._model.inputs[i].index: s for i, s in self._input_shapes.items()}
        tensors = self._model.subgraphs[subgraph].tensors
        return [replace(t, shape=shapes[t.index]) if t.index in shapes else t for t in tensors]


class SignatureRunner:
    """Calls one signature: `runner(x=values)["y"]`. Those of an interpreter share its state."""

    def __init__(self, interpreter: Interpreter, signature_key: str) -> None:
        self._interpreter = interpreter
        self._signature = interpreter._model.signatures[signature_key]

    def __call__(self, /, **inputs: ArrayLike) -> dict[str, Array]:
        """Inputs of the main subgraph take the shapes of the arrays."""
        owner, signature = self._interpreter, self._signature
        if inputs.keys() != signature.inputs.keys():
            raise ValueError(f"the inputs are {sorted(signature.inputs)}, not {sorted(inputs)}")
        tensors = owner._model.subgraphs[signature.subgraph].tensors
        arrays = {}
        for name, index in signature.inputs.items():
            arrays[index] = as_array(inputs[name], tensors[index].dtype, f"input {name!r}")
            if signature.subgraph == 0:
                owner.resize_tensor_input(index, arrays[index].shape)
        owner.allocate_tensors()
        loaded = owner._allocated(RuntimeError)
        entry = loaded._entry(signature.subgraph)
        for position, port in enumerate(entry.inputs):
            if port.index in arrays:
                entry.input_values[position][...] = entry.fit_input(position, arrays[port.index])
        loaded._invoke(signature.subgraph)
        return {
            name: tensor_value(loaded, signature.subgraph, index)
            for name, index in sorted(signature.outputs.items())
        }

    def get_input_details(self) -> dict[str, dict[str, Any]]:
        return self._details(self._signature.inputs)

    def get_output_details(self) -> dict[str, dict[str, Any]]:
        return self._details(self._signature.outputs)

    def _details(self, ports: Mapping[str, int]) -> dict[str, dict[str, Any]]:
        tensors = self._interpreter._tensors(self._signature.subgraph)
        return {name: _details(tensors[index]) for name, index in sorted(ports.items())}


def _allows(port: Tensor, shape: tuple[int, ...]) -> bool:
    pattern = port.shape_signature or port.shape
    return len(shape) == len(pattern) and all(
        wanted in (-1, size) for wanted, size in zip(pattern, shape, strict=True)
    )


def _details(tensor: Tensor) -> dict[str, Any]:
    return {
        "name": tensor.name,
        "index": tensor.index,
        "shape": np.array(tensor.shape, np.int32),
        "shape_signature": np.array(tensor.shape_signature or tensor.shape, np.int32),
        "dtype": tensor.dtype.type,
        "quantization": (tensor.scale, tensor.zero_point),
        "quantization_parameters": quantization_parameters(tensor) | {"block_size": 0},
        "sparsity_parameters": {},
    }
