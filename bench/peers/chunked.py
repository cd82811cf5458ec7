"""Gridflood on Dask arrays, and dask-image. Some answers are a row of figures."""

import contextlib
import itertools
import time
from collections.abc import Iterator
from typing import Any

import dask
import dask.array as da
import distributed
import gridflood
import numpy as np
from dask.task_spec import Task, TaskRef
from scipy import ndimage  # type: ignore[import-untyped, unused-ignore]

from peer import Array, Request, peak, reset_peak, serve

#: For maps and for volumes, the side of a tile. No chunk's side is a multiple of it.
PERIODS = {2: 1000, 3: 100}


def labelled(request: Request, label: Any) -> Array:
    mask = request.grid("mask").view(bool)
    chunks = da.from_array(mask, request.integer("chunk"))
    with dask.config.set(scheduler="threads", num_workers=request.threads):
        labels, _ = request.time(lambda: dask.compute(*label(chunks)))
    return np.asarray(labels, np.uint32)


def ours(request: Request) -> Array:
    return labelled(request, gridflood.label)


def dask_image(request: Request) -> Array:
    from dask_image import ndmeasure

    return labelled(request, ndmeasure.label)


def tile(axes: int) -> Array:
    """Return blobs, and apart from them lines that join those of the next tiles."""
    field = np.random.default_rng(1).random((PERIODS[axes] - 3,) * axes)
    field = ndimage.gaussian_filter(field, 6 if axes == 2 else 3)
    cells: Array = np.pad(field > np.quantile(field, 0.8), (2, 1))
    for axis in range(axes):
        np.moveaxis(cells, axis, -1)[(0,) * (axes - 1)] = True
    return cells


def sheet(axes: int, chunk: int) -> Array:
    """Return so many tiles that every chunk is a window of them."""
    return np.pad(tile(axes), (0, chunk), "wrap")


def window(tiles: Array, start: list[int], shape: list[int]) -> Array:
    corner = np.mod(start, PERIODS[tiles.ndim])
    return tiles[tuple(map(slice, corner, corner + shape))]


def generated(request: Request) -> tuple[Any, int]:
    """Return a mask of whole tiles, and its number of regions by SciPy's of one."""
    tiles = [int(n) for n in request.args["tiles"].split("x")]
    axes, chunk = len(tiles), request.integer("chunk")
    shape = [n * PERIODS[axes] for n in tiles]
    chunks = [(chunk,) * (n // chunk) + (n % chunk,) * (n % chunk > 0) for n in shape]
    tasks: dict[Any, Any] = {"sheet": Task("sheet", sheet, axes, chunk)}
    for index in itertools.product(*(range(len(n)) for n in chunks)):
        start = [i * chunk for i in index]
        sides = [n[i] for n, i in zip(chunks, index, strict=True)]
        key = ("mask", *index)
        tasks[key] = Task(key, window, TaskRef("sheet"), start, sides)
    blobs = ndimage.label(tile(axes))[1] - 1
    return da.Array(tasks, "mask", chunks, bool), blobs * int(np.prod(tiles)) + 1


@contextlib.contextmanager
def cluster(workers: int) -> Iterator[Any]:
    with (
        distributed.LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        ) as local,
        distributed.Client(local) as client,
    ):
        client.run(gridflood.label, [1])
        yield client


def check(found: int, expected: int) -> None:
    if found != expected:
        raise SystemExit(f"found {found} regions, and there are {expected}")


def greatest(chunk: Array) -> Array:
    return np.asarray(chunk.max(keepdims=True))


def on_cluster(request: Request) -> Array:
    """Return the regions, the chunks, the most bytes of a worker, and those added here."""
    mask, expected = generated(request)
    with cluster(request.threads) as client:
        before, start = reset_peak(), time.perf_counter()
        labels, count = gridflood.label(mask)
        if request.args["want"] == "labels":
            count = labels.max()
        check(int(count), expected)
        request.seconds = time.perf_counter() - start
        most = max(client.run(peak).values())
        return np.array([expected, mask.npartitions, most, peak() - before], float)


def tasks(request: Request) -> Array:
    """Return the median seconds and bytes of each kind of task, in a row for each."""
    mask, expected = generated(request)
    with cluster(1) as client, distributed.get_task_stream(client) as stream:
        labels, start = gridflood.label(mask)[0], time.perf_counter()
        # Each chunk is dropped as soon as it is made.
        corners = labels.map_blocks(
            greatest, chunks=(1,) * mask.ndim, meta=labels._meta
        )
        check(corners.compute().max(), expected)
        request.seconds = time.perf_counter() - start
    figures: dict[str, list[tuple[float, int]]] = {}
    for task in stream.data:
        (span,) = (s for s in task["startstops"] if s["action"] == "compute")
        name = (
            dask.utils.key_split(task["key"]).removeprefix("gridflood-").split("-")[0]
        )
        if name not in ("merge", "resolve") or task["key"][1] == 0:
            figures.setdefault(name, []).append(
                (span["stop"] - span["start"], task["nbytes"])
            )
    kinds = "summarize", "merge", "resolve", "label"
    return np.array([np.median(figures[kind], 0) for kind in kinds])


if __name__ == "__main__":
    serve(ours, dask_image, on_cluster, tasks)
