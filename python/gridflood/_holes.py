"""Filling holes."""

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cells, like, numbers
from ._chunked import or_chunked
from ._library import call


@or_chunked
def fill_holes(
    a: ArrayLike,
    connectivity: int = 1,
    *,
    max_area: int | None = None,
    workers: int | None = None,
) -> Array:
    """Fill the zeros that are cut off from the border.

    On bools this is `scipy.ndimage.binary_fill_holes`. Numbers are filled by value:
    a hole takes the value around it, if its whole outer edge holds one. Other holes,
    and islands, are left. All the labels of an image take one pass.

    Parameters
    ----------
    a
        Bools, in which masked cells enclose as True ones do. Or numbers, in which a
        hole is left if its edge has a cell that is NaN or masked.
    connectivity
        That of the holes: with 2, or 3 in a volume, they leak through diagonal gaps.
    max_area
        Leave the holes of more cells than this.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    A new array of the same type.

    Examples
    --------
    >>> gridflood.fill_holes([[0, 7, 0], [7, 0, 7], [0, 7, 0]])
    array([[0, 7, 0],
           [7, 7, 7],
           [0, 7, 0]])
    >>> gridflood.fill_holes([1, 0, 1, 0, 2, 0, 2])
    array([1, 1, 1, 0, 2, 2, 2])
    """
    a = numbers("a", a)
    if a.ndim == 1 and a.dtype != bool and connectivity == 1:
        # Above and below each gap goes the value to its left.
        values = np.asarray(a)
        left = np.maximum.accumulate(np.where(values != 0, np.arange(a.size), 0))
        rows = between(values[left], a)
        return like(a, fill_holes(rows, max_area=max_area, workers=workers)[1])
    filled = cells("a", a, fresh=True)
    call(
        "fill_holes",
        a=filled,
        connectivity=connectivity,
        max_area=max_area,
        workers=workers,
    )
    return like(a, filled)


def between(wall: Array, row: Array) -> Array:
    """Return a map of three rows, of the middle one's type and with its mask."""
    rows = np.stack([wall, np.asarray(row), wall]).astype(row.dtype, copy=False)
    if not isinstance(row, np.ma.MaskedArray):
        return rows
    mask = np.pad(np.ma.getmaskarray(row)[None], ((1, 1), (0, 0)))
    return np.ma.MaskedArray(rows, mask, fill_value=row.fill_value)
