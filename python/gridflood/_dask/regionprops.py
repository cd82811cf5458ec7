"""Measuring the regions of a label image, into a Dask DataFrame."""

import functools
import itertools
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import ArrayLike

from .. import _regionprops
from .._arrays import Array, cell_size, cells
from .._library import call
from .._regionprops import _INTENSITIES, _RENAMED, _SHAPES, tabulate
from .graph import Box, Graph, chunked, inner, one_cell
from .shuffle import Shuffle, Table, reduce_rows

#: How the parts of a label add up.
_SUMS: dict[str, np.ufunc] = {
    "num_pixels": np.add,
    "low": np.minimum,
    "high": np.maximum,
    "moment": np.add,
}
_INTENSITY_SUMS: dict[str, np.ufunc] = {
    "intensity_sum": np.add,
    "intensity_cells": np.add,
    "intensity_min": np.fmin,
    "intensity_max": np.fmax,
}


def regionprops_table(
    labels: Any,
    intensity_image: Any,
    properties: Iterable[str],
    *,
    spacing: ArrayLike | None,
    workers: int | None,
) -> Any:
    import dask.dataframe as dd  # It takes longer to import than all the rest.

    labels = chunked("labels", labels)
    asked = [properties] if isinstance(properties, str) else list(properties)
    names = {key: _RENAMED.get(key, key) for key in asked}
    for name in names.values():
        if name in _SHAPES:
            raise ValueError(f"{name} is a shape, which a Dask array does not give")
    arrays, cell = [labels], None
    if intensity_image is not None and not set(_INTENSITIES).isdisjoint(names.values()):
        arrays.append(image := chunked("intensity_image", intensity_image, labels))
        cell = np.ones((1,) * labels.ndim + image.shape[labels.ndim :], image.dtype)
    row = _regionprops.regionprops_table(
        one_cell(labels), cell, asked, spacing=spacing, workers=workers
    )
    if labels.dtype == np.uint64 and "label" in row:  # Any label may need it.
        row["label"] = row["label"].astype(np.uint64)
    meta = _frame(row, 0).iloc[:0]
    if labels.size == 0:
        return dd.from_pandas(meta, npartitions=1)

    sides = cell_size(1 if spacing is None else spacing, labels.ndim)
    assert sides is not None
    graph = Graph("regionprops", labels, arrays, names, sides, workers)
    reads, threads = [graph.read(a) for a in arrays], 1 if workers is None else workers
    tables = {
        i: inner(_measure, graph.box(i), threads, *(read[i] for read in reads))
        for i in graph
    }
    parts = Shuffle(graph, tables, _add_up).partitions
    lengths = [graph.add("length", (p,), _length, t) for p, t in enumerate(parts)]
    starts = graph.add("starts", (), _starts, *lengths)
    finish = functools.partial(_finish, names, sides)
    frames = [
        graph.add("frame", (p,), finish, part, inner(operator.getitem, starts, p))
        for p, part in enumerate(parts)
    ]
    tasks = HighLevelGraph.from_collections(graph.name, graph.tasks)
    delayed = [Delayed(frame.key, tasks, layer=graph.name) for frame in frames]
    return dd.from_delayed(delayed, meta)


def _measure(
    box: Box, workers: int, labels: Array, image: Array | None = None
) -> Table:
    """Return the sums for each label of a chunk, in the coordinates of the whole."""
    labels, axes = cells("labels", labels), labels.ndim
    measure = functools.partial(call, "regionprops", labels=labels, workers=workers)
    if image is None:
        found, intensities = measure(), {}
    elif image.ndim == axes:
        found = measure(intensity_image=cells("intensity_image", image))
        intensities = {name: found[name] for name in _INTENSITY_SUMS}
    else:
        channels = [
            measure(intensity_image=cells("intensity_image", channel))
            for channel in np.moveaxis(image, -1, 0)
        ]
        found = channels[0]
        intensities = {
            n: np.stack([c[n] for c in channels], 1) for n in _INTENSITY_SUMS
        }
    count = found["num_pixels"][:, None]
    low, high = (side[:, -axes:] + box.start for side in np.hsplit(found["bbox"], 2))
    # A sum of positions is whole, so floats add it exactly, up to 2**53.
    moment = np.rint(found["centroid"][:, -axes:] * count) + count * np.array(
        box.start, float
    )
    sums = {"num_pixels": count[:, 0], "low": low, "high": high, "moment": moment}
    return {"label": found["label"], **sums, **intensities}


def _add_up(table: Table) -> Table:
    with np.errstate(invalid="ignore", over="ignore"):  # of infinite intensities
        return reduce_rows(table, _SUMS | _INTENSITY_SUMS)


def _length(table: Table) -> int:
    return len(table["label"])


def _starts(*lengths: int) -> list[int]:
    return [0, *itertools.accumulate(lengths)]


def _finish(names: dict[str, str], sides: Array, sums: Table, start: int) -> Any:
    found = dict(sums)
    if found["label"].dtype != np.uint64:
        found["label"] = found["label"].astype(np.int64)
    found["bbox"] = np.hstack([sums["low"], sums["high"]])
    found["centroid"] = sums["moment"] / sums["num_pixels"][:, None]
    if "intensity_sum" in sums:
        with np.errstate(invalid="ignore"):  # A label may have no cell with data.
            found["intensity_mean"] = sums["intensity_sum"] / sums["intensity_cells"]
    return _frame(tabulate(found, names, sides), start)


def _frame(columns: dict[str, Array], start: int) -> Any:
    import pandas as pd

    frame = pd.DataFrame(columns)
    return frame.set_axis(pd.RangeIndex(start, start + len(frame)))
