"""`sprat convert`, against ONNX Runtime. bench/onnx_exports.py has PyTorch's own exports."""

import json

import numpy as np
import onnx
import onnxruntime
import pytest
from onnxruntime import quantization
from tflite_micro.python.tflite_micro import runtime

from cli.onnx_models import Graph, network
from cli.small_models import error_of, json_of
from differential import UNDER_WINE


def save(sprat, model):
    return sprat.save(model.SerializeToString(), "model.onnx")


def convert(sprat, path, *flags):
    output = sprat.folder / "model.tflite"
    process = sprat.command("convert", path, "-o", output, *flags)
    assert process.returncode == 0, process.stderr
    description = json.loads(sprat.command("inspect", output, "--op", "all", "--json").stdout)
    return output, [op["name"] for op in description["subgraphs"][0]["operators"]]


def refusal(sprat, path, *flags):
    output = sprat.folder / "refused.tflite"
    process = sprat.command("convert", path, "-o", output, *flags)
    assert process.returncode == 1
    assert not output.exists()
    return process.stderr


def expected(path, x):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options).run(None, {"x": x})[0]


def sample(*shape, seed=1):
    return np.random.default_rng(seed).normal(0, 1, shape).astype(np.float32)


def test_a_network_keeps_its_names_and_layout_and_has_no_transpose_inside(sprat):
    path, x = save(sprat, network()), sample(1, 3, 16, 16)
    np.testing.assert_allclose(sprat.run(path, inputs=[x])[0], expected(path, x), atol=1e-4)
    assert (
        "input x: float32 (1, 3, 16, 16)"
        in sprat.command("convert", path, "-o", sprat.folder / "a").stdout
    )
    assert convert(sprat, path)[1].count("TRANSPOSE") == 1

    output, operators = convert(sprat, path, "--channels-last")
    assert not {"TRANSPOSE", "RELU", "RELU6"} & set(operators)
    micro = runtime.Interpreter.from_file(str(output), arena_size=1 << 20)
    micro.set_input(x.transpose(0, 2, 3, 1).copy(), 0)
    micro.invoke()
    np.testing.assert_allclose(micro.get_output(0), expected(path, x), atol=1e-4)


@pytest.mark.parametrize(
    "activations", [quantization.QuantType.QInt8, quantization.QuantType.QUInt8]
)
def test_a_qdq_model_becomes_int8_operators(sprat, activations):
    class Reader(quantization.CalibrationDataReader):
        samples = iter([{"x": sample(1, 3, 16, 16, seed=seed)} for seed in range(20)])

        def get_next(self):
            return next(self.samples, None)

    path = sprat.folder / "qdq.onnx"
    quantization.quantize_static(
        save(sprat, network()), path, Reader(), per_channel=True, activation_type=activations
    )
    output, operators = convert(sprat, path, "--channels-last")
    assert operators.count("DEQUANTIZE") == 1
    assert operators[-1] == "DEQUANTIZE"
    x = sample(1, 3, 16, 16)
    [actual], reference = sprat.run(output, inputs=[x.transpose(0, 2, 3, 1)]), expected(path, x)
    np.testing.assert_allclose(actual, reference, atol=0.03 * np.abs(reference).max())


def test_attention_with_shape_arithmetic_and_a_spelt_out_gelu(sprat):
    g = Graph([1, "time", 8])
    length = g.node("Gather", g.node("Shape", "x"), g.constant([1]))
    heads = g.node("Concat", g.constant([1]), length, g.constant([2, -1]), axis=0)
    normal = g.node("LayerNormalization", "x", g.weights(8), g.weights(8))
    linear = g.node("Add", g.weights(8), g.node("MatMul", normal, g.weights(8, 8)))
    split = g.node("Reshape", linear, heads)
    query, key = (g.node("Transpose", split, perm=p) for p in ([0, 2, 1, 3], [0, 2, 3, 1]))
    y = g.node("MatMul", g.node("Softmax", g.node("MatMul", query, key)), query)
    gate = g.node("Add", g.node("Erf", g.node("Div", y, g.constant(2**0.5))), g.constant(1.0))
    path = save(sprat, g.finish(g.node("Mul", g.node("Mul", y, gate), g.constant(0.5))))
    assert "axis 1 ('time') is dynamic" in refusal(sprat, path)
    output, operators = convert(sprat, path, "--input-shape", "1,5,8")
    assert operators[-1] == "GELU"
    x = sample(1, 5, 8)
    np.testing.assert_allclose(sprat.run(output, inputs=[x])[0], expected(path, x), atol=1e-5)


@pytest.mark.parametrize(
    ("kind", "gates", "attributes"), [("LSTM", 4, {}), ("GRU", 3, {"linear_before_reset": 1})]
)
def test_a_recurrent_layer_starts_afresh_at_each_invocation(sprat, kind, gates, attributes):
    g = Graph([6, 2, 3])
    weights = g.weights(2, gates * 4, 3), g.weights(2, gates * 4, 4), g.weights(2, gates * 8)
    path = save(
        sprat,
        g.finish(
            g.node(kind, "x", *weights, hidden_size=4, direction="bidirectional", **attributes)
        ),
    )
    x = sample(6, 2, 3)
    [twice] = sprat.run(path, inputs=[np.stack([x, x])])
    np.testing.assert_allclose(twice, np.stack([expected(path, x)] * 2), atol=1e-5)


