"""Measuring label images in scikit-image and connected-components-3d."""

from functools import partial
from importlib import import_module

import numpy as np
from skimage import measure

from peer import Array, Request, serve

SHAPE = [
    *("label", "axis_major_length", "axis_minor_length", "orientation"),
    *("eccentricity", "area_convex", "solidity", "euler_number", "perimeter_crofton"),
]


def shapes(request: Request) -> Array:
    labels = request.grid("labels")
    table = request.time(partial(measure.regionprops_table, labels, None, SHAPE))
    return np.column_stack([table[name] for name in SHAPE]).astype(np.float64)


def contacts(request: Request) -> Array:
    cc3d, labels = import_module("cc3d"), request.grid("labels")
    # It works in Fortran order, so the transpose saves it a copy.
    found = request.time_quickest(
        [
            lambda: cc3d.contacts(labels, connectivity=4),
            lambda: cc3d.contacts(labels.T, connectivity=4),
        ]
    )
    return np.array(sorted((*pair, sides) for pair, sides in found.items()), np.int64)


if __name__ == "__main__":
    serve(shapes, contacts)
