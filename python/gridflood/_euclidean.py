"""Straight-line distances."""

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cell_size, cells, copy, empty, numbers
from ._library import call


def distance_transform(
    a: ArrayLike, *, spacing: ArrayLike | None = None, workers: int | None = None
) -> Array:
    """Return each cell's exact Euclidean distance from the nearest background.

    This is `scipy.ndimage.distance_transform_edt`, except that an array without
    background is infinite throughout.

    Parameters
    ----------
    a
        A map or a volume. Cells that are 0, NaN or masked are background.
    spacing
        The size of a cell: one number, or one for each axis.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    distances
        From centre to centre, as float64.

    Examples
    --------
    >>> gridflood.distance_transform([[0, 1, 1], [1, 1, 0]], spacing=(3, 4))
    array([[0., 4., 3.],
           [3., 4., 0.]])
    """
    a = cells("a", a)
    size = cell_size(spacing, a.ndim)
    out = empty(a.shape, np.float64)
    call("distance_transform", a=a, out=out, workers=workers, spacing=size)
    return out


def expand_labels(
    labels: ArrayLike,
    distance: float = 1,
    *,
    spacing: ArrayLike | None = None,
    workers: int | None = None,
) -> Array:
    """Grow labels into the background, as `skimage.segmentation.expand_labels` does.

    Parameters
    ----------
    labels
        The label image. Cells that are 0, NaN or masked are background.
    distance
        A cell of background takes the nearest label, if that is no farther than
        this from centre to centre. Of equally near labels the least wins.
    spacing
        The size of a cell: one number, or one for each axis.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    grown
        A new array of the same type. A masked cell that no label reaches is 0.

    Examples
    --------
    >>> gridflood.expand_labels([[7, 0, 0, 0, 4, 0, 0, 0]], 2)
    array([[7, 7, 4, 4, 4, 4, 4, 0]])
    """
    given = numbers("labels", labels)
    labels = cells("labels", given)
    size = cell_size(spacing, labels.ndim)
    out = copy(np.ma.filled(labels, 0), labels.dtype)
    call(
        "expand_labels",
        labels=labels,
        out=out,
        distance=distance,
        workers=workers,
        spacing=size,
    )
    return out.astype(given.dtype, copy=False)
