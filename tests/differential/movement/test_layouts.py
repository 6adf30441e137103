"""Operators that reorder, repeat, pad or resize."""

import numpy as np

from differential import litert, pick
from differential.movement import any_shape, chance, for_types


@for_types(models=3)
def test_transpose(m, rng):
    m.micro_types("float32 int8 int16")
    x = m.data(any_shape(rng))
    order = rng.permutation(len(x.shape))
    m.micro_needs(len(order) <= 5)
    m.finish("TRANSPOSE", [x, m.indices(order)], x.data.transpose(order))


@for_types()
def test_reverse(m, rng):
    x = m.data(any_shape(rng))
    axes = rng.permutation(len(x.shape))[: rng.integers(1, len(x.shape) + 1)]
    m.micro_needs(np.ptp(axes) + 1 == len(axes))
    signed = [m.either_sign(axis, len(x.shape)) for axis in axes]
    m.finish("REVERSE_V2", [x, m.indices(signed)], np.flip(x.data, signed))


@for_types()
def test_tile(m, rng):
    m.micro_needs(False)
    x = m.data(any_shape(rng))
    multiples = [pick(rng, [1, 1, 2, 3]) * chance(rng, 0.97) for _ in x.shape]
    m.finish(
        "TILE", [x, m.indices(multiples, dynamic=chance(rng, 0.3))], np.tile(x.data, multiples)
    )


@for_types()
def test_broadcast_to(m, rng):
    shape = any_shape(rng)
    x = m.data([pick(rng, [1, size]) for size in shape[rng.integers(len(shape) + 1) :]])
    dynamic = chance(rng, 0.2)
    m.micro_needs(len(shape) <= 5 and not dynamic)
    m.finish("BROADCAST_TO", [x, m.indices(shape, dynamic=dynamic)], np.broadcast_to(x.data, shape))


def pad_operands(m, rng):
    m.micro_types("float32 int8 int16 int32")
    x = m.data(any_shape(rng))
    m.micro_needs(len(x.shape) <= 5)
    return x, m.indices([[pick(rng, [0, 0, 1, 2, 5]) for _ in range(2)] for _ in x.shape])


@for_types(models=3)
def test_pad(m, rng):
    x, paddings = pad_operands(m, rng)
    m.finish("PAD", [x, paddings], np.pad(x.data, paddings.data, constant_values=m.zero))


@for_types()
def test_pad_v2(m, rng):
    x, paddings = pad_operands(m, rng)
    value = m.data(pick(rng, [(), (1,)]), constant=chance(rng, 0.5))
    result = np.pad(x.data, paddings.data, constant_values=value.data)
    m.finish("PADV2", [x, paddings, value], result)


@for_types()
def test_mirror_pad(m, rng):
    m.micro_types("float32 int8")
    x = m.data(any_shape(rng))
    m.micro_needs(len(x.shape) <= 5)
    mode = pick(rng, ["reflect", "symmetric"])
    paddings = [rng.integers(0, size + (mode == "symmetric"), 2) for size in x.shape]
    result = np.pad(x.data, paddings, mode)
    m.finish("MIRROR_PAD", [x, m.indices(paddings)], result, mode=mode.upper())


def blocked_images(m, rng):
    m.micro_types("float32 int8")
    return rng.integers(1, [3, 5, 5, 10, 4]).tolist()


@for_types()
def test_depth_to_space(m, rng):
    n, h, w, c, block = blocked_images(m, rng)
    x = m.data((n, h, w, block * block * c))
    result = x.data.reshape(n, h, w, block, -1).swapaxes(2, 3).reshape(n, h * block, w * block, c)
    m.finish("DEPTH_TO_SPACE", [x], result, block_size=block)


@for_types()
def test_space_to_depth(m, rng):
    n, h, w, c, block = blocked_images(m, rng)
    x = m.data((n, h * block, w * block, c))
    result = x.data.reshape(n, h, block, w, -1).swapaxes(2, 3).reshape(n, h, w, -1)
    m.finish("SPACE_TO_DEPTH", [x], result, block_size=block)


def random_blocking(m, rng):
    """Whole images, their blocks and margins, and the small images that they are dealt into."""
    m.micro_types("float32 int8")
    shape = any_shape(rng, 3, 4)
    blocks = rng.integers(1, 4, len(shape) - 2)
    margins = rng.integers(0, 3, (len(blocks), 2)) * chance(rng, 0.7)
    for axis, block in enumerate(blocks):
        shape[axis + 1] += -(shape[axis + 1] + margins[axis].sum()) % block
    whole = rng.integers(0, 100, shape).astype(m.dtype)
    padded = np.pad(whole, [(0, 0), *margins, (0, 0)], constant_values=m.zero)
    keys = (
        [slice(a, None, b) for a, b in zip(at, blocks, strict=True)] for at in np.ndindex(*blocks)
    )
    small = np.concatenate([padded[:, *key] for key in keys])
    return whole, m.indices(blocks), m.indices(margins), small


@for_types(models=3)
def test_space_to_batch(m, rng):
    whole, blocks, margins, small = random_blocking(m, rng)
    # TFLite Micro pads with a value that it never initializes.
    m.micro_needs(not margins.data.any())
    m.finish("SPACE_TO_BATCH_ND", [m.input(whole, **m.quantization), blocks, margins], small)


@for_types()
def test_batch_to_space(m, rng):
    whole, blocks, margins, small = random_blocking(m, rng)
    m.finish("BATCH_TO_SPACE_ND", [m.input(small, **m.quantization), blocks, margins], whole)


def add_resize(m, rng, name, modes, micro_types):
    x = m.data(rng.integers(1, [3, 12, 12, 10]))
    size = pick(rng, [rng.integers(1, 24, 2), np.multiply(x.shape[1:3], rng.integers(1, 4, 2))])
    dynamic = chance(rng, 0.2)
    inputs = [x, m.indices(size, ["int32"], dynamic=dynamic)]
    output = m.output((x.shape[0], *size, x.shape[3]), m.dtype, **m.quantization)
    corners, centers = pick(rng, modes)
    m.op(name, inputs, [output], align_corners=corners, half_pixel_centers=centers)
    if dynamic or m.dtype not in micro_types:
        m.oracle = litert


@for_types(["float32", "int8", "uint8", "int16"], models=4)
def test_resize_nearest_neighbor(m, rng):
    modes = [(False, False), (False, True), (True, False), (True, True)]
    add_resize(m, rng, "RESIZE_NEAREST_NEIGHBOR", modes, ["float32", "int8", "int16"])


@for_types(["float32", "int8", "uint8", "int16"], models=4)
def test_resize_bilinear(m, rng):
    modes = [(False, False), (False, True), (True, False)]
    add_resize(m, rng, "RESIZE_BILINEAR", modes, ["float32", "int8"])
