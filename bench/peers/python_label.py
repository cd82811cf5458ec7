"""Labels by Gridflood's Python package and by its peers, each into a fresh array."""

from functools import partial

import cc3d
import cv2
import gridflood
import numpy as np
from scipy import ndimage  # type: ignore[import-untyped, unused-ignore]

from peer import Array, Request, serve


def ours(request: Request) -> Array:
    mask = request.grid("mask").view(bool)
    labels = request.time(lambda: gridflood.label(mask, workers=1))[0]
    return np.asarray(labels, np.uint32)


def scipy(request: Request) -> Array:
    mask = request.grid("mask").view(bool)
    return np.asarray(request.time(lambda: ndimage.label(mask))[0], np.uint32)


def cc(request: Request) -> Array:
    mask = request.grid("mask").view(bool)
    find = partial(cc3d.connected_components, mask, connectivity=4, out_dtype=np.uint32)
    return np.ascontiguousarray(request.time(find))


def opencv(request: Request) -> Array:
    mask = request.grid("mask")
    find = partial(cv2.connectedComponentsWithAlgorithm, mask, 4, cv2.CV_32S)
    algorithms = [partial(find, a) for a in (cv2.CCL_SPAGHETTI, cv2.CCL_SAUF)]
    return np.asarray(request.time_quickest(algorithms)[1], np.uint32)


if __name__ == "__main__":
    serve(ours, scipy, cc, opencv)
