"""Models and inputs in the forms that users hold them."""

import json
import subprocess

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from cli.sample_files import bmp, grey_jpeg, hex_list, identity, npy, png, wav, with_zip
from cli.small_models import error_of, json_of, output_of, subtraction
from differential import SPRAT

FLOATS = identity((1, 2, 3))
TABLE = [1.5, -2, 3.25, 4, 0.5, -0.125]
# Holds real values from -59 to 68.5.
QUANTIZED = identity((1, 4), "int8", scale=0.5, zero_point=-10)
PIXELS = np.random.default_rng(1).integers(0, 256, (2, 4, 3), dtype=np.uint8)


def save(sprat, contents, name="input"):
    return sprat.save(contents.encode() if isinstance(contents, str) else contents, name)


def read(sprat, model, contents, *flags, name="input", warning=None):
    """The flat tensor that a file becomes. It must give the stated warning, or none."""
    path = save(sprat, contents, name)
    process = sprat.command("run", sprat.save(model), "-i", path, "--json", *flags)
    assert process.returncode == 0, process.stderr
    assert (warning in process.stderr) if warning else process.stderr == ""
    return json.loads(process.stdout)["outputs"][0]["values"]


def refusal(sprat, model, contents, *flags, name="input"):
    path = save(sprat, contents, name)
    message = error_of(sprat, "run", sprat.save(model), "-i", path, *flags)
    assert str(path) in message
    return message


@pytest.mark.parametrize(
    "template",
    [
        "unsigned char m_tflite[] = {{\n  {hex}\n}};\nunsigned int m_tflite_len = 9;\n",
        '\ufeff#include "m.h"\r\n// a[] = {{1}};\r\nconst int shape[2] = {{1, N}};\r\n'
        "namespace a {{\r\n"
        'alignas(16) const uint8_t m[] __attribute__((section(".x"))) = {{/* 0x00, */ {hex},}};}}',
        "[[gnu::aligned(8)]] constexpr std::array<int8_t, 9> m{{{signed}}};",
        'const char m[] PROGMEM =\n  "{escaped}"\n  "";',
    ],
)
def test_a_model_as_a_c_array(sprat, template):
    data = bytes(FLOATS)
    source = template.format(
        hex=hex_list(data),
        signed=",".join(map(str, np.frombuffer(data, np.int8))),
        escaped="".join(f"\\x{byte:02x}" for byte in data),
    )
    assert (
        read(sprat, save(sprat, source, "modèle 1.cc"), npy(np.float32(TABLE).reshape(2, 3)))
        == TABLE
    )


