"""NumPy arrays on their way to and from the extension module."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Array: TypeAlias = NDArray[Any]
RawArray: TypeAlias = tuple[str, Sequence[int], bytes]

NUMPY_TYPES = frozenset(
    ["bool", "float16", "float32", "float64", "complex64", "complex128"]
    + [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
)


def dtype_of(type_name: str) -> np.dtype[Any]:
    if type_name not in NUMPY_TYPES:
        raise _core.Error(f"NumPy has no type for a tensor of {type_name}")
    return np.dtype(type_name)


def to_raw(array: Array) -> RawArray:
    native = array.astype(array.dtype.newbyteorder("="), copy=False)
    return native.dtype.name, native.shape, native.tobytes()


def from_raw(raw: RawArray) -> Array:
    type_name, shape, data = raw
    return np.frombuffer(data, dtype_of(type_name)).reshape(shape).copy()


def optional_arrays(raws: Sequence[RawArray | None]) -> list[Array | None]:
    return [from_raw(raw) if raw and raw[0] in NUMPY_TYPES else None for raw in raws]


def as_array(value: ArrayLike, dtype: np.dtype[Any], what: str) -> Array:
    """Python's own numbers take `dtype` if they fit it. NumPy's keep theirs."""
    if hasattr(value, "__array__"):
        return np.asarray(value)
    found = np.asarray(value)
    integers = found.dtype.kind in "iu" and dtype.kind in "iu"
    if found.size and not integers and not np.can_cast(found.dtype, dtype, "same_kind"):
        raise ValueError(f"{what} takes {dtype}, not {found.dtype}")
    converted = found.astype(dtype)
    if integers and not np.array_equal(found, converted):
        raise ValueError(f"{what} takes {dtype}, and a value is out of its range")
    return converted


def fit(value: ArrayLike, dtype: np.dtype[Any], shape: tuple[int, ...], what: str) -> Array:
    """Never casts an array, which would hide a missing quantization. Axes of size 1 may differ."""
    array = as_array(value, dtype, what)
    if array.dtype != dtype:
        raise ValueError(f"{what} takes {dtype}, not {array.dtype}")
    if array.shape != shape and [n for n in array.shape if n != 1] != [n for n in shape if n != 1]:
        raise ValueError(f"{what} takes the shape {shape}, not {array.shape}")
    return array.reshape(shape)
