"""Euclidean distances in edt, OpenCV and scikit-image."""

from functools import partial

import cv2
import edt  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
from skimage import segmentation

from peer import Array, Request, serve


def transform(request: Request) -> Array:
    mask = request.grid("mask")
    calls = [
        partial(cv2.distanceTransform, mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
        partial(edt.edt, mask.view(bool), parallel=request.threads),
    ]
    return np.asarray(request.time_quickest(calls))


def expand(request: Request) -> Array:
    labels, distance = request.grid("labels"), request.number("distance")
    grow = partial(segmentation.expand_labels, labels, distance)
    return np.asarray(request.time(grow))


if __name__ == "__main__":
    serve(transform, expand)
