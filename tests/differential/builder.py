"""Writes a .tflite model in a few lines. It checks nothing, so it makes invalid models too."""

from dataclasses import dataclass

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from flatbuffers import flexbuffers

from .options import set_options, tensor_type

_LAST_OLD_STYLE_CODE = 127


@dataclass(eq=False)
class Tensor:
    index: int
    shape: tuple
    dtype: str
    raw: schema.TensorT  # For whatever the builder has no argument for.
    data: np.ndarray | None = None  # Of a constant or an input.


class _AlignedBuffer(schema.BufferT):
    """The generated class does not align its data, though the format asks for it."""

    def Pack(self, builder):
        if self.data is not None:
            builder.Prep(16, len(self.data))
        return super().Pack(builder)


def _pack_int4(values):
    nibbles = np.append(values.ravel(), [0] * (values.size % 2)).astype(np.uint8) & 15
    return nibbles[0::2] | nibbles[1::2] << 4


class Graph:
    """A subgraph. Each method that makes a tensor also takes the keywords of `tensor`."""

    def __init__(self, model, name):
        self.model = model
        self.index = len(model.raw.subgraphs)
        self.inputs = []
        self.outputs = []
        self.subgraph = schema.SubGraphT(tensors=[], inputs=[], outputs=[], operators=[], name=name)
        model.raw.subgraphs.append(self.subgraph)

    def tensor(
        self,
        shape,
        dtype,
        *,
        scale=None,
        zero_point=0,
        axis=0,
        name=None,
        variable=False,
        shape_signature=None,
    ):
        """A tensor without data. Several scales quantize it per channel along `axis`."""
        index = len(self.subgraph.tensors)
        dtype = dtype if isinstance(dtype, str) else np.dtype(dtype).name
        raw = schema.TensorT(
            shape=[int(size) for size in shape],
            type=tensor_type(dtype),
            name=name or f"t{index}",
            isVariable=variable,
            shapeSignature=shape_signature,
        )
        if scale is not None:
            scales = np.atleast_1d(scale)
            raw.quantization = schema.QuantizationParametersT(
                scale=scales.tolist(),
                zeroPoint=np.broadcast_to(zero_point, scales.shape).tolist(),
                quantizedDimension=axis,
            )
        self.subgraph.tensors.append(raw)
        return Tensor(index, tuple(raw.shape), dtype, raw)

    def constant(self, data, dtype=None, **keywords):
        """Python's own numbers become int32 or float32. The type "int4" is packed."""
        packed = isinstance(dtype, str) and dtype == "int4"
        data = _to_array(data, "int8" if packed else dtype)
        tensor = self.tensor(data.shape, "int4" if packed else data.dtype, **keywords)
        tensor.data = data
        tensor.raw.buffer = self.model.buffer((_pack_int4(data) if packed else data).tobytes())
        return tensor

    def input(self, data, dtype=None, *, sequence=False, **keywords):
        """An input and its test data. With `sequence`, the first axis counts invocations."""
        data = _to_array(data, dtype)
        tensor = self.parameter(data.shape[1:] if sequence else data.shape, data.dtype, **keywords)
        tensor.data = data
        return tensor

    def parameter(self, shape, dtype, **keywords):
        """An input without test data, as those of a branch or a loop body are."""
        tensor = self.tensor(shape, dtype, **keywords)
        self.inputs.append(tensor)
        self.subgraph.inputs.append(tensor.index)
        return tensor

    def output(self, shape, dtype, **keywords):
        return self.mark_output(self.tensor(shape, dtype, **keywords))

    def mark_output(self, tensor):
        self.outputs.append(tensor)
        self.subgraph.outputs.append(tensor.index)
        return tensor

    def variable(self, shape, dtype, **keywords):
        return self.tensor(shape, dtype, variable=True, **keywords)

    def op(self, name, inputs, outputs, *, version=1, intermediates=(), **options):
        """A builtin operator: `op("ADD", [a, b], [c], fused_activation_function="RELU")`.

        An input of None is absent. Returns the first output.
        """
        code = self.model.operator_code(getattr(schema.BuiltinOperator, name), None, version)
        operator = self._add_operator(code, inputs, outputs)
        operator.intermediates = [tensor.index for tensor in intermediates] or None
        set_options(operator, name, options)
        return outputs[0] if outputs else None

    def custom(self, name, inputs, outputs, options=None, *, version=1):
        """A custom operator. A dict of options becomes a FlexBuffer; bytes stay as they are."""
        code = self.model.operator_code(schema.BuiltinOperator.CUSTOM, name, version)
        operator = self._add_operator(code, inputs, outputs)
        if isinstance(options, dict):
            plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in options.items()}
            options = flexbuffers.Dumps(plain)
        if options is not None:
            operator.customOptions = np.frombuffer(bytes(options), np.uint8)
        return outputs[0] if outputs else None

    def signature(self, key):
        """Names this subgraph, and its inputs and outputs so far by their tensors' names."""

        def maps(tensors):
            return [schema.TensorMapT(name=t.raw.name, tensorIndex=t.index) for t in tensors]

        self.model.raw.signatureDefs.append(
            schema.SignatureDefT(maps(self.inputs), maps(self.outputs), key, self.index)
        )

    def _add_operator(self, code, inputs, outputs):
        operator = schema.OperatorT(
            opcodeIndex=code,
            inputs=[-1 if tensor is None else tensor.index for tensor in inputs],
            outputs=[tensor.index for tensor in outputs],
        )
        self.subgraph.operators.append(operator)
        return operator


