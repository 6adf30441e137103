"""Operators that read or write a part of a tensor."""

import numpy as np

from differential import litert, pick, random_array
from differential.movement import any_shape, chance, for_types

MASKS = ["begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"]


def random_index(rng, size):
    """A NumPy index for one axis, which mostly selects something."""
    if chance(rng, 0.2):
        return int(rng.integers(-size, size))
    step = pick(rng, [1, 1, 1, 1, 2, 3, -1, -2])
    while True:
        start, stop = (pick(rng, [None, int(rng.integers(-size - 2, size + 3))]) for _ in range(2))
        if range(size)[start:stop:step] or chance(rng, 0.05):
            return slice(start, stop, step)


def add_strided_slice(m, x, key, dynamic=False):
    """Adds the operator that computes `x[key]`."""
    masks = dict.fromkeys(MASKS, 0)
    begins, ends = (m.rng.integers(-3, 4, len(key)) for _ in range(2))
    steps = [1] * len(key)
    for entry, index in enumerate(key):
        flags = []
        if index is Ellipsis:
            flags = ["ellipsis_mask"]
        elif index is None:
            flags = ["new_axis_mask"]
        elif isinstance(index, int):
            flags, begins[entry] = ["shrink_axis_mask"], index
        else:
            steps[entry] = index.step
            for bound, values, mask in [(index.start, begins, 0), (index.stop, ends, 1)]:
                if bound is None:
                    flags.append(MASKS[mask])
                else:
                    values[entry] = bound
        for flag in flags:
            masks[flag] |= 1 << entry
    bounds = [m.indices(begins, dynamic=dynamic), m.indices(ends, ["int32"], dynamic=dynamic)]
    m.finish("STRIDED_SLICE", [x, *bounds, m.indices(steps, ["int32"])], x.data[*key], **masks)


@for_types(models=4)
def test_strided_slice(m, rng):
    m.micro_types("float32 int8 int16 int32 bool")
    x = m.data(any_shape(rng))
    m.micro_needs(len(x.shape) <= 4)
    add_strided_slice(m, x, [random_index(rng, size) for size in x.shape])


@for_types(["int8", "float32"], models=8)
def test_strided_slice_with_ellipsis_new_axes_or_dynamic_bounds(m, rng):
    m.micro_needs(False)
    x = m.data(any_shape(rng, 1, 5))
    key = [random_index(rng, size) for size in x.shape]
    first, last = sorted(rng.integers(0, len(key) + 1, 2))
    key = pick(rng, [[*key[:first], ..., *key[last:]], key[: max(first, 1)]])
    for _ in range(rng.integers(3)):
        key.insert(rng.integers(len(key) + 1), None)
    add_strided_slice(m, x, key, dynamic=chance(rng, 0.5))


@for_types(["int8"], models=4, oracle=litert)
def test_strided_slice_with_relative_ends(m, rng):
    x = m.data(any_shape(rng, 1, 4))
    begins = [int(rng.integers(size)) for size in x.shape]
    lengths = [int(rng.integers(1, n - b + 1)) for n, b in zip(x.shape, begins, strict=True)]
    result = x.data[*(slice(b, b + n) for b, n in zip(begins, lengths, strict=True))]
    bounds = [m.constant(values) for values in (begins, lengths, [1] * len(begins))]
    m.finish("STRIDED_SLICE", [x, *bounds], result, offset=True)


@for_types(models=3)
def test_slice(m, rng):
    m.micro_types("float32 int8 int16 int32 bool")
    x = m.data(any_shape(rng))
    begins = [int(rng.integers(size)) for size in x.shape]
    sizes = [int(rng.integers(1, n - b + 1)) for n, b in zip(x.shape, begins, strict=True)]
    sizes = [pick(rng, [size, size, -1]) for size in sizes]
    key = [slice(b, None if n < 0 else b + n) for b, n in zip(begins, sizes, strict=True)]
    dtype = [pick(rng, ["int32", "int32", "int64"])]
    bounds = [m.indices(values, dtype, dynamic=chance(rng, 0.2)) for values in (begins, sizes)]
    m.micro_needs(len(x.shape) <= 5 and not m.needs_stored_shape)
    m.finish("SLICE", [x, *bounds], x.data[*key])


