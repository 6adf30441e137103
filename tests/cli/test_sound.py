"""Recordings as inputs."""

import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose

from cli.sample_files import identity, read, refusal, wav, with_parameters
from differential import Model

RATE = ["--sample-rate", "16kHz"]


def test_sound_is_cut_into_frames(sprat):
    model = identity((1, 3), "int16")
    sound = wav([-32768, 2, 3, 4, 32767])
    assert read(sprat, model, sound, "--hop", 2) == [-32768, 2, 3, 3, 4, 32767]
    assert read(sprat, model, sound, warning="last 2 samples") == [-32768, 2, 3]
    assert read(sprat, model, wav([7]), warning="padded") == [7, 0, 0]
    assert "at least 1" in refusal(sprat, model, sound, "--hop", 0)


def test_ranges_and_channels(sprat):
    model = identity((1, 2))
    stereo = wav([[16384, 0], [-8192, -8192]])
    assert read(sprat, model, stereo, *RATE, warning="averaged") == [0.25, -0.25]
    quantized = identity((1, 2, 2), "int8", scale=1 / 128)
    assert read(sprat, quantized, stereo, *RATE) == [64, 0, -32, -32]
    assert read(sprat, model, wav([16384, 0]), *RATE, "--range", "-8,8") == [4, 0]
    for takes_features in (identity((1, 2, 3)), identity((1, 4), "int8", scale=0.5)):
        assert "spectrogram" in refusal(sprat, takes_features, wav([0] * 12), *RATE)
    assert "WAV file cannot be read" in refusal(sprat, model, stereo[:20], *RATE)


@pytest.mark.parametrize(
    "model", [identity((1, 2)), identity((1, 2), "int16", scale=2**-15)], ids=["float", "quantized"]
)
def test_an_input_that_may_take_features_gets_no_samples(sprat, model):
    assert "--sample-rate" in refusal(sprat, model, wav([16384, 0]))
    declared = with_parameters(sprat, model, "sample_rate=16000")
    assert read(sprat, declared, wav([16384, 0])) in ([0.5, 0], [16384, 0])


def test_an_input_that_a_fourier_transform_reads_takes_samples(sprat):
    m = Model()
    x = m.input(np.zeros(4, np.float32))
    frame = m.op("RESHAPE", [x, m.constant([1, 4])], [m.tensor((1, 4), "float32")])
    m.custom("SignalRfft", [frame], [m.output((1, 6), "float32")], {"fft_length": 4, "T": 0})
    assert_allclose(read(sprat, m, wav([16384] * 4)), [2, 0, 0, 0, 0, 0], atol=1e-6)


@pytest.mark.parametrize("rate", [8000, 44100, 48000])
def test_another_rate_is_resampled_if_the_models_is_known(sprat, rate):
    def tone(hertz, at):
        return 10000 * np.sin(2 * np.pi * hertz * np.arange(at // 10) / at)

    # What 16 kHz cannot carry must be filtered out, and not folded back.
    file = wav(np.round(tone(440, rate) + (tone(11000, rate) if rate > 22000 else 0)), rate)
    model = identity((1, 1600), "int16")
    assert f"sampled at {rate} Hz" in refusal(sprat, model, file)
    values = read(sprat, model, file, *RATE)
    assert_allclose(values[300:-300], tone(440, 16000)[300:-300], atol=3)
    assert read(sprat, with_parameters(sprat, model, "sample_rate=16000"), file) == values


def riff(encoding, bits, data, order="<", before=b"", size=None):
    """One channel at 16 kHz."""
    fields = struct.pack(f"{order}HHIIHH", encoding, 1, 16000, 2000 * bits, bits // 8, bits)
    if encoding == 0xFFFE:
        fields += struct.pack("<HHII12x", 22, bits, 4, 1)
    chunks = b"WAVE" + before + b"fmt " + struct.pack(f"{order}I", len(fields)) + fields
    chunks += b"data" + struct.pack(f"{order}I", len(data) if size is None else size) + data
    mark = b"RIFF" if order == "<" else b"RIFX"
    return mark + struct.pack(f"{order}I", len(chunks) if size is None else size) + chunks


HALVES = struct.pack("<2h", 16384, -8192)


@pytest.mark.parametrize(
    "file",
    [
        pytest.param(riff(1, 8, bytes([192, 96])), id="8 bits"),
        pytest.param(riff(1, 24, bytes([0, 0, 0x40, 0, 0, 0xE0])), id="24 bits"),
        pytest.param(riff(1, 32, struct.pack("<2i", 2**30, -(2**29))), id="32 bits"),
        pytest.param(riff(3, 32, struct.pack("<2f", 0.5, -0.25)), id="float"),
        pytest.param(riff(3, 64, struct.pack("<2d", 0.5, -0.25)), id="double"),
        pytest.param(riff(0xFFFE, 16, HALVES), id="extensible"),
        pytest.param(riff(1, 16, struct.pack(">2h", 16384, -8192), ">"), id="big-endian"),
        pytest.param(riff(1, 16, HALVES, before=b"LIST\3\0\0\0abc\0"), id="odd chunk"),
        pytest.param(riff(1, 16, HALVES) + b"LIST\4\0\0\0abcd", id="trailing chunk"),
        pytest.param(riff(1, 16, HALVES, size=0), id="unfinished"),
        pytest.param(riff(1, 16, HALVES + b"\1", size=2**32 - 1), id="streamed"),
    ],
)
def test_encodings_and_layouts(sprat, file):
    assert read(sprat, identity((1, 2)), file, *RATE) == [0.5, -0.25]


def test_telephone_encodings(sprat):
    model = identity((1, 4), "int16")
    assert read(sprat, model, riff(6, 8, b"\xd5\x55\xaa\x2a")) == [8, -8, 32256, -32256]
    assert read(sprat, model, riff(7, 8, b"\xff\x7e\x80\x00")) == [0, -8, 32124, -32124]
    assert "save it as PCM" in refusal(sprat, model, riff(0x11, 4, bytes(8)))
