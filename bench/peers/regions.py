"""Regions and holes in OpenCV and fill-voids."""

from functools import partial

import cv2
import fill_voids  # type: ignore[import-untyped, unused-ignore]
import numpy as np

from peer import Array, Request, serve


def algorithms(neighbours: int) -> list[int]:
    """Return OpenCV's labelling algorithms. With 4 neighbours BBDT is SAUF."""
    both = [cv2.CCL_SPAGHETTI, cv2.CCL_SAUF]
    return both if neighbours == 4 else [*both, cv2.CCL_BBDT]


def label_once(request: Request) -> Array:
    """Label into fresh memory, so that the growth counts the labels."""
    mask = request.grid("mask")
    count = request.time(lambda: cv2.connectedComponents(mask, connectivity=4)[0])
    return np.array([count - 1])


def stats(request: Request) -> Array:
    """Return left, top, width, height, area and centroid, in the order of the boxes."""
    mask, neighbours = request.grid("mask"), request.integer("neighbours")
    find = partial(
        cv2.connectedComponentsWithStatsWithAlgorithm, mask, neighbours, cv2.CV_32S
    )
    _, *buffers = find(cv2.CCL_DEFAULT)
    _, _, boxes, centroids = request.time_quickest(
        [partial(find, a, *buffers) for a in algorithms(neighbours)]
    )
    rows: Array = np.hstack([boxes, centroids])[1:]
    return rows[np.lexsort(rows[:, [2, 3, 0, 1]].T)]


def fill(request: Request) -> Array:
    mask = request.grid("mask")
    height, width = mask.shape
    framed = np.ones((height + 2, width + 2), np.uint8)
    filled = np.ones_like(mask)
    # Given no mask of its own, floodFill allocates one on each call.
    visited = np.zeros((height + 4, width + 4), np.uint8)
    outside = 2

    def flood(scratch: Array | None) -> Array:
        cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, framed, 0)
        if scratch is not None:
            scratch.fill(0)
        cv2.floodFill(framed, scratch, (0, 0), outside)
        cv2.threshold(framed[1:-1, 1:-1], outside - 1, 1, cv2.THRESH_BINARY_INV, filled)
        return filled

    work = np.ones(mask.shape, bool)

    def voids() -> Array:
        np.copyto(work, mask.view(bool))
        return np.asarray(fill_voids.fill(work, in_place=True)).view(np.uint8)

    if not np.array_equal(flood(None), voids()):
        raise ValueError("OpenCV and fill-voids disagree")
    return request.time_quickest([partial(flood, None), partial(flood, visited), voids])


if __name__ == "__main__":
    serve(label_once, stats, fill)
