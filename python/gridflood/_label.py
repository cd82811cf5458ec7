"""Connected-component labelling."""

import operator
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cells, destination, empty
from ._chunked import or_chunked
from ._library import call

_NO_AXES = ()


@or_chunked
def label(
    a: ArrayLike,
    connectivity: int = 1,
    *,
    by_value: bool = False,
    wrap: int | Iterable[int] = _NO_AXES,
    out: Array | None = None,
    workers: int | None = None,
) -> tuple[Array, int]:
    """Number the connected regions of an array, as `scipy.ndimage.label` does.

    Parameters
    ----------
    a
        A map or a volume. Cells that are 0, NaN or masked are background.
    connectivity
        1 joins cells that share a side, and 2 also those that share a corner.
        In a volume, 1, 2 and 3 give 6, 18 and 26 neighbours.
    by_value
        Join only equal neighbours, as `skimage.measure.label` does.
    wrap
        The axes whose two ends are joined. A volume has none.
    out
        An array of integers, of a's shape, to hold the labels. It may be a.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    labels
        0 for background, and regions from 1 in the order of their first cells.
        It is int32, or int64 if a could have too many regions for that.
    count
        The number of regions.

    Examples
    --------
    >>> labels, count = gridflood.label([[1, 0, 1], [1, 0, 0], [0, 1, 1]])
    >>> labels
    array([[1, 0, 2],
           [1, 0, 0],
           [0, 3, 3]], dtype=int32)
    >>> gridflood.label([[1, 0, 1], [1, 0, 0], [0, 1, 1]], 2, wrap=1)[1]
    1
    """
    a = cells("a", a)
    if out is None:
        most = a.size if by_value else (a.size + 1) // 2
        labels = out = empty(a.shape, np.int32 if most < 2**31 else np.int64)
    else:
        labels = destination("out", out)
    count = call(
        "label",
        a=a,
        out=labels,
        connectivity=connectivity,
        by_value=by_value or None,
        wrap=None if wrap is _NO_AXES else wrap_bits(wrap, a.ndim),
        workers=workers,
    )["count"]
    if labels is not out:
        out[...] = labels
    return out, count


def wrap_bits(wrap: int | Iterable[int], ndim: int) -> int:
    """Return a bit for each axis to wrap, the last axis's being the lowest."""
    bits = 0
    for axis in wrap if hasattr(wrap, "__iter__") else (wrap,):
        if isinstance(axis, (bool, str)):
            raise TypeError(f"wrap must name axes by number, as (0, 1), not {wrap!r}")
        if not -ndim <= operator.index(axis) < ndim:
            raise ValueError(f"wrap names axis {axis}, but the array has {ndim}")
        bits |= 1 << (~axis % ndim)
    return bits
