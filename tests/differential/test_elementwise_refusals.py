"""Element-wise and reducing operators that must be refused, at load or at invocation."""

import numpy as np
import pytest

from . import Model
from .elementwise_models import Operand, single_op, unary_op

Q = {"scale": 0.1, "zero_point": 0}
OTHER_Q = {"scale": 0.2, "zero_point": 0}
PROBABILITIES = {"scale": 2.0**-8, "zero_point": -128}
CUBE = Operand(np.ones((2, 3, 4), np.float32))
BYTES = Operand(np.int8([-1, 0, 1]), Q)
INTS = Operand(np.int32([1, 0, -1]))


def _top_k(k, stored_k):
    model = Model()
    count = model.input(k.data) if isinstance(k, Operand) else model.constant(k)
    outputs = [model.output((2, 3, stored_k), dtype) for dtype in ("float32", "int32")]
    model.op("TOPK_V2", [model.input(CUBE.data), count], outputs)
    return model


def _pair(name, a, b, quantization=None, **options):
    return single_op(name, [a, b], a.data.shape, a.data.dtype, quantization, **options)


REFUSALS = [
    (_pair("ADD", CUBE, Operand(np.ones(3, np.float32))), "3 does not broadcast against 4"),
    (_pair("ADD", CUBE, CUBE, fused_activation_function="TANH"), "fused activation 4"),
    (_pair("ADD", CUBE, INTS), "int32"),
    (_pair("MUL", BYTES, BYTES, {"scale": 0.0}), "scale must be positive"),
    (_pair("MUL", BYTES, BYTES, {"scale": np.nan}), "scale must be positive"),
    (_pair("SUB", BYTES, BYTES, {"scale": 1.0, "zero_point": 200}), "zero point 200"),
    (_pair("DIV", BYTES, BYTES, Q), "division by zero"),
    (_pair("DIV", INTS, INTS), "division by zero"),
    (_pair("FLOOR_MOD", INTS, INTS), "division by zero"),
    (_pair("POW", INTS, INTS), "domain"),
    (_pair("ADD_N", CUBE, Operand(np.ones(24, np.float32))), "shape differs"),
    (_pair("ADD_N", BYTES, Operand(BYTES.data, OTHER_Q), Q), "quantization differs"),
    (unary_op("RSQRT", BYTES, Q), "domain"),
    (unary_op("SQRT", Operand(np.int16([-1]), Q), Q), "domain"),
    (unary_op("LEAKY_RELU", CUBE, alpha=np.inf), "alpha must be finite"),
    (unary_op("LEAKY_RELU", BYTES, Q, alpha=np.nan), "alpha must be finite"),
    (unary_op("HARD_SWISH", BYTES, {"scale": 1e-5}), "128 times"),
    (unary_op("TANH", Operand(np.int16([1]), Q), Q), "scale 1/32768 and zero point 0"),
    (unary_op("TANH", Operand(np.int16([1]), {"scale": 1, "zero_point": 2}), Q), "must be 0"),
    (unary_op("SOFTMAX", BYTES, Q, beta=1.0), "scale 1/256 and zero point -128"),
    (unary_op("SOFTMAX", BYTES, PROBABILITIES, beta=-1.0), "beta must be"),
    (unary_op("SOFTMAX", CUBE, beta=np.nan), "beta must be"),
    (unary_op("LOG_SOFTMAX", BYTES, Q), "scale 1/16 and zero point 127"),
    (unary_op("L2_NORMALIZATION", CUBE, fused_activation_function="RELU"), "fused activation 1"),
    (unary_op("QUANTIZE", CUBE, dtype="int8"), "one quantization scale"),
    (
        unary_op(
            "DEQUANTIZE", Operand(BYTES.data, {"scale": [1, 2, 3], "axis": 2}), dtype="float32"
        ),
        "axis 2",
    ),
    (single_op("ARG_MAX", [CUBE, 6], (2, 3), "int32"), "axis 6 is out of range"),
    (single_op("ARG_MAX", [CUBE, [0, 1]], (4,), "int32"), "one axis, not 2"),
    (single_op("ARG_MIN", [Operand(np.ones((2, 0), np.float32)), 1], (2,), "int32"), "is empty"),
    (single_op("MEAN", [CUBE, [0, -4]], (3,), "float32"), "axis -4 is out of range"),
    (single_op("MEAN", [CUBE, [1.0]], (2, 4), "float32"), "float32"),
    (single_op("SUM", [CUBE, Operand(np.int32([3]))], (2, 3), "float32"), "out of range"),
    (single_op("SUM", [CUBE, Operand(np.int32([0]))], (2, 3), "float32"), "another shape"),
    (single_op("REDUCE_MAX", [BYTES, 0], (), "int8", OTHER_Q), "quantization differs"),
    (single_op("CUMSUM", [Operand(np.float32(1)), 0], (), "float32"), "scalar has no axis"),
    (_top_k(5, 5), "k is 5, but a row has 4"),
    (_top_k(-1, 1), "k is -1"),
    (_top_k(Operand(np.int32(3)), 2), "another shape"),
]


@pytest.mark.parametrize(("model", "cause"), REFUSALS, ids=[cause for _, cause in REFUSALS])
def test_refusal_names_the_place_and_the_cause(sprat, model, cause):
    message = sprat.refusal(model)
    assert "operator 0" in message
    assert cause in message
