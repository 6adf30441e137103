"""How time and memory grow from 1,000 to 10,000 operators: python -m bench.scaling [FAMILY...]"""

import argparse
import os
import struct
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import flatbuffers
from ai_edge_litert import schema_py_generated as schema

SHAPE = [1, 4, 4, 8]
CHANNELS = SHAPE[-1]


class Network:
    """An int8 model whose activations all have one shape and quantization."""

    def __init__(self) -> None:
        self.graph = schema.SubGraphT(tensors=[], operators=[], inputs=[], outputs=[])
        self.graphs = [self.graph]
        self.buffers = [schema.BufferT()]
        self.codes: list[int] = []
        self.metadata: list[Any] = []
        self.graph.inputs.append(self.tensor(SHAPE))

    def subgraph(self, build: Callable[[int], int]) -> int:
        """Adds one that has a single input and output."""
        main = self.graph
        self.graph = schema.SubGraphT(tensors=[], operators=[])
        self.graph.inputs = [self.tensor(SHAPE)]
        self.graph.outputs = [build(0)]
        self.graphs.append(self.graph)
        self.graph = main
        return len(self.graphs) - 1

    def buffer(self, data: bytes) -> int:
        self.buffers.append(schema.BufferT(data=list(data)))
        return len(self.buffers) - 1

    def describe(self, name: str, data: bytes) -> None:
        self.metadata.append(schema.MetadataT(name, self.buffer(data)))

    def tensor(self, shape: list[int], data: bytes = b"", kind: int | None = None) -> int:
        tensor = schema.TensorT(shape=shape, type=schema.TensorType.INT8 if kind is None else kind)
        if kind is None:
            tensor.quantization = schema.QuantizationParametersT(scale=[0.02], zeroPoint=[0])
        if data:
            tensor.buffer = self.buffer(data)
        self.graph.tensors.append(tensor)
        return len(self.graph.tensors) - 1

    def emit(self, name: str, inputs: list[int], outputs: list[int], options: Any = None) -> None:
        code = getattr(schema.BuiltinOperator, name)
        if code not in self.codes:
            self.codes.append(code)
        operator = schema.OperatorT(self.codes.index(code), inputs, outputs)
        if options is not None:
            operator.builtinOptions = options
            operator.builtinOptionsType = getattr(
                schema.BuiltinOptions, type(options).__name__.removesuffix("T")
            )
        self.graph.operators.append(operator)

    def add(self, name: str, inputs: list[int], options: Any = None) -> int:
        output = self.tensor(SHAPE)
        self.emit(name, inputs, [output], options)
        return output

    def conv(self, x: int) -> int:
        seed = len(self.buffers)
        weights = bytes(1 + (seed // (i + 1) + 7 * i) % 120 for i in range(CHANNELS**2))
        inputs = [x, self.tensor([CHANNELS, 1, 1, CHANNELS], weights), -1]
        return self.add("CONV_2D", inputs, schema.Conv2DOptionsT(strideW=1, strideH=1))

    def pack(self, output: int) -> bytes:
        self.graph.outputs = [output]
        codes = [schema.OperatorCodeT(min(code, 127), builtinCode=code) for code in self.codes]
        model = schema.ModelT(3, codes, self.graphs, buffers=self.buffers, metadata=self.metadata)
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def chain(net: Network, operators: int) -> int:
    x = 0
    for _ in range(operators):
        x = net.conv(x)
    return x


def residual(net: Network, operators: int) -> int:
    x = 0
    for _ in range(operators // 4):
        x = net.add("ADD", [x, net.conv(net.add("RELU", [net.conv(x)]))])
    return x


def wide(net: Network, operators: int) -> int:
    """Half of all tensors are live at once."""
    branches = [net.conv(0) for _ in range(operators // 2)]
    x = 0
    for branch in branches:
        x = net.add("ADD", [x, branch])
    return x


def variables(net: Network, operators: int) -> int:
    x = 0
    for i in range(operators // 4):
        handle = net.tensor([], kind=schema.TensorType.RESOURCE)
        net.emit("VAR_HANDLE", [], [handle], schema.VarHandleOptionsT(sharedName=f"state_{i}"))
        x = net.add("ADD", [x, net.add("READ_VARIABLE", [handle])])
        net.emit("ASSIGN_VARIABLE", [handle, x], [])
    return x


def loops(net: Network, operators: int) -> int:
    """Each WHILE counts as two, with its body."""
    never = net.subgraph(lambda _: net.tensor([], b"\0", schema.TensorType.BOOL))
    options = schema.WhileOptionsT(never, net.subgraph(net.conv))
    x = 0
    for _ in range(operators // 2):
        x = net.add("WHILE", [x], options)
    return x


def compressed(net: Network, operators: int) -> int:
    """Each filter is read as 7-bit indices into one table."""
    output = chain(net, operators)
    values = net.buffer(bytes(range(128)))
    builder = flatbuffers.Builder()

    def table_of_list(slot: int, items: list[int]) -> int:
        builder.StartVector(4, len(items), 4)
        for item in reversed(items):
            builder.PrependUOffsetTRelative(item)
        vector = builder.EndVector()
        builder.StartObject(slot + 1)
        builder.PrependUOffsetTRelativeSlot(slot, vector, 0)
        return int(builder.EndObject())

    entries = []
    for operator in net.graph.operators:
        builder.StartObject(3)
        builder.PrependInt32Slot(0, operator.inputs[1], 0)
        builder.PrependUint32Slot(1, values, 0)
        builder.PrependUint8Slot(2, 7, 0)
        entries.append(builder.EndObject())
    builder.Finish(table_of_list(1, [table_of_list(0, entries)]))
    net.describe("COMPRESSION_METADATA", bytes(builder.Output()))
    return output


def offline(net: Network, operators: int) -> int:
    """An offline memory plan puts the activations in two places by turns."""
    output = chain(net, operators)
    offsets = [-1 if i % 2 else i // 2 % 2 * 128 for i in range(len(net.graph.tensors))]
    words = [1, 1, len(offsets), *offsets]
    net.describe("OfflineMemoryAllocation", struct.pack(f"<{len(words)}i", *words))
    return output


FAMILIES: dict[str, Callable[[Network, int], int]] = {
    family.__name__: family
    for family in (chain, residual, wide, variables, loops, compressed, offline)
}


@dataclass
class Cost:
    seconds: float  # Of processor time, for the whole process.
    megabytes: float  # Its peak resident memory.


def measure(command: list[str | Path]) -> Cost:
    # A direct child would start with this process's memory as its peak.
    timed = ["/usr/bin/time", "--format=%U %S %M", *command]
    run = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if run.returncode:
        raise RuntimeError(run.stderr)
    user, system, kilobytes = map(float, run.stderr.split()[-3:])
    return Cost(user + system, kilobytes / 1024)


def measure_stages(sprat: Path, family: str, operators: int) -> dict[str, Cost]:
    net = Network()
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.tflite")
        model.write_bytes(net.pack(FAMILIES[family](net, operators)))
        compile_model: list[str | Path] = [sprat, "compile", model, "--target", "cortex-m4"]
        return {
            "load and plan": measure([*compile_model, "--interpreter", "-o", Path(folder, "a")]),
            "compile": measure([*compile_model, "-o", Path(folder, "b")]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=", ".join(FAMILIES))
    parser.add_argument("--sizes", nargs=2, type=int, default=[1000, 10000])
    arguments = parser.parse_args()
    sprat = Path(os.environ.get("SPRAT", "build/sprat"))
    print("| Graph | Stage | {:,} operators | {:,} operators |".format(*arguments.sizes))
    print("|---|---|---|---|")
    for family in arguments.families or FAMILIES:
        runs = [measure_stages(sprat, family, size) for size in arguments.sizes]
        for stage in runs[0]:
            cells = [f"{run[stage].seconds:.2f} s, {run[stage].megabytes:.0f} MB" for run in runs]
            print(f"| {family} | {stage} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
