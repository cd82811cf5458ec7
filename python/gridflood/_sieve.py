"""Merging the specks of a classified map."""

from numpy.typing import ArrayLike

from ._arrays import Array, cells, like, numbers
from ._library import call


def sieve(
    a: ArrayLike,
    min_area: int,
    connectivity: int = 1,
    *,
    workers: int | None = None,
) -> Array:
    """Merge small same-value regions into their neighbours, as gdal_sieve does.

    A small region takes the value of its largest neighbour; if that is small too,
    of that one's largest, and so on. One that reaches no large region stays.

    Parameters
    ----------
    a
        The classes, of which 0 is one. Cells that are NaN or masked neither change
        nor give their value.
    min_area
        A region of fewer cells than this is small.
    connectivity
        1 joins cells that share a side, and 2 also those that share a corner.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    A new array of the same type.

    Examples
    --------
    >>> gridflood.sieve([[3, 3, 3, 5], [3, 7, 3, 5]], 2)
    array([[3, 3, 3, 5],
           [3, 3, 3, 5]])
    """
    a = numbers("a", a)
    sieved = cells("a", a, fresh=True)
    call(
        "sieve",
        a=sieved,
        min_area=min_area,
        connectivity=connectivity,
        workers=workers,
    )
    return like(a, sieved)
