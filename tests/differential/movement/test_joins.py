"""Operators that join tensors, or take them apart."""

import numpy as np

from differential import litert, pick, random_array, random_quantization
from differential.movement import any_shape, chance, for_types


def resized(shape, axis, size):
    shape = list(shape)
    shape[axis] = int(size)
    return shape


def random_axis(m, rank):
    return m.either_sign(m.rng.integers(rank), rank)


@for_types(models=3)
def test_concatenation(m, rng):
    m.micro_types("float32 int8 int16 int32 int64 bool")
    shape = any_shape(rng)
    axis = random_axis(m, len(shape))
    sizes = [pick(rng, [0, 1, 1, 2, 3, 4, 5, 16]) for _ in range(pick(rng, [0, 1, 1, 2, 4]))]
    parts = [m.data(shape)]
    parts += [m.data(resized(shape, axis, n), n == 0 or chance(rng, 0.2)) for n in sizes]
    m.micro_needs(all(sizes))
    parts = [parts[i] for i in rng.permutation(len(parts))] + parts[: rng.integers(2)]
    m.finish("CONCATENATION", parts, np.concatenate([p.data for p in parts], axis), axis=axis)


@for_types(["int8"])
def test_concatenation_of_many(m, rng):
    m.micro_needs(False)
    parts = [m.data((2, rng.integers(1, 4))) for _ in range(rng.integers(19, 70))]
    m.finish("CONCATENATION", parts, np.concatenate([p.data for p in parts], 1), axis=1)


@for_types(["uint8", "int8"], models=4)
def test_concatenation_rescales(m, rng):
    shape = any_shape(rng, 1, 4)
    axis = random_axis(m, len(shape))
    parts = [m.data(shape)]
    for size in rng.integers(1, 5, 2):
        values = random_array(rng, resized(shape, axis, size), m.dtype)
        parts.insert(rng.integers(2), m.input(values, **random_quantization(rng, m.dtype)))
    joined = np.concatenate([p.data for p in parts], axis)
    m.finish("CONCATENATION", parts, joined, axis=axis)
    m.oracle = litert if m.dtype == "uint8" else None
    # Neither oracle rescales int8, so this states LiteRT's rule for uint8.
    rescaled = []
    for part in parts:
        q = part.raw.quantization
        ratio = np.float32(q.scale[0]) * (1 / np.float32(m.quantization["scale"]))
        real = (part.data * ratio - np.float32(q.zeroPoint[0]) * ratio).astype("d")
        rescaled.append(np.trunc(real + np.copysign(0.5, real)) + m.zero)
    limits = np.iinfo(m.dtype)
    m.expect(np.concatenate(rescaled, axis).clip(limits.min, limits.max).astype(m.dtype))


@for_types()
def test_pack(m, rng):
    m.micro_types("float32 int8 int16 int32 int64")
    shape = any_shape(rng, 0, 5)
    axis = random_axis(m, len(shape) + 1)
    parts = [m.data(shape, i > 0 and chance(rng, 0.2)) for i in range(rng.integers(1, 5))]
    result = np.stack([p.data for p in parts], axis)
    m.finish("PACK", parts, result, values_count=len(parts), axis=axis)


@for_types()
def test_unpack(m, rng):
    m.micro_types("float32 int8 int16 int32")
    x = m.data(any_shape(rng))
    axis = random_axis(m, len(x.shape))
    m.finish("UNPACK", [x], list(np.moveaxis(x.data, axis, 0)), num=x.shape[axis], axis=axis)


@for_types()
def test_split(m, rng):
    m.micro_types("float32 int8 int16 int32")
    shape, count = any_shape(rng), int(rng.integers(1, 5))
    axis = random_axis(m, len(shape))
    x = m.data(resized(shape, axis, shape[axis] * count))
    m.finish("SPLIT", [m.indices(axis), x], np.split(x.data, count, axis), num_splits=count)


@for_types()
def test_split_v(m, rng):
    m.micro_types("float32 int8 int16 int32")
    shape = any_shape(rng)
    axis = random_axis(m, len(shape))
    sizes = rng.permutation([1, *rng.integers(0, 9, rng.integers(4))]).tolist()
    x = m.data(resized(shape, axis, sum(sizes)))
    results = np.split(x.data, np.cumsum(sizes)[:-1], axis)
    if chance(rng, 0.5):
        sizes[rng.integers(len(sizes))] = -1
    m.finish("SPLIT_V", [x, m.indices(sizes), m.indices(axis)], results, num_splits=len(sizes))
