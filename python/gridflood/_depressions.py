"""Filling the depressions of terrain."""

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cells, like, numbers
from ._holes import between
from ._library import call


def fill_depressions(
    heights: ArrayLike, connectivity: int = 1, *, workers: int | None = None
) -> Array:
    """Raise each cell to the level at which water would leave it.

    This is `skimage.morphology.reconstruction` by erosion, from the border.

    Parameters
    ----------
    heights
        The terrain. Water leaves from the cells on the border, and from those beside
        one that is NaN or masked.
    connectivity
        Water passes the sides of cells with 1, and their corners too with 2.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    A new array of the same type.

    Examples
    --------
    >>> gridflood.fill_depressions([[9, 9, 9, 9], [9, 1, 3, 5], [9, 9, 9, 9]])
    array([[9, 9, 9, 9],
           [9, 5, 5, 5],
           [9, 9, 9, 9]])
    """
    heights = numbers("heights", heights)
    if heights.ndim == 1 and heights.size and connectivity == 1:
        # A profile drains by its ends alone, as a row between two walls does.
        values = np.asarray(heights)
        wall = np.full_like(values, np.fmax.reduce(values))
        return like(
            heights, fill_depressions(between(wall, heights), workers=workers)[1]
        )
    filled = cells("heights", heights, fresh=True)
    call("fill_depressions", heights=filled, connectivity=connectivity, workers=workers)
    return like(heights, filled)
