"""TFLM_DECODE against the oracle, and COMPRESSION_METADATA against NumPy."""

import flatbuffers
import numpy as np
import pytest

from differential import Model, differential, pick, random_array

LOOKUP, HUFFMAN, PRUNED = range(3)
TYPES = ["int8", "int16", "int32", "int64", "float32", "bool"]


def pack_bits(text):
    padded = text.ljust(-(-len(text) // 32) * 32 + 32, "0")
    return np.packbits([int(bit) for bit in padded])


def pack_indices(indices, bits):
    return pack_bits("".join(format(index, f"0{bits}b") for index in indices.ravel()))


def random_layout(rng, dtype):
    """A shape, its quantization, and the channel of each element."""
    shape = (int(rng.integers(2, 7)), int(rng.integers(1, 20)), int(rng.integers(2, 6)))
    axis = pick(rng, [None, 0, 2]) if dtype.startswith("int") else None
    if axis is None:
        return shape, {}, np.zeros(shape, int)
    return shape, {"scale": np.ones(shape[axis]), "axis": axis}, np.indices(shape)[axis]


def decode_model(bits, header, table, shape, dtype, quantization):
    m = Model()
    m.mark_output(m.input([1.0]))
    method, widths, entries = header
    ancillary = bytes([method, 1, 0, 0, 1, widths, entries]).ljust(16, b"\0") + table.tobytes()
    inputs = [m.constant(bits), m.constant(np.frombuffer(ancillary, np.uint8))]
    m.custom("TFLM_DECODE", inputs, [m.output(shape, dtype, **quantization)])
    return m


def random_lookup(rng, dtype):
    shape, quantization, channels = random_layout(rng, dtype)
    bits = int(rng.integers(1, 8))
    entries = int(rng.integers(1, 2**bits + 1))
    table = random_array(rng, (channels.max() + 1, entries), dtype)
    indices = rng.integers(entries, size=shape)
    return pack_indices(indices, bits), bits, table, quantization, table[channels, indices]


@pytest.mark.parametrize("dtype", TYPES)
@differential
def test_lookup(rng, dtype):
    packed, bits, table, quantization, values = random_lookup(rng, dtype)
    header = (LOOKUP, bits, table.shape[1])
    return decode_model(packed, header, table, values.shape, dtype, quantization)


@pytest.mark.parametrize("dtype", TYPES)
@differential
def test_pruned(rng, dtype):
    shape, quantization, channels = random_layout(rng, dtype)
    if dtype == "int8" and quantization:
        quantization["zero_point"] = rng.integers(-9, 9, channels.max() + 1)
    kept = rng.integers(2, size=shape)
    table = random_array(rng, (kept.sum() + 1,), dtype)
    return decode_model(pack_indices(kept, 1), (PRUNED, 0, 0), table, shape, dtype, quantization)


def huffman_tables(symbols, width, value_bits):
    """Tables of `width` bits for a dict of code to symbol."""
    entries = []

    def add_table(prefix):
        start = len(entries)
        entries.extend([0] * 2**width)
        for index in range(2**width):
            path = prefix + format(index, f"0{width}b")
            code = next((code for code in symbols if path.startswith(code)), None)
            if code is None:
                count, value = width - 1, add_table(path) - (start + index)
            else:
                count, value = 16 + len(code) - len(prefix), symbols[code]
            entries[start + index] = count << value_bits | value
        return start

    add_table("")
    return entries


@pytest.mark.parametrize(
    ("dtype", "entry"), [("int8", "uint16"), ("int8", "uint32"), ("int16", "uint32")]
)
@differential
def test_huffman(rng, dtype, entry):
    codes = ["0", "1"]
    for _ in range(rng.integers(20)):
        split = codes.pop(rng.integers(len(codes)))
        codes += [split + "0", split + "1"]
    symbols = {code: int(rng.integers(2 ** (8 * np.dtype(dtype).itemsize))) for code in codes}
    width = int(rng.integers(1, 5))
    table = np.array(huffman_tables(symbols, width, 8 * np.dtype(entry).itemsize - 5), entry)
    count = int(rng.integers(1, 200))
    bits = pack_bits("".join(rng.choice(codes, count)))
    header = (HUFFMAN, (width - 1) << 4 | (entry == "uint32"), 0)
    return decode_model(bits, header, table, (count,), dtype, {})


def compression_metadata(tensor, value_buffer, bits):
    builder = flatbuffers.Builder()

    def list_of(table):
        builder.StartVector(4, 1, 4)
        builder.PrependUOffsetTRelative(table)
        return builder.EndVector()

    builder.StartObject(3)
    builder.PrependInt32Slot(0, tensor, 0)
    builder.PrependUint32Slot(1, value_buffer, 0)
    builder.PrependUint8Slot(2, bits, 0)
    table = builder.EndObject()
    for field in (0, 1):  # The subgraph's list of tensors, then the root's list of subgraphs.
        tables = list_of(table)
        builder.StartObject(2)
        builder.PrependUOffsetTRelativeSlot(field, tables, 0)
        table = builder.EndObject()
    builder.Finish(table)
    return builder.Output()


def compressed_model(packed, bits, table, quantization, values):
    """Reverses a compressed constant, twice over, so that two operators decode it."""
    m = Model()
    m.mark_output(m.input([1.0]))
    constant = m.tensor(values.shape, values.dtype, **quantization)
    constant.raw.buffer = m.buffer(packed)
    metadata = compression_metadata(constant.index, m.buffer(table.tobytes()), bits)
    m.metadata("COMPRESSION_METADATA", metadata)
    for axis in (0, 1):
        m.op(
            "REVERSE_V2",
            [constant, m.constant([axis])],
            [m.output(values.shape, values.dtype, **quantization)],
        )
    return m.expect(np.ones(1, np.float32), values[::-1], values[:, ::-1])


@pytest.mark.parametrize("dtype", TYPES)
@differential
def test_metadata(rng, dtype):
    return compressed_model(*random_lookup(rng, dtype))


def test_bad_compressed_data_is_refused(sprat):
    table = np.arange(3, dtype=np.int8)
    indices = np.full((10, 10), 3)
    values = indices.astype(np.int8)
    packed = pack_indices(indices, 2)
    assert "out of range" in sprat.refusal(compressed_model(packed, 2, table, {}, values))
    assert "too short" in sprat.refusal(compressed_model(packed[:9], 2, table, {}, values))
    assert "not 1 to 7" in sprat.refusal(compressed_model(packed, 8, table, {}, values))
    endless = np.zeros(2, np.uint16)
    huffman = decode_model(np.zeros(4, np.uint8), (HUFFMAN, 0, 0), endless, (99,), "int8", {})
    assert "out of range" in sprat.refusal(huffman)


@pytest.mark.parametrize("flags", [[], ["--interpreter"]])
def test_weights_decode_into_a_region_of_their_own(sprat, flags):
    table, indices = np.arange(4, dtype=np.int8), np.arange(4000).reshape(40, 100) % 4
    m = compressed_model(pack_indices(indices, 2), 2, table, {}, table[indices])
    flags = ["--target", "cortex-m4", "--decode-region", "8k", *flags]
    np.testing.assert_array_equal(sprat.run(m, *flags)[2], m.expected[2])
    assert sprat.command("compile", sprat.save(m), "-o", sprat.folder / "c", *flags).returncode == 0
    assert "MODEL_REGION_0_BYTES 4000" in (sprat.folder / "c/model.h").read_text()
