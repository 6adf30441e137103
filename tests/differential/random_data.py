"""Seeded random shapes, values and quantization."""

import numpy as np


def pick(rng, choices):
    """One of `choices`, unchanged: `rng.choice` would convert it to a NumPy type."""
    choices = list(choices)
    return choices[rng.integers(len(choices))]


def random_shape(rng, min_rank=1, max_rank=4, max_size=5):
    rank = rng.integers(min_rank, max_rank + 1)
    return tuple(rng.integers(1, max_size + 1, rank).tolist())


def random_array(rng, shape, dtype, low=None, high=None):
    """Uniform in [low, high]: by default an integer type's whole range, and [-4, 4] for floats."""
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.asarray(rng.integers(0, 2, shape), dtype)
    if dtype.kind == "f":
        low, high = -4 if low is None else low, 4 if high is None else high
        return np.asarray(rng.uniform(low, high, shape), dtype)
    limits = np.iinfo(dtype)
    low, high = limits.min if low is None else low, limits.max if high is None else high
    return np.asarray(rng.integers(low, high, shape, dtype, endpoint=True))


def random_quantization(rng, dtype, symmetric=False):
    """Keywords for a tensor whose values span 1 to 32; none for a type that is not quantized."""
    dtype = np.dtype(dtype)
    if dtype.name not in ("int8", "uint8", "int16"):
        return {}
    scale = float(np.float32(2 ** rng.uniform(0, 5) / 256**dtype.itemsize))
    if symmetric or dtype.name == "int16":
        return {"scale": scale, "zero_point": 128 if dtype.kind == "u" else 0}
    return {"scale": scale, "zero_point": int(random_array(rng, (), dtype))}