def test_a_model_or_an_input_on_standard_input(sprat):
    table = " ".join(map(str, TABLE))
    for model, data, piped in [
        ("-", save(sprat, table), bytes(FLOATS)),
        (sprat.save(FLOATS), "-", table.encode()),
    ]:
        output = subprocess.check_output([SPRAT, "run", model, "-i", data, "--json"], input=piped)
        assert json.loads(output)["outputs"][0]["values"] == TABLE


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "the file is empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "git lfs pull"),
        (b"00000000: 1c00 0000 5446 4c33 1400  ....TFL3..\n", "xxd -r"),
        (b"00000000  1C 00 00 00 54 46 4C 33\n", "hex dump"),
        (b"\x89HDF\r\n\x1a\n\0\0", "Keras"),
        (with_zip(b"", {"config.json": "{}", "model.weights.h5": ""}), "from_keras_model"),
        (b"\x08\x08\x12\x07pytorch\x1a\0", "ONNX"),
        (b"\n<!DOCTYPE html><html>", "web page"),
        (b"extern const unsigned char g_model[];", "only declares"),
        (b"char m[] = {0,0,0,0,84,70,76,51,0x", "ends before its closing brace"),
        (b"char m[] = {0,0,0,0,84,70,76,51,\n...};", "line 2 has '...'"),
        (b"char a[] = {0,0,0,0,84,70,76,51}, b[] = {0,0,0,0,84,70,76,51};", "2 models"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_says_what_a_file_is_instead_of_a_model(sprat, contents, message):
    assert message in error_of(sprat, "run", sprat.save(contents), "--random")


def test_labels_name_the_largest_score(sprat):
    model = identity((1, 3))
    members = {"labels_fr.txt": "a\nb\nc", "labels.txt": "\ufeff0 cat\r\n1 dog\r\n2 owl\r\n"}
    flags = ["-i", save(sprat, "0 1 0\n0 0 1")]
    for file in (with_zip(model, members), bytes(model) + with_zip(b"", members)):
        assert json_of(sprat, "run", file, *flags)["outputs"][0]["top_labels"] == ["dog", "owl"]
    labels = save(sprat, "x\ny\nz\x1b", "labels")
    assert output_of(sprat, "run", file, *flags, "--labels", labels).endswith("z\\x1b\n")
    two = with_zip(model, {"labels.txt": "a\nb"})
    assert read(sprat, two, "1 2 3", warning="each of the 2 labels") == [1, 2, 3]
    damaged = two.replace(b"labels.txta\nb", b"labels.txta\nc")
    assert read(sprat, damaged, "1 2 3", warning="damaged") == [1, 2, 3]


@pytest.mark.parametrize("dtype", [">f4", "<f8", ">f8", "<f2", "<i8", ">i8"])
def test_npy_in_any_order_and_of_numpys_default_types(sprat, dtype):
    array = np.asfortranarray(np.arange(6).reshape(2, 3).astype(dtype))
    assert read(sprat, FLOATS, npy(array)) == list(range(6))


@pytest.mark.parametrize("dtype", ["int16", "uint8", "int32", "bool"])
def test_refuses_another_integer_type_unless_told(sprat, dtype):
    ones = npy(np.ones((1, 4), dtype))
    assert f"must be of type int8, not {dtype}" in refusal(sprat, QUANTIZED, ones)
    assert read(sprat, QUANTIZED, ones, "--values", "stored") == [1] * 4
    assert read(sprat, QUANTIZED, ones, "--values", "real") == [-8] * 4


def test_quantizes_real_values_and_warns_when_they_saturate(sprat):
    assert read(sprat, QUANTIZED, npy([0.25, -0.25, 1.0, 69])) == [-9, -11, -8, 127]
    wild = npy([1e300, -np.inf, 0, 0])
    assert read(sprat, QUANTIZED, wild, warning="2 of 4 values saturate") == [127, -128, -10, -10]
    assert "value 2 of 4 is NaN" in refusal(sprat, QUANTIZED, npy([0, np.nan, 0, 0]))


def test_whole_numbers_are_stored_or_real_values(sprat):
    for small in ("1,2,3,4", npy([1, 2, 3, 4])):
        assert "--values stored or --values real" in refusal(sprat, QUANTIZED, small)
    assert read(sprat, QUANTIZED, "1,2,3,4", "--values", "real") == [-8, -6, -4, -2]
    assert read(sprat, QUANTIZED, "1,2,3,-99", warning="taken as stored") == [1, 2, 3, -99]
    assert "is 300" in refusal(sprat, QUANTIZED, "1,2,3,300", "--values", "stored")
    pixels = identity((1, 2), "int8", scale=1.0, zero_point=-128)
    assert read(sprat, pixels, "0 255", warning="taken as real") == [-128, 127]
    assert "is 0.5" in refusal(sprat, identity((2,), "int32"), "1 0.5")


def test_npz_by_the_inputs_names_or_a_chosen_one(sprat, tmp_path):
    path = tmp_path / "both.npz"
    np.savez_compressed(path, b=np.ones((2, 3)), a=np.full((2, 3), 5))
    assert_array_equal(sprat.run(subtraction(), inputs=[path])[0], 4)
    assert_array_equal(sprat.run(subtraction(), inputs=[f"{path}:b", f"b={path}:a"])[0], -4)
    assert "FILE:ARRAY from those it has: 'a', 'b'" in sprat.refusal(FLOATS, inputs=[path])


def test_raw_bytes(sprat):
    data = np.float32(TABLE * 2).tobytes()
    assert read(sprat, FLOATS, data, name="x.bin") == TABLE * 2
    assert read(sprat, QUANTIZED, b"\x89PNG", name="x.bin") == [-119, 80, 78, 71]
    assert "holds 47 bytes" in refusal(sprat, FLOATS, data[1:], name="x.bin")
    assert "ends in .bin" in refusal(sprat, FLOATS, data)


@pytest.mark.parametrize(
    "text",
    [
        "1.5,-2,3.25\n4,0.5,-0.125\n",
        "\ufeff1.5,-2,3.25\r\n,,\r\n\r\n4,.5,-1.25E-01\r\n",
        "sep=;\rRun 3;;\r1,5;-2;3,25;\r4;0,5;\u22120,125;\r",
        '"1,5","-2","3,25"\n"4","0,5","-0,125"',
        "1,5\t-2\t3,25\n4\t0,5\t-0,125",
        "1,5\n-2\n3,25\n4\n0,5\n-0,125",
        "# 2 3\nrate: 100\n 1.5  -2 3.25\n+4 0.5 -0.125",
        "[[ 1.5, -2, 3.25],\n [4, 0.5, -0.125]]",
        "12:00:01.001 -> ready\n12:00:01.5 -> x:1.5,y:-2,z:3.25\n12:00:02.0 -> x:4,y:0.5,z:-0.125",
        "[00:01.5] 1.5, -2, 3.25, 4,\n[00:01.6] 0.5, -0.125",
        "static const float x[2][3] = {{1.5f, -2.f, 325e-2F}, /* 9, */ {04, .5, -0.125}};",
    ],
)
def test_text_as_it_is_saved(sprat, text):
    assert read(sprat, FLOATS, text) == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2,3\n4,,6", "line 2, column 2: the cell is empty"),
        ("1,NA,3\n1,2,3\n4,5,6", "line 1, column 2: 'NA' is not a number"),
        ("1,2,3\n4,5,6\n7,8,#N/A", "line 3, column 3"),
        ("1,2,3\n4,5\n6,7,8", "line 2 has 2 values, but line 1 has 3"),
        ("1,2,3,4,5", "holds 5 values"),
        ("7,1,2,3\n8,1,2,3\n9,1,2,3", "column of times"),
        ("1 2\n3 4\n5 6", "swap the rows and the columns"),
        ("1,5\n" * 6, "one number or two"),
        ("1,234;2;3\n4;5;6", "decimals or thousands"),
        ("1,5;1.234;3\n4;5;6", "'1.234' is not a number in a file with decimal commas"),
        ("1,2,3,cat\n4,5,6,dog", "line 1: 'cat' is not a number"),
        ("x,y,z\n", "no numbers"),
        ('1.5,"1,200.5",3\n4,5,6', "'1,200.5' has a thousands separator"),
        ("#DIV/0!\n" + "1\n" * 6, "line 1, column 1"),
        ("about 1\n" + "1\n" * 5, "line 1, 'about 1', is a header or no number"),
        ("1,2,3\n4,5,6".encode("utf-16"), "UTF-8"),
        ("", "empty"),
        ("float x[] = {1, 2, 3, 4, 5, 7 - 1};", "line 1 has '-'"),
    ],
)
def test_refuses_doubtful_text_with_the_cause(sprat, text, message):
    assert message in refusal(sprat, FLOATS, text)


