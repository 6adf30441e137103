"""extract, compress and params write models that TFLite Micro runs too."""

import json

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

from differential import Model, micro


class Edited:
    """A file that sprat wrote, with inputs for the oracle."""

    is_sequence = False

    def __init__(self, path, feeds):
        self.path = path
        self.feeds = feeds
        self.outputs = self.unpacked().subgraphs[0].outputs

    def __bytes__(self):
        return self.path.read_bytes()

    def unpacked(self):
        return schema.ModelT.InitFromPackedBuf(bytes(self), 0)

    def metadata(self):
        model = self.unpacked()
        return {entry.name: bytes(model.buffers[entry.buffer].data) for entry in model.metadata}


def network(levels=255):
    """CONV_2D, DEPTHWISE_CONV_2D, and the sum of their results."""
    rng = np.random.default_rng(1)
    choices = rng.permutation(np.arange(-127, 128, dtype=np.int8))[:levels]
    m = Model()
    x = m.input(rng.integers(-128, 128, (1, 12, 12, 8), np.int8), scale=0.02, zero_point=3)
    shape, output = (1, 12, 12, 8), {"scale": 0.02, "zero_point": -5}
    results = [m.tensor(shape, "int8", **output) for _ in range(2)]
    layers = [
        ("CONV_2D", (8, 5, 5, 8), 0, {}),
        ("DEPTHWISE_CONV_2D", (1, 9, 9, 8), 3, {"depth_multiplier": 1}),
    ]
    for (name, filter_shape, axis, options), source, result in zip(
        layers, [x, results[0]], results, strict=True
    ):
        scales = rng.uniform(5e-4, 1e-3, 8)
        weights = m.constant(
            rng.choice(choices, filter_shape), scale=scales, zero_point=[0] * 8, axis=axis
        )
        bias = m.constant(
            rng.integers(-999, 999, 8, np.int32), scale=scales * 0.02, zero_point=[0] * 8
        )
        m.op(name, [source, weights, bias], [result], stride_w=1, stride_h=1, **options)
    m.op("ADD", results, [m.output(shape, "int8", scale=0.04, zero_point=0)])
    m.metadata("note", b"kept")
    m.signature("serve")
    return m


def edit(sprat, command, model, *flags, feeds=None):
    path = sprat.folder / f"{command}.tflite"
    done = sprat.command(command, sprat.save(model), "-o", path, "--json", *flags)
    assert done.returncode == 0, done.stderr
    edited = Edited(path, model.feeds if feeds is None else feeds)
    assert edited.metadata()[b"note"] == b"kept"
    return edited, json.loads(done.stdout)


def test_the_oracle_runs_extracted_halves_to_the_whole_models_bytes(sprat):
    model = network()
    first, report = edit(sprat, "extract", model, "--op", "0-1")
    assert len(report["outputs"]) == 2
    second, _ = edit(sprat, "extract", model, "--op", "2", feeds=micro(first))
    np.testing.assert_array_equal(micro(second), micro(model))


def test_compression_is_lossless_by_default(sprat):
    model = network(levels=7)
    compressed, report = edit(sprat, "compress", model)
    assert [tensor["index_bits"] for tensor in report["tensors"]] == [3, 3]
    assert report["bytes_after"] < report["bytes_before"]
    np.testing.assert_array_equal(micro(compressed), micro(model))
    np.testing.assert_array_equal(sprat.run(compressed), micro(model))
    np.save(sprat.folder / "x.npy", model.feeds[0])
    done = sprat.command("diff", sprat.save(model), compressed.path, "-i", sprat.folder / "x.npy")
    assert done.returncode == 0, done.stderr


def test_clustering_reports_its_error(sprat):
    model = network()
    ratios = []
    for bits in (2, 4):
        compressed, report = edit(sprat, "compress", model, "--bits", bits, "--op", 0)
        (tensor,) = report["tensors"]
        assert tensor["index_bits"] == bits
        ratios.append(tensor["snr_db"])
        np.testing.assert_array_equal(sprat.run(compressed), micro(compressed))
    # Uniform weights gain 6 dB a bit, and a little more from fitting few samples.
    assert 11.5 < ratios[0] < 14
    assert 23.5 < ratios[1] < 28


def test_parameters_have_the_layout_of_silicon_labs_tools(sprat):
    model = network()
    edited, _ = edit(sprat, "params", model, "--set", "rate:uint16=16000", "--set", "name=kws")
    np.testing.assert_array_equal(micro(edited), micro(model))

    data = edited.metadata()[b"SL_PARAMSv1"]

    def table(position):
        return flatbuffers.Table(data, flatbuffers.Table(data, 0).Indirect(position))

    def field(owner, slot):
        return owner.Pos + owner.Offset(4 + 2 * slot)

    root = table(0)
    assert data[field(root, 0)] == 1
    rate, name = (table(root.Vector(root.Offset(6)) + 4 * i) for i in range(2))
    assert (rate.String(field(rate, 0)), data[field(rate, 1)]) == (b"rate", 5)
    assert np.frombuffer(data, "<u2", 1, field(table(field(rate, 2)), 0)) == 16000
    assert data[field(name, 1)] == 12
    assert name.String(field(table(field(name, 2)), 0)) == b"kws"

    assert sprat.command("params", edited.path, "--remove", "rate", "--in-place").returncode == 0
    listed = json.loads(sprat.command("params", edited.path, "--json").stdout)
    assert listed["parameters"] == [{"key": "name", "type": "string", "value": "kws"}]


@pytest.mark.parametrize(
    "arguments", [("extract", "--op", "0"), ("compress",), ("params", "--set", "a=1")]
)
def test_the_input_is_not_overwritten_unasked(sprat, arguments):
    path = sprat.save(network(levels=4))
    before = path.read_bytes()
    assert sprat.command(arguments[0], path, *arguments[1:], "-o", path).returncode == 1
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("extract", "--op", "1-3"), 1, "no operator 3"),
        (("extract", "--op", "2-1"), 1, "2-1"),
        (("compress", "--bits", "8"), 1, "1 to 7 bits"),
        (("params", "--remove", "absent"), 1, "no parameter 'absent'"),
        (("params",), 2, "--set"),
    ],
)
def test_bad_requests_write_nothing(sprat, arguments, status, message):
    output = sprat.folder / "out.tflite"
    done = sprat.command(arguments[0], sprat.save(network()), *arguments[1:], "-o", output)
    assert (done.returncode, message in done.stderr, output.exists()) == (status, True, False)
