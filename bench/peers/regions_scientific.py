"""Regions in SciPy and scikit-image."""

from functools import partial

import numpy as np
from scipy import ndimage  # type: ignore[import-untyped, unused-ignore]
from skimage import measure

from peer import Array, Request, serve


def label(request: Request) -> Array:
    mask = request.grid("mask").view(bool)
    labels = np.ones(mask.shape, np.int32)
    request.time(lambda: ndimage.label(mask, output=labels))
    return labels.view(np.uint32)


def by_value(request: Request) -> Array:
    cells, reach = request.grid("map"), request.integer("neighbours") // 4
    labels = request.time(partial(measure.label, cells, connectivity=reach))
    return np.asarray(labels, np.uint32)


if __name__ == "__main__":
    serve(label, by_value)