@for_types()
def test_dynamic_update_slice(m, rng):
    m.micro_types("float32 int8 int16 int32")
    x = m.data(any_shape(rng))
    update = m.data([pick(rng, [size, rng.integers(1, size + 1)]) for size in x.shape])
    starts = rng.integers(-1, np.array(x.shape) + 1)
    clamped = starts.clip(0, np.subtract(x.shape, update.shape))
    result = x.data.copy()
    result[*(slice(s, s + n) for s, n in zip(clamped, update.shape, strict=True))] = update.data
    m.finish("DYNAMIC_UPDATE_SLICE", [x, update, m.input(starts, pick(rng, ["i4", "i8"]))], result)


def lookup_indices(m, values, types=("int32", "int32", "int32", "int64", "int16")):
    dtype = pick(m.rng, types)
    m.micro_needs(dtype == "int32")
    return pick(m.rng, [m.input, m.input, m.constant])(values, dtype)


@for_types(models=3)
def test_gather(m, rng):
    m.micro_types("float32 int8")
    x = m.data(any_shape(rng, 1, 4))
    axis = int(rng.integers(len(x.shape)))
    batch = pick(rng, [0, int(rng.integers(axis + 1))])
    shape = [*x.shape[:batch], *rng.integers(1, 4, rng.integers(3))]
    indices = lookup_indices(m, rng.integers(0, x.shape[axis], shape))
    parts = [
        np.take(x.data[at], indices.data[at], axis - batch) for at in np.ndindex(*shape[:batch])
    ]
    result = np.reshape(parts, x.shape[:batch] + parts[0].shape)
    batch_dims = batch - len(shape) if batch < len(shape) and chance(rng, 0.3) else batch
    m.finish(
        "GATHER",
        [x, indices],
        result,
        axis=m.either_sign(axis, len(x.shape)),
        batch_dims=batch_dims,
    )


def random_coordinates(rng, shape):
    depth = rng.integers(1, len(shape) + 1)
    return rng.integers(0, shape[:depth], [*rng.integers(1, 5, rng.integers(3)), depth])


@for_types()
def test_gather_nd(m, rng):
    m.micro_types("float32 int8")
    x = m.data(any_shape(rng))
    at = lookup_indices(m, random_coordinates(rng, x.shape))
    m.micro_needs(at.shape[-1] <= 5)
    m.finish("GATHER_ND", [x, at], x.data[*np.moveaxis(at.data, -1, 0)])


@for_types()
def test_scatter_nd(m, rng):
    m.micro_needs(False)
    result = np.zeros(any_shape(rng), m.dtype)
    at = lookup_indices(m, random_coordinates(rng, result.shape))
    updates = m.data(at.shape[:-1] + result.shape[at.shape[-1] :])
    np.add.at(result, tuple(np.moveaxis(at.data, -1, 0)), updates.data)
    m.finish("SCATTER_ND", [at, updates, m.indices(result.shape, dynamic=chance(rng, 0.3))], result)


@for_types()
def test_embedding_lookup(m, rng):
    m.micro_types("float32 int8")
    table = m.data(any_shape(rng, 2), constant=chance(rng, 0.7))
    rows = m.input(rng.integers(0, table.shape[0], rng.integers(1, 9)), "int32")
    m.finish("EMBEDDING_LOOKUP", [rows, table], table.data[rows.data])


@for_types(["int8"], models=8)
def test_embedding_lookup_dequantizes(m, rng):
    dtype, limit = pick(rng, [("int8", 128), ("int8", 128), ("int4", 8)])
    values = random_array(rng, any_shape(rng, 2, 4), "int8", -limit, limit - 1)
    scales = random_array(rng, pick(rng, [1, len(values)]), "float32", 0.01, 1)
    m.micro_needs(dtype == "int8" and len(scales) == 1)
    rows = m.input(rng.integers(0, len(values), rng.integers(1, 9)), "int32")
    result = (values.T * scales).T[rows.data]
    m.finish("EMBEDDING_LOOKUP", [rows, m.constant(values, dtype, scale=scales)], result)
