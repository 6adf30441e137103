"""Writes smoother.tflite: a MovingAverage custom operator, then a RELU. Needs ai-edge-litert."""

from pathlib import Path

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

CHANNELS = 4


def main() -> None:
    gains = np.array([1, 1, 2, -1], np.float32)
    graph = schema.SubGraphT()
    graph.tensors = []
    for name in ("samples", "gains", "average", "smoothed"):
        tensor = schema.TensorT()
        tensor.name, tensor.shape, tensor.buffer = name, [CHANNELS], int(name == "gains")
        graph.tensors.append(tensor)

    average, relu = schema.OperatorT(), schema.OperatorT()
    average.inputs, average.outputs = [0, 1], [2]
    average.customOptions = list(flexbuffers.Dumps({"window": 2}))
    relu.opcodeIndex, relu.inputs, relu.outputs = 1, [2], [3]
    graph.operators, graph.inputs, graph.outputs = [average, relu], [0], [3]

    model = schema.ModelT()
    model.version, model.subgraphs = 3, [graph]
    model.operatorCodes = [schema.OperatorCodeT(), schema.OperatorCodeT()]
    builtins = (schema.BuiltinOperator.CUSTOM, schema.BuiltinOperator.RELU)
    for code, builtin in zip(model.operatorCodes, builtins, strict=True):
        code.builtinCode = code.deprecatedBuiltinCode = builtin
    model.operatorCodes[0].customCode = "MovingAverage"
    model.buffers = [schema.BufferT(), schema.BufferT()]
    model.buffers[1].data = gains.view(np.uint8)

    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    (Path(__file__).parent / "smoother.tflite").write_bytes(builder.Output())


if __name__ == "__main__":
    main()