def test_the_steps_of_a_quantized_recurrence_share_their_weights(sprat):
    g = Graph([8, 1, 4])
    path = save(
        sprat,
        g.finish(g.node("LSTM", "x", g.weights(1, 256, 4), g.weights(1, 256, 64), hidden_size=64)),
    )
    np.save(sprat.folder / "samples.npy", sample(20, 8, 1, 4))
    report = json_of(
        sprat, "quantize", path, "-i", sprat.folder / "samples.npy", "-o", sprat.folder / "q.tflite"
    )
    assert report["output_snr_db"] > 20
    assert report["cost"]["after"]["flash_bytes"] < report["cost"]["before"]["flash_bytes"]


def test_a_dynamic_first_axis_that_may_be_time_is_not_taken_for_a_batch(sprat):
    for name, cause in (("Sequence", "axis 0 ('Sequence') is dynamic"), ("s0", "may be its time")):
        g = Graph([name, 1, 3])
        path = save(sprat, g.finish(g.node("RNN", "x", g.weights(1, 4, 3), g.weights(1, 4, 4))))
        assert cause in refusal(sprat, path)
        assert convert(sprat, path, "--input-shape", "5,1,3")[1].count("TANH") == 5


def grouped_attention(g):
    key, value = (g.node("MatMul", "x", g.weights(8, size)) for size in (4, 6))
    return g.node("Attention", "x", key, value, q_num_heads=4, kv_num_heads=2, is_causal=1)


def masked_attention(g):
    heads = g.node("Reshape", "x", g.constant([2, 2, 3, 8]))
    mask = g.node("Trilu", g.constant(np.ones((3, 3), bool)), g.constant(-1))
    return g.node("Attention", heads, heads, heads, mask, scale=0.3)


@pytest.mark.parametrize(
    "make",
    [
        grouped_attention,
        masked_attention,
        lambda g: g.node("RMSNormalization", "x", g.weights(8)),
        lambda g: g.node("GroupNormalization", "x", g.weights(6), g.weights(6), num_groups=3),
        lambda g: g.node("Swish", g.node("Mish", g.node("Gelu", "x")), alpha=1.5),
    ],
)
def test_operators_that_are_newer_than_the_node_tests(sprat, make):
    g = Graph([2, 6, 8])
    path, x = save(sprat, g.finish(make(g), opset=24)), sample(2, 6, 8)
    np.testing.assert_allclose(sprat.run(path, inputs=[x])[0], expected(path, x), atol=1e-5)


def test_every_command_takes_it_and_none_replaces_it(sprat):
    path, out = save(sprat, network()), sprat.folder / "out"
    before, data = path.read_bytes(), sprat.folder / "data.npz"
    np.savez(data, x=sample(8, 3, 16, 16), y=np.arange(8) % 5)
    for command, *flags in (
        ("inspect",),
        ("check", "--target", "cortex-m4"),
        ("profile", "--target", "cortex-m4"),
        ("report", "-o", f"{out}.html"),
        ("compile", "--target", "cortex-m4", "-o", out),
        ("eval", data),
        ("record", "--random", "-o", f"{out}.npz"),
        ("diff", path, "--random"),
        ("extract", "--op", "0-2", "-o", f"{out}.tflite"),
        ("params", "--set", "rate=1", "-o", f"{out}.tflite"),
        ("slide", "--step", 2, "--axis", 2, "-o", f"{out}.tflite"),
        ("quantize", "-i", data, "-o", f"{out}.tflite"),
    ):
        process = sprat.command(command, path, *flags)
        assert process.returncode == 0, (command, process.stderr)
    assert "only a .tflite" in error_of(
        sprat, "params", path, "--set", "a=1", "--in-place", status=2
    )
    assert path.read_bytes() == before


def test_every_unsupported_node_is_listed_at_once(sprat):
    g = Graph([1, 2, 4, 4])
    pooled = g.node("MaxPool", "x", kernel_shape=[2, 2], dilations=[2, 2])
    y = g.node("Add", g.node("Det", pooled), g.node("Odd\x1b", g.node("Relu", "x"), domain="mine"))
    message = refusal(sprat, save(sprat, g.finish(g.node("Det", y))))
    assert "MaxPool: dilations are not supported (node '/maxpool0')" in message
    assert "Det: the operator is not supported (node '/det1', '/det5')" in message
    assert "mine.Odd" in message
    assert "\x1b" not in message


def test_weights_are_read_from_beside_the_model_and_from_nowhere_else(sprat):
    folder = sprat.folder / "inner"
    folder.mkdir()
    path, data = folder / "model.onnx", folder / "model.onnx.data"
    onnx.save(network(), path, save_as_external_data=True, location=data.name, size_threshold=64)
    assert convert(sprat, path)[0].read_bytes() == bytes(
        convert(sprat, save(sprat, network()))[0].read_bytes()
    )
    before = data.read_bytes()
    assert sprat.command("convert", path, "-o", data).returncode == 1
    assert data.read_bytes() == before

    data.write_bytes(before[:-8])
    assert "'model.onnx.data' is cut short" in refusal(sprat, path)
    data.unlink()
    assert "'model.onnx.data' is not beside the model" in refusal(sprat, path)
    outside = sprat.folder / "outside.data"
    outside.write_bytes(before)
    data.symlink_to(outside)
    model = onnx.load(path, load_external_data=False)
    # Wine shows a program no links.
    for location in ("../outside.data", str(outside), *([] if UNDER_WINE else [data.name])):
        for tensor in model.graph.initializer:
            if tensor.external_data:
                tensor.external_data[0].value = location
        path.write_bytes(model.SerializeToString())
        assert "outside the model's folder" in refusal(sprat, path)


def test_a_cut_file_is_refused(sprat):
    whole = network().SerializeToString()
    for size in (len(whole) // 2, len(whole) - 6):
        assert "cut short" in refusal(sprat, sprat.save(whole[:size], "cut.onnx"))
