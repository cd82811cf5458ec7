"""From what users pass to arrays that Go can use where they lie."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._library import NATIVE, call

Array = NDArray[Any]

_SURELY_FITS = 1 << 22  # cells


def empty(shape: Sequence[int], dtype: DTypeLike) -> Array:
    """Return `numpy.empty`, or raise MemoryError if it could never be filled."""
    if (size := math.prod(shape)) > _SURELY_FITS:
        call("check_room", bytes=float(size * np.dtype(dtype).itemsize))
    return np.empty(shape, dtype)


def copy(a: Array, dtype: DTypeLike) -> Array:
    """Return a's cells in a new array, row by row."""
    result = empty(a.shape, dtype)
    np.copyto(result, a, casting="unsafe")
    return result


def is_usable(a: Array) -> bool:
    """Say whether Go can take a as it is: aligned, and each row without gaps."""
    flags = a.flags
    if a.dtype not in NATIVE or not flags.aligned:
        return False
    if flags.c_contiguous:
        return True
    return a.ndim == 2 and a.strides[1] == a.itemsize <= a.strides[0] // a.shape[1]


def numbers(name: str, value: ArrayLike) -> Array:
    """Return an argument as an array of bools or real numbers, of any layout."""
    a = np.asanyarray(value)
    if a.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers or bools, not {a.dtype}")
    return a


def cells(name: str, value: ArrayLike, *, fresh: bool = False) -> Array:
    """Return an argument as Go takes it, copied only if it must be or `fresh`.

    The result is a plain array, or a masked one with a mask for every cell.
    """
    a = numbers(name, value)
    if type(a) is not np.ndarray:
        plain = cells(name, np.asarray(a), fresh=fresh)
        if (mask := np.ma.getmask(a)) is np.ma.nomask:
            return plain
        return np.ma.MaskedArray(plain, cells(name, mask, fresh=fresh))
    if is_usable(a) and not fresh:
        return a
    if a.dtype.kind == "f":
        return copy(a, np.float32 if a.itemsize <= 4 else np.float64)
    return copy(a, a.dtype.newbyteorder("="))


def optional_cells(name: str, value: ArrayLike | None) -> Array | None:
    """Return `cells`, or None for None."""
    return None if value is None else cells(name, value)


def destination(name: str, out: object) -> Array:
    """Return out if Go can write integers into it, or else an array to copy to it."""
    if not isinstance(out, np.ndarray) or out.dtype.kind not in "iu":
        raise TypeError(f"{name} must be an array of integers")
    if not out.flags.writeable:
        raise ValueError(f"{name} is read-only")
    if type(out) is np.ndarray and is_usable(out):
        return out
    return empty(out.shape, out.dtype.newbyteorder("="))


def like(original: Array, result: Array) -> Array:
    """Return result in the type of the array that it was made from, mask and all."""
    plain = np.asarray(result).astype(original.dtype, copy=False)
    if isinstance(original, np.ma.MaskedArray):
        mask = np.ma.getmask(original).copy()
        return np.ma.MaskedArray(plain, mask, fill_value=original.fill_value)
    return plain


def locate(name: str, value: ArrayLike | None) -> Array | None:
    """Return a mask or coordinates as Go takes them. Go tells which they are."""
    if value is None:
        return None
    a = cells(name, value)
    return a if a.ndim else a.reshape(1)


def cell_size(spacing: ArrayLike | None, ndim: int) -> Array | None:
    """Return a cell's length along each axis, from one number or one for each."""
    if spacing is None:
        return None
    sides = numbers("spacing", spacing)
    if sides.shape not in ((), (ndim,)) or not (np.isfinite(sides) & (sides > 0)).all():
        raise ValueError(f"spacing must be one length above 0, or {ndim}: {spacing!r}")
    return np.full(ndim, sides, np.float64)
