"""Operators that report or change a shape, or make a tensor from a few numbers."""

import numpy as np

from differential import litert, pick, random_array
from differential.movement import any_shape, chance, for_types


@for_types()
def test_reshape(m, rng):
    x = m.data(any_shape(rng, 0))
    shape = [*rng.permutation(x.shape).tolist(), *[1] * rng.integers(0, 2)][:6]
    result = x.data.reshape(shape)
    if shape and chance(rng, 0.5):
        shape[rng.integers(len(shape))] = -1
    if shape and chance(rng, 0.3):
        m.finish("RESHAPE", [x], result, new_shape=shape)
    else:
        dynamic = bool(shape) and chance(rng, 0.3)
        m.finish("RESHAPE", [x, m.indices(shape, dynamic=dynamic)], result)


@for_types()
def test_squeeze(m, rng):
    x = m.data([pick(rng, [1, size]) for size in any_shape(rng)])
    axes = [axis for axis, size in enumerate(x.shape) if size == 1 and chance(rng, 0.5)]
    result = np.squeeze(x.data, tuple(axes) or None)
    m.finish("SQUEEZE", [x], result, squeeze_dims=[m.either_sign(a, len(x.shape)) for a in axes])


@for_types()
def test_expand_dims(m, rng):
    m.micro_types("float32 int8 int16")
    x = m.data(any_shape(rng, 0, 5))
    axis = m.either_sign(rng.integers(len(x.shape) + 1), len(x.shape) + 1)
    m.finish("EXPAND_DIMS", [x, m.indices(axis)], np.expand_dims(x.data, axis))


@for_types()
def test_shape(m, rng):
    x = m.data(any_shape(rng, 0))
    out_type = pick(rng, ["int32", "int32", "int64"])
    m.micro_needs(out_type == "int32")
    m.finish("SHAPE", [x], np.array(x.shape, out_type), out_type=out_type)


@for_types()
def test_rank(m, rng):
    m.micro_needs(False)
    x = m.data(any_shape(rng, 0))
    m.finish("RANK", [x], np.int32(len(x.shape)))


@for_types()
def test_fill(m, rng):
    m.micro_types("float32 int8 int32")
    shape, value = any_shape(rng), m.data(())
    dynamic = chance(rng, 0.3)
    m.micro_needs(not dynamic)
    m.finish("FILL", [m.indices(shape, dynamic=dynamic), value], np.full(shape, value.data))


@for_types()
def test_zeros_like(m, rng):
    m.micro_types("float32 int8 int32 int64")
    x = m.data(any_shape(rng, 0))
    m.finish("ZEROS_LIKE", [x], np.zeros_like(x.data))


@for_types()
def test_one_hot(m, rng):
    m.micro_needs(False)
    depth = int(rng.integers(1, 7))
    indices = m.input(rng.integers(-1, depth + 1, any_shape(rng, 0, 3)), pick(rng, ["i4", "i8"]))
    axis = int(rng.integers(-1, len(indices.shape) + 1))
    on, off = (m.data((), constant=chance(rng, 0.5)) for _ in range(2))
    hot = np.moveaxis(indices.data[..., None] == np.arange(depth), -1, axis)
    inputs = [indices, m.indices(depth, dynamic=chance(rng, 0.3)), on, off]
    m.finish("ONE_HOT", inputs, np.where(hot, on.data, off.data), axis=axis)


@for_types(["int32", "int64", "float32"], models=4)
def test_range(m, rng):
    start = random_array(rng, (), m.dtype, -50, 50)
    sign = pick(rng, [-1, 1])
    delta = sign * random_array(rng, (), m.dtype, 1, 5)
    limit = start + sign * random_array(rng, (), m.dtype, 1, 200)
    add = pick(rng, [m.constant, m.input])
    inputs = [add(value, m.dtype) for value in (start, limit, delta)]
    m.op("RANGE", inputs, [m.output(np.arange(start, limit, delta).shape, m.dtype)])
    m.oracle = litert


@for_types(["int32", "int64"], models=4)
def test_broadcast_args(m, rng):
    full = any_shape(rng, 1, 5)
    shapes = [[pick(rng, [1, n]) for n in full[rng.integers(len(full)) :]] for _ in range(2)]
    inputs = [m.input(shapes[0], m.dtype), pick(rng, [m.input, m.constant])(shapes[1], m.dtype)]
    m.finish("BROADCAST_ARGS", inputs, np.array(np.broadcast_shapes(*shapes), m.dtype))
