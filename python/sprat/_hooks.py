"""Python code that the runtime calls: custom operators and layer callbacks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ._arrays import Array, RawArray, fit, optional_arrays
from ._model import Model, Tensor


@dataclass(frozen=True)
class Node:
    """One layer of a custom operator, while the model loads."""

    name: str
    inputs: tuple[Tensor | None, ...]  # None for an absent one.
    outputs: tuple[Tensor, ...]  # With the shapes in the file.
    constants: tuple[Array | None, ...]  # For each input, its values if they are constant.
    options: Mapping[str, Any]  # Empty unless `raw_options` is a FlexBuffer map.
    raw_options: bytes


class CustomOp(ABC):
    """A custom operator with options, state or shapes of its own. Each layer gets an instance.

    A load also makes instances that it drops, to measure the arena.
    """

    def __init__(self, node: Node) -> None:
        """Raise here to refuse the layer."""
        self.node = node

    def output_shapes(self) -> Sequence[Sequence[int]] | None:
        """None keeps the shapes in the file."""
        return None

    @abstractmethod
    def invoke(self, *inputs: Any, **unused: Any) -> Any:
        """Maps arrays, None for an absent one, to an array, or to a tuple of several."""

    def reset(self) -> None:  # noqa: B027 (optional)
        """Called after the load, and by Interpreter.reset."""


# A function is an operator that has `invoke` alone.
CustomOps: TypeAlias = Mapping[str, type[CustomOp] | Callable[..., Any]]


@dataclass(frozen=True)
class LayerRun:
    """One run of an operator. Values are copies; None stands for a constant or absent tensor."""

    subgraph: int
    index: int
    op: str
    inputs: list[Array | None]
    outputs: list[Array | None]
    input_tensors: list[Tensor | None]
    output_tensors: list[Tensor | None]


@dataclass
class Kernel:
    name: str
    code: CustomOp | Callable[..., Any]
    outputs: list[Tensor]


class Hooks:
    """The other end of python/binding/bridge.h, for one load."""

    def __init__(
        self,
        model: Model,
        custom_ops: CustomOps | None,
        on_layer: Callable[[LayerRun], object] | None = None,
    ) -> None:
        self.custom_ops = dict(custom_ops or {})
        self.on_layer = on_layer
        self.kernels: dict[int, Kernel] = {}  # In the order of the load.
        self._model = model
        self._begun: dict[tuple[int, int], tuple[list[int], list[RawArray | None]]] = {}

    def prepare(
        self,
        key: int,
        name: str,
        inputs: list[dict[str, Any] | None],
        outputs: list[dict[str, Any]],
        constants: list[RawArray | None],
        options: dict[str, Any],
        raw_options: bytes,
    ) -> list[tuple[int, ...]]:
        """Returns the outputs' shapes."""
        code = self.custom_ops[name]
        kernel = Kernel(name, code, [Tensor(**fields) for fields in outputs])
        if isinstance(code, type) and issubclass(code, CustomOp):
            tensors = tuple(Tensor(**fields) if fields else None for fields in inputs)
            values = tuple(optional_arrays(constants))
            kernel.code = code(
                Node(name, tensors, tuple(kernel.outputs), values, options, raw_options)
            )
            if (shapes := kernel.code.output_shapes()) is not None:
                _expect_count(kernel, shapes, "shapes")
                kernel.outputs = [
                    Tensor(type=output.type, shape=tuple(int(size) for size in shape))
                    for output, shape in zip(kernel.outputs, shapes, strict=True)
                ]
            kernel.code.reset()
        self.kernels[key] = kernel
        return [output.shape for output in kernel.outputs]

    def invoke(self, key: int, inputs: list[RawArray | None]) -> list[bytes]:
        kernel = self.kernels[key]
        function = kernel.code.invoke if isinstance(kernel.code, CustomOp) else kernel.code
        results = function(*optional_arrays(inputs))
        if not isinstance(results, tuple):
            results = () if results is None else (results,)
        _expect_count(kernel, results, "arrays")
        return [
            fit(result, output.dtype, output.shape, f"output {i} of {kernel.name!r}").tobytes()
            for i, (result, output) in enumerate(zip(results, kernel.outputs, strict=True))
        ]

    def reset(self) -> None:
        for kernel in self.kernels.values():
            if isinstance(kernel.code, CustomOp):
                kernel.code.reset()

    def free(self, key: int) -> None:
        self.kernels.pop(key, None)

    def layer_begin(
        self, subgraph: int, index: int, tensors: list[int], values: list[RawArray | None]
    ) -> None:
        self._begun[subgraph, index] = tensors, values

    def layer_end(
        self, subgraph: int, index: int, tensors: list[int], values: list[RawArray | None]
    ) -> None:
        graph = self._model.subgraphs[subgraph]
        input_tensors, inputs = self._begun.pop((subgraph, index), ([], []))
        run = LayerRun(
            subgraph,
            index,
            graph.operators[index],
            optional_arrays(inputs),
            optional_arrays(values),
            [graph.tensors[i] if i >= 0 else None for i in input_tensors],
            [graph.tensors[i] if i >= 0 else None for i in tensors],
        )
        if self.on_layer is not None:
            self.on_layer(run)


def _expect_count(kernel: Kernel, found: Sequence[object], what: str) -> None:
    if len(found) != len(kernel.outputs):
        raise ValueError(
            f"custom operator {kernel.name!r} gave {len(found)} {what} "
            f"for {len(kernel.outputs)} outputs"
        )
