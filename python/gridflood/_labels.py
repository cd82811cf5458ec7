"""Label images: which labels touch, and dropping the small ones."""

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cells, like, numbers
from ._chunked import or_chunked
from ._library import call


def label_image(labels: ArrayLike) -> Array:
    """Return `cells` for an argument that must be of integers."""
    a = cells("labels", labels)
    if a.dtype.kind not in "iu" and a.size:
        raise TypeError(
            f"labels must be integers, not {a.dtype}; label() makes them of a mask"
        )
    return a


def as_ids(column: Array) -> Array:
    """Return labels as int64, unless only uint64 holds them."""
    fits = int(column.max(initial=0)) <= np.iinfo(np.int64).max
    return column.astype(np.int64) if fits else column


def contacts(labels: ArrayLike, *, workers: int | None = None) -> dict[str, Array]:
    """Find which labels share cell sides, or in a volume faces, and how many.

    Parameters
    ----------
    labels
        Integers. Each value but 0 is one region, connected or not.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    The columns a, b and sides, with a < b, in order of a and then of b.

    Examples
    --------
    >>> gridflood.contacts([[7, 40, 0], [7, 40, 3]])
    {'a': array([3, 7]), 'b': array([40, 40]), 'sides': array([1, 2])}
    """
    found = call("contacts", labels=label_image(labels), workers=workers)
    a, b = as_ids(found["pairs"])
    return {"a": a, "b": b, "sides": found["sides"]}


@or_chunked
def remove_small(
    a: ArrayLike, min_area: int, connectivity: int = 1, *, workers: int | None = None
) -> Array:
    """Set the regions of fewer than `min_area` cells to 0, and keep the rest.

    This is `skimage.morphology.remove_small_objects(a, max_size=min_area - 1)`.

    Parameters
    ----------
    a
        Integers are a label image: each value but 0 is one region, connected or
        not. In bools and floats, a region is connected cells that are not 0.
        NaN and masked cells stay as they are.
    min_area
        The least number of cells that a region needs to stay.
    connectivity
        1 joins cells through their sides, and 2 through their corners too.
        In a volume, 1, 2 and 3 give 6, 18 and 26 neighbours.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    A new array of the same type.

    Examples
    --------
    >>> gridflood.remove_small([[7, 7, 0, 4, 0], [7, 7, 0, 9, 9]], 2)
    array([[7, 7, 0, 0, 0],
           [7, 7, 0, 9, 9]])
    """
    a = numbers("a", a)
    kept = cells("a", a, fresh=True)
    call(
        "remove_small",
        a=kept,
        min_area=min_area,
        connectivity=connectivity,
        workers=workers,
    )
    return like(a, kept)