def test_text_that_needs_an_option_or_a_warning(sprat):
    assert read(sprat, FLOATS, "1,5\n" * 6, "--decimal", "comma") == [1.5] * 6
    assert read(sprat, identity((2,)), "1,5\n" * 2, "--decimal", "point") == [1, 5, 1, 5]
    assert read(sprat, FLOATS, "0,1,2\n7,7,7\n7,7,7", warning="a header") == [7] * 6
    assert read(sprat, FLOATS, "7,7,7\n7,7,7\ndone", warning="after line 2") == [7] * 6
    assert read(sprat, FLOATS, "7,7,7\n7,NaN,7", warning="line 2, column 2 is NaN")[4] is None


@pytest.mark.parametrize(
    "text",
    [
        "Run 3\ntime,z,x,y,note\n12:00:01,3.25,1.5,-2,a b\n12:00:02,-0.125,4,0.5,",
        "25.12.2026;3,25;1,5;-2;ok\n25.12.2026;-0,125;4;0,5;ok",
    ],
)
def test_chosen_columns(sprat, text):
    assert read(sprat, FLOATS, text, "--columns", "3-4,2") == TABLE


def test_columns_by_name_in_any_order(sprat):
    text = 'Run 3\n"z",x,y\n3.25,1.5,-2\n-0.125,4,0.5'
    assert read(sprat, FLOATS, text, "--columns", "x, Y,z") == TABLE
    assert read(sprat, FLOATS, text, warning="in the file's order, z,x,y;")[:3] == [3.25, 1.5, -2]
    assert "no column is named 'w'" in refusal(sprat, FLOATS, text, "--columns", "x,y,w")
    assert "2 columns named 'x'" in refusal(sprat, FLOATS, "x,x,y\n1,2,3", "--columns", "x")


def test_refuses_columns_that_do_not_exist(sprat):
    assert "line 2 has no column 3" in refusal(sprat, FLOATS, "1,2,3\n4,5\n6,7,8", "--columns", 3)
    model = sprat.save(FLOATS)
    assert "list of columns" in error_of(sprat, "run", model, "--columns", "0-2", status=2)


def test_record_takes_the_same_files_and_spares_them(sprat, tmp_path):
    model = save(sprat, f"char m[] = {{{hex_list(bytes(QUANTIZED))}}};", "model.h")
    np.savez(tmp_path / "in.npz", x=[1, 2, 3, 4])
    flags = ["-i", f"in={tmp_path / 'in.npz'}:x", "--values", "real", "-o"]
    output_of(sprat, "record", model, *flags, tmp_path / "out.npz")
    assert np.load(tmp_path / "out.npz")["op0/input_0"].ravel().tolist() == [-8, -6, -4, -2]
    error_of(sprat, "record", model, *flags, tmp_path / "in.npz")
    assert list(np.load(tmp_path / "in.npz")) == ["x"]


