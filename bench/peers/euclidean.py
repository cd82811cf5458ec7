"""Euclidean distances in edt, OpenCV and scikit-image."""

from functools import partial
from importlib import import_module

import cv2
import numpy as np
from skimage import segmentation

from peer import Array, Request, serve

# A type checker would take the Go package of that name for this one.
peer_transform = import_module("edt").edt


def transform(request: Request) -> Array:
    mask = request.grid("mask")
    calls = [
        partial(cv2.distanceTransform, mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
        partial(peer_transform, mask.view(bool), parallel=request.threads),
    ]
    return np.asarray(request.time_quickest(calls))


def expand(request: Request) -> Array:
    labels, distance = request.grid("labels"), request.number("distance")
    grow = partial(segmentation.expand_labels, labels, distance)
    return np.asarray(request.time(grow))


if __name__ == "__main__":
    serve(transform, expand)
