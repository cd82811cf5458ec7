"""Volumes by Gridflood's Python package and by its peers, which check its answers."""

from collections.abc import Callable
from functools import partial

import cc3d
import edt
import fill_voids
import gridflood
import numpy as np
from scipy import ndimage  # type: ignore[import-untyped, unused-ignore]

from peer import Array, Request, serve

DONE = np.zeros(1, np.uint8)


def make(request: Request) -> Array:
    side, rng = request.integer("side"), np.random.default_rng(1)
    shape = (side,) * 3
    if request.args["kind"] == "noise":
        cells = mask = rng.integers(0, 2, shape, bool)
    elif request.args["kind"] == "blobs":
        field = rng.random(shape, np.float32)
        for _ in range(2):
            ndimage.uniform_filter(field, 9, field)
        cells = mask = field > 0.5
    else:
        seeds = np.zeros(shape, np.uint32)
        count = side**3 // 16**3
        seeds.flat[rng.integers(0, seeds.size, count)] = np.arange(1, count + 1)
        cells, mask = gridflood.expand_labels(seeds, np.inf), np.ones(shape, bool)
        for axis in range(3):
            turned = np.moveaxis(cells, axis, 0)
            np.moveaxis(mask, axis, 0)[1:] &= turned[1:] == turned[:-1]
    np.save(request.args["cells"], cells)
    np.save(request.args["mask"], mask)
    return request.time(lambda: DONE)


def agree(ours: Array, theirs: Array, same: Callable[[Array, Array], bool]) -> Array:
    for z, slices in enumerate(zip(ours, theirs, strict=True)):
        if not same(*slices):
            raise SystemExit(f"the answers differ in slice {z}")
    return DONE


def label(request: Request, cells: Array) -> tuple[Array, int]:
    connectivity = {6: 1, 26: 3}[request.integer("neighbours")]
    labels, count = gridflood.label(cells, connectivity, by_value=True, workers=1)
    return labels, count


def our_labels(request: Request) -> Array:
    request.time(partial(label, request, np.load(request.args["cells"])))
    return DONE


def their_labels(request: Request) -> Array:
    cells = np.load(request.args["cells"])
    find = partial(cc3d.connected_components, out_dtype=np.uint32)
    theirs = request.time(
        lambda: find(cells, connectivity=request.integer("neighbours"))
    )
    # Both number the regions by their first cells.
    return agree(label(request, cells)[0], theirs, np.array_equal)


def our_cavities(request: Request) -> Array:
    request.time(
        partial(gridflood.fill_holes, np.load(request.args["mask"]), workers=1)
    )
    return DONE


def their_cavities(request: Request) -> Array:
    mask = np.load(request.args["mask"])
    # It works in Fortran's order, which the transpose has.
    theirs = request.time(lambda: fill_voids.fill(mask.T).T)
    ours = gridflood.fill_holes(mask)
    if np.array_equal(ours, theirs):
        return DONE
    # It gets a few cells of noise wrong, so SciPy decides.
    gaps = ndimage.label(np.pad(~mask, 1, constant_values=True))[0]
    return agree(ours, gaps[1:-1, 1:-1, 1:-1] != 1, np.array_equal)


def our_distances(request: Request) -> Array:
    mask = np.load(request.args["mask"])
    request.time(lambda: gridflood.distance_transform(mask, workers=1))
    return DONE


def their_distances(request: Request) -> Array:
    mask = np.load(request.args["mask"])
    theirs = request.time(lambda: edt.edt(mask, parallel=1))  # type: ignore[attr-defined]  # mypy takes the Go package's folder
    close = partial(np.allclose, rtol=1e-6, atol=0)
    return agree(gridflood.distance_transform(mask), theirs, close)


if __name__ == "__main__":
    serve(
        *(make, our_labels, their_labels, our_cavities, their_cavities),
        *(our_distances, their_distances),
    )