def test_c_arrays_as_inputs(sprat):
    assert read(sprat, QUANTIZED, "const int8_t x[4] = {1, -2, 010, 4};") == [1, -2, 8, 4]
    assert read(sprat, QUANTIZED, "unsigned char x[] = {0xff, 0x01, 0x80, 0};") == [-1, 1, -128, 0]
    assert "not uint8" in refusal(sprat, QUANTIZED, "uint8_t x[] = {255, 1, 128, 0};")
    dumped = f"unsigned char x_wav[] = {{{hex_list(wav([5, -6]))}}};"
    assert read(sprat, identity((1, 2), "int16"), dumped) == [5, -6]


@pytest.mark.parametrize(
    "file", [png(PIXELS), bmp(PIXELS), bmp(PIXELS, top_down=True)], ids=["png", "bmp", "top-down"]
)
def test_pixels_span_an_8_bit_input(sprat, file):
    assert_array_equal(read(sprat, identity((1, 2, 4, 3), "uint8"), file), PIXELS.ravel())
    planes = read(sprat, identity((1, 3, 2, 2), "int8", scale=0.1), file, "--resize", "crop")
    assert_array_equal(planes, PIXELS[:, 1:3].transpose(2, 0, 1).ravel().astype(int) - 128)


def test_image_ranges_and_channels(sprat):
    model = identity((1, 2, 4, 3))
    assert "--range" in refusal(sprat, model, png(PIXELS))
    values = read(sprat, model, png(PIXELS), "--range", "-1,1")
    assert_allclose(values, PIXELS.ravel() / 127.5 - 1, atol=1e-6)
    grey = read(sprat, identity((1, 2, 4, 1), "uint8"), png(PIXELS))
    assert_allclose(grey, (PIXELS @ [0.299, 0.587, 0.114]).ravel(), atol=2)
    assert read(sprat, identity((1, 8, 8, 3), "uint8"), grey_jpeg()) == [200] * 192
    assert "does not fit" in refusal(sprat, identity((1, 9), "uint8"), png(PIXELS))
    assert "damaged" in refusal(sprat, identity((2, 4, 3), "uint8"), png(PIXELS)[:50])
    assert "cut short" in refusal(sprat, identity((2, 4, 3), "uint8"), bmp(PIXELS)[:-1])


def test_resizing(sprat):
    model = identity((1, 2, 2, 3), "uint8")
    assert_array_equal(read(sprat, model, png(PIXELS), "--resize", "crop"), PIXELS[:, 1:3].ravel())
    assert "4x2 pixels and the input 2x2" in refusal(sprat, model, png(PIXELS), "--resize", "none")
    wide = PIXELS.astype(float)
    halved = np.stack([[4, 3, 1, 0] @ wide, [0, 1, 3, 4] @ wide], axis=1) / 8
    assert_allclose(read(sprat, model, png(PIXELS), warning="stretched"), halved.ravel(), atol=1)


def test_sound_is_cut_into_frames(sprat):
    model = identity((1, 3), "int16")
    sound = wav([-32768, 2, 3, 4, 32767])
    assert read(sprat, model, sound, "--hop", 2) == [-32768, 2, 3, 3, 4, 32767]
    assert read(sprat, model, sound, warning="last 2 samples") == [-32768, 2, 3]
    assert read(sprat, model, wav([7]), warning="padded") == [7, 0, 0]
    assert "at least 1" in refusal(sprat, model, sound, "--hop", 0)


def test_sound_ranges_channels_and_rates(sprat):
    model = identity((1, 2))
    stereo = wav([[16384, 0], [-8192, -8192]])
    assert read(sprat, model, stereo, warning="averaged") == [0.25, -0.25]
    assert read(sprat, identity((1, 2, 2), "int8", scale=1 / 128), stereo) == [64, 0, -32, -32]
    fast = wav([16384, 0], rate=44100)
    assert read(sprat, model, fast, warning="44100 Hz") == [0.5, 0]
    assert read(sprat, model, fast, "--sample-rate", "44.1kHz", "--range", "-8,8") == [4, 0]
    assert "resample" in refusal(sprat, model, fast, "--sample-rate", 16000)
    for takes_features in (FLOATS, QUANTIZED):
        assert "spectrogram" in refusal(sprat, takes_features, wav([0] * 12))
    assert "WAV file cannot be read" in refusal(sprat, model, fast[:20])


def test_random_inputs_follow_the_seed(sprat):
    def values(model, *flags):
        return json_of(sprat, "run", model, "--random", *flags)["outputs"][0]["values"]

    assert values(FLOATS) == values(FLOATS, "--seed", 0) != values(FLOATS, "--seed", 1)
    zeros = save(sprat, "0 " * 6)
    assert values(subtraction(), "-i", f"b={zeros}") == values(FLOATS)
    assert "--random" in error_of(sprat, "run", sprat.save(FLOATS))
