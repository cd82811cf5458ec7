"""The label image, by the quickest of OpenCV and connected-components-3d."""

from functools import partial

import cc3d
import cv2
import numpy as np

from peer import Array, Request, serve
from regions import algorithms


def label(request: Request) -> Array:
    mask, neighbours = request.grid("mask"), request.integer("neighbours")
    labels = np.ones(mask.shape, np.int32)

    def opencv(algorithm: int) -> Array:
        find = cv2.connectedComponentsWithAlgorithm
        find(mask, neighbours, cv2.CV_32S, algorithm, labels)
        return labels

    bools = mask.view(bool)
    fresh = partial(
        cc3d.connected_components, bools, connectivity=neighbours, out_dtype=np.uint32
    )
    methods = [partial(opencv, a) for a in algorithms(neighbours)]
    return np.ascontiguousarray(request.time_quickest([*methods, fresh]), np.uint32)


if __name__ == "__main__":
    serve(label)
