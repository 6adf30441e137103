"""Models of one element-wise or reducing operator, and NumPy's view of their tensors."""

import math

import numpy as np

from .builder import Model
from .random_data import pick, random_array, random_quantization, random_shape

BYTES = ("int8", "uint8")
QUANTIZED = (*BYTES, "int16")
ACTIVATIONS = {
    "NONE": (-np.inf, np.inf),
    "RELU": (0, np.inf),
    "RELU_N1_TO_1": (-1, 1),
    "RELU6": (0, 6),
}


class Operand:
    """An input's data and quantization keywords."""

    def __init__(self, data, quantization=None, constant=False):
        self.data = np.asarray(data)
        self.quantization = quantization or {}
        self.constant = constant

    @classmethod
    def random(cls, rng, shape, dtype, low=None, high=None):
        return cls(random_array(rng, shape, dtype, low, high), random_quantization(rng, dtype))

    @property
    def scale(self):
        return self.quantization.get("scale", 1)

    @property
    def zero_point(self):
        return self.quantization.get("zero_point", 0)

    @property
    def real(self):
        return (self.data.astype(np.float64) - self.zero_point) * self.scale


def single_op(name, operands, shape, dtype, quantization=None, **options):
    """The model of one operator. An operand that is not an Operand is a constant."""
    model = Model()
    inputs = []
    for operand in operands:
        if isinstance(operand, Operand):
            add = model.constant if operand.constant else model.input
            inputs.append(add(operand.data, **operand.quantization))
        else:
            inputs.append(model.constant(operand))
    model.op(name, inputs, [model.output(shape, dtype, **(quantization or {}))], **options)
    return model


def unary_op(name, x, quantization=None, dtype=None, **options):
    return single_op(name, [x], x.data.shape, dtype or x.data.dtype, quantization, **options)


def broadcast_op(name, operands, dtype, quantization=None, **options):
    shape = np.broadcast_shapes(*(operand.data.shape for operand in operands))
    return single_op(name, operands, shape, dtype, quantization, **options)


def broadcast_shapes(rng, count=2, max_rank=4):
    """Shapes that broadcast together. One time in three they are equal."""
    full = random_shape(rng, 1, max_rank, 6)
    if rng.integers(3) == 0:
        return [full] * count
    return [
        tuple(pick(rng, [size, size, 1]) for size in full)[
            pick(rng, [0, rng.integers(len(full))]) :
        ]
        for _ in range(count)
    ]


def every_value(rng, dtype):
    """All values of an 8-bit type, or the ends, the middle and a sample of a wider one."""
    if dtype == "float32":
        data = random_array(rng, (*random_shape(rng, 0, 3, 4), 30), dtype, -8, 8)
    elif dtype in BYTES:
        data = rng.permutation(256).astype(dtype).reshape(4, 64)
    else:
        limits = np.iinfo(dtype)
        ends = np.array([limits.min, -1, 0, 1, limits.max], dtype)
        data = np.append(ends, random_array(rng, 500, dtype))
    return Operand(data, random_quantization(rng, dtype))


def fitted(real, dtype):
    """Quantization keywords whose range just holds these values, as a converter's would."""
    if dtype not in QUANTIZED:
        return {}
    finite = np.asarray(real)[np.isfinite(real)]
    low, high = finite.min(initial=0), finite.max(initial=0.01)
    if dtype == "int16":
        return {"scale": float(np.float32(max(-low, high) / 32767)), "zero_point": 0}
    scale = float(np.float32((high - low) / 255))
    return {"scale": scale, "zero_point": int(np.iinfo(dtype).min + round(-low / scale))}


def power_of_two(quantization):
    """Rounds the scale up, so that dividing by it is exact. See test_scale_precision.py."""
    return quantization | {"scale": 2.0 ** np.ceil(np.log2(quantization["scale"]))}


def quantize(real, dtype, scale, zero_point):
    limits = np.iinfo(dtype)
    steps = np.sign(real) * np.floor(np.abs(real) / scale + 0.5)
    return np.clip(steps + zero_point, limits.min, limits.max).astype(dtype)


def rescale(values, real):
    """The two roundings of a quantized multiply."""
    fraction, shift = math.frexp(real)
    high = ((values.astype(np.int64) << max(shift, 0)) * round(fraction * 2**31) + 2**30) >> 31
    right = max(-shift, 0)
    return np.sign(high) * ((np.abs(high) + (1 << right >> 1)) >> right)


def cases(types_by_operators):
    """(operator, type) pairs from {"ADD SUB": "int8 int16"}."""
    return [
        (name, dtype)
        for names, types in types_by_operators.items()
        for name in names.split()
        for dtype in types.split()
    ]
