"""Filling holes."""

from numpy.typing import ArrayLike

from ._arrays import Array, cells, like, numbers
from ._library import call


def fill_holes(
    a: ArrayLike,
    connectivity: int = 1,
    *,
    max_area: int | None = None,
    workers: int | None = None,
) -> Array:
    """Fill the zeros that are cut off from the border.

    On bools this is `scipy.ndimage.binary_fill_holes`.

    Parameters
    ----------
    a
        Bools, in which masked cells enclose as True ones do. Or numbers that are 0
        and one other value, which the holes then take.
    connectivity
        That of the holes: with 2 they leak through diagonal gaps.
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
    """
    a = numbers("a", a)
    filled = cells("a", a, fresh=True)
    call(
        "fill_holes",
        a=filled,
        connectivity=connectivity,
        max_area=max_area,
        workers=workers,
    )
    return like(a, filled)
