"""Writes the files that users hold, with the standard library alone."""

import io
import struct
import wave
import zipfile
import zlib

import numpy as np

from differential import Model


def identity(shape, dtype="float32", **quantization):
    """Its output shows the tensor that Sprat made of an input file."""
    m = Model()
    x = m.input(np.zeros(shape, dtype), name="in", **quantization)
    m.op("RESHAPE", [x, m.constant(list(shape))], [m.output(shape, dtype, **quantization)])
    return m


def with_zip(model, members):
    """As TensorFlow Lite's metadata tools append it."""
    file = io.BytesIO(bytes(model))
    with zipfile.ZipFile(file, "a") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def hex_list(data):
    return ", ".join(f"0x{byte:02x}" for byte in data)


def png(pixels):
    """From (height, width, channels) of uint8."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    height, width, channels = pixels.shape
    header = struct.pack(">IIBB3x", width, height, 8, {1: 0, 3: 2, 4: 6}[channels])
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


def bmp(pixels, top_down=False):
    """From RGB pixels, with a width that is a multiple of 4."""
    height, width, _ = pixels.shape
    rows = pixels[:: 1 if top_down else -1, :, ::-1].tobytes()
    info = struct.pack("<IiiHH24x", 40, width, -height if top_down else height, 1, 24)
    return b"BM" + struct.pack("<I4xI", 54 + len(rows), 54) + info + rows


def grey_jpeg():
    """8x8 pixels of 200: one block, whose only coefficient is 72."""

    def segment(marker, body):
        return bytes([0xFF, marker]) + struct.pack(">H", len(body) + 2) + body

    one_code = bytes([1] + [0] * 15)
    return (
        b"\xff\xd8"
        + segment(0xDB, b"\0" + bytes([8] * 64))
        + segment(0xC0, bytes([8, 0, 8, 0, 8, 1, 1, 0x11, 0]))
        + segment(0xC4, b"\x00" + one_code + b"\x07" + b"\x10" + one_code + b"\x00")
        + segment(0xDA, bytes([1, 1, 0, 0, 63, 0]))
        + b"\x48\x7f\xff\xd9"
    )


def wav(samples, rate=16000):
    """From int16 of (length,) or (length, channels)."""
    samples = np.asarray(samples, "<i2")
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((samples.size // len(samples), 2, rate, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return file.getvalue()