class Model(Graph):
    """A model, which is also its main subgraph. `bytes(model)` is the file."""

    def __init__(self):
        self.raw = schema.ModelT(
            version=3,
            operatorCodes=[],
            subgraphs=[],
            buffers=[_AlignedBuffer()],
            metadata=[],
            signatureDefs=[],
        )
        self.oracle = None  # Overrides the test's oracle for this model.
        self.expected = None  # The outputs that the oracle `stated` gives.
        super().__init__(self, "main")

    def add_subgraph(self, name=None):
        return Graph(self, name or f"subgraph{len(self.raw.subgraphs)}")

    def buffer(self, data):
        """Stores bytes, and returns their buffer's index."""
        self.raw.buffers.append(_AlignedBuffer(data=np.frombuffer(bytes(data), np.uint8)))
        return len(self.raw.buffers) - 1

    def metadata(self, name, data):
        self.raw.metadata.append(schema.MetadataT(name=name, buffer=self.buffer(data)))

    def operator_code(self, builtin, custom_name, version):
        codes = self.raw.operatorCodes
        for index, code in enumerate(codes):
            if (code.builtinCode, code.customCode, code.version) == (builtin, custom_name, version):
                return index
        old_style = min(builtin, _LAST_OLD_STYLE_CODE)
        codes.append(schema.OperatorCodeT(old_style, custom_name, version, builtin))
        return len(codes) - 1

    def expect(self, *outputs):
        """States the outputs, as computed with NumPy or by hand, in place of an oracle's."""
        self.expected = [np.asarray(output) for output in outputs]
        return self

    @property
    def feeds(self):
        return [tensor.data for tensor in self.inputs]

    @property
    def is_sequence(self):
        return any(tensor.data.ndim > len(tensor.shape) for tensor in self.inputs)

    def __bytes__(self):
        builder = flatbuffers.Builder(1024)
        builder.Finish(self.raw.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())


def _to_array(data, dtype):
    array = np.array(data, dtype, order="C")
    if dtype is None and not isinstance(data, np.ndarray | np.generic):
        narrow = {"i": np.int32, "f": np.float32 if array.size else np.int32}
        return array.astype(narrow.get(array.dtype.kind, array.dtype))
    return array
