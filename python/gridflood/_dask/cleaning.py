"""Dropping small regions, and filling holes."""

import functools
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _holes, _labels
from .._arrays import Array
from .._regionprops import regionprops_table
from .graph import DaskArray, Graph, Nodes, chunked, inner, one_cell
from .halo import with_halo
from .regions import Painter, Regions
from .shuffle import Shuffle, Table, look_up, reduce_rows, take


def remove_small(
    a: Any, min_area: int, connectivity: int, *, workers: int | None
) -> DaskArray:
    a = chunked("a", a)
    _labels.remove_small(one_cell(a), min_area, connectivity, workers=workers)
    graph = Graph("remove-small", a, min_area, connectivity, workers)
    chunks = graph.read(a)
    if a.dtype.kind in "iu":
        areas = {i: inner(_areas, chunks[i], workers) for i in graph}
        totals = Shuffle(graph, areas, functools.partial(reduce_rows, how=_AREAS))
        small = totals.answers(functools.partial(_smaller, min_area))
        kept = {i: inner(_without_labels, chunks[i], small[i]) for i in graph}
    else:
        paint = Regions(graph, "regions", chunks, connectivity, workers).painters
        kept = {i: inner(_without_small, chunks[i], paint[i], min_area) for i in graph}
    return graph.array(kept, a._meta)


def _replaced(chunk: Array, where: Array, values: Array | int) -> Array:
    """Return a copy with some cells changed, and its mask as it was."""
    result = chunk.copy()
    np.asarray(result)[where] = values
    return result


def _without_small(chunk: Array, paint: Painter, min_area: int) -> Array:
    return _replaced(chunk, paint(chunk, "one", bool, max_area=int(min_area) - 1), 0)


_AREAS = {"num_pixels": np.add}


def _areas(chunk: Array, workers: int | None) -> Table:
    threads = 1 if workers is None else workers
    table = regionprops_table(chunk, None, ["label", *_AREAS], workers=threads)
    return table | {"label": table["label"].astype(chunk.dtype)}


def _smaller(min_area: int, table: Table) -> Table:
    return {"label": table["label"][table["num_pixels"] < min_area]}


def _without_labels(chunk: Array, small: Table) -> Array:
    found = np.isin(np.asarray(chunk), small["label"])
    return _replaced(chunk, found & ~np.ma.getmaskarray(chunk), 0)


def fill_holes(
    a: Any, connectivity: int, *, max_area: int | None, workers: int | None
) -> DaskArray:
    a = chunked("a", a)
    _holes.fill_holes(one_cell(a), connectivity, max_area=max_area, workers=workers)
    graph = Graph("fill-holes", a, connectivity, max_area, workers)
    chunks = graph.read(a)
    gaps = {i: inner(_gaps, chunks[i]) for i in graph}
    paint = Regions(graph, "gaps", gaps, connectivity, workers).painters
    holes = {
        i: inner(functools.partial, paint[i], enclosed=True, max_area=max_area)
        for i in graph
    }
    if a.dtype == bool:
        filled = {i: inner(_filled, chunks[i], holes[i]) for i in graph}
        return graph.array(filled, a._meta)
    fills = _fills(graph, chunks, holes, connectivity, workers)
    within = functools.partial(
        _holes.fill_holes,
        connectivity=connectivity,
        max_area=max_area,
        workers=1 if workers is None else workers,
    )
    filled = {
        i: inner(_filled_by_value, chunks[i], within, holes[i], fills[i]) for i in graph
    }
    return graph.array(filled, a._meta)


def _gaps(chunk: Array) -> Array:
    gaps: Array = np.logical_not(np.asarray(chunk))
    if (mask := np.ma.getmask(chunk)) is not np.ma.nomask:
        gaps &= ~mask
    return gaps


def _filled(chunk: Array, holes: Painter) -> Array:
    result = chunk.copy()
    np.asarray(result)[...] |= holes(_gaps(chunk), "one", bool)
    return result


def _fills(
    graph: Graph, chunks: Nodes, holes: Nodes, connectivity: int, workers: int | None
) -> Nodes:
    """Return for each chunk the values of the holes at its seams.

    What is not a gap is labelled too, with the other connectivity. Of the solids that
    touch a hole, the one around it starts first, and the others are islands.
    """
    solid = {i: inner(np.logical_not, inner(_gaps, chunks[i])) for i in graph}
    dual = len(graph.shape) if connectivity == 1 else 1
    paint = Regions(graph, "solids", solid, dual, workers).painters
    layers = {i: inner(_solids, chunks[i], paint[i]) for i in graph}
    padded = with_halo(graph, layers, 0)
    rims = {i: inner(_rims, padded[i], holes[i], connectivity) for i in graph}
    return Shuffle(graph, rims, _outer_rims).answers(_of_one_value)


def _solids(chunk: Array, paint: Painter) -> list[Array]:
    """Return which solid each cell is in, its value, and whether that is data."""
    solids, values = paint(~_gaps(chunk), "first", np.int64), np.asarray(chunk)
    if chunk.ndim == 1:  # A row has no islands, and a hole's two ends are its edge.
        solids = np.sign(solids)
    return [solids, values, ~np.isnan(values) & ~np.ma.getmaskarray(chunk)]


def _rims(padded: list[Array], holes: Painter, connectivity: int) -> Table:
    """Return a row for each cell beside a hole that lies at a seam."""
    solids, values, is_data = padded
    gaps = solids[(slice(1, -1),) * solids.ndim] == 0
    ids = np.pad(holes(gaps, "first", np.int64, at_seam=True), 1).ravel()
    inside = np.flatnonzero(ids)
    strides = np.cumprod([1, *solids.shape[:0:-1]])[::-1]
    solids, pairs = solids.ravel(), []
    for step in itertools.product((-1, 0, 1), repeat=len(strides)):
        if 0 < np.count_nonzero(step) <= connectivity:
            offset = strides @ step
            edge = inside[solids[inside + offset] != 0]
            pairs.append([ids[edge], edge + offset])
    hole, beside = np.concatenate(pairs, axis=1)
    value = values.ravel()[beside]
    rim = {"least": value, "most": value, "is_data": is_data.ravel()[beside]}
    return {"label": hole, "solid": solids[beside], **rim}


def _outer_rims(table: Table) -> Table:
    how = {"solid": np.minimum, "least": np.fmin, "most": np.fmax}
    outer = reduce_rows({name: table[name] for name in ("label", "solid")}, how)
    is_outer = table["solid"] == outer["solid"][look_up(outer, table["label"])[1]]
    return reduce_rows(take(table, is_outer), how | {"is_data": np.logical_and})


def _of_one_value(rims: Table) -> Table:
    fills = {"label": rims["label"], "value": rims["least"]}
    return take(fills, rims["is_data"] & (rims["least"] == rims["most"]))


def _filled_by_value(
    chunk: Array, within: Callable[[Array], Array], holes: Painter, fills: Table
) -> Array:
    """Fill the holes within a chunk as in memory, and those at its seams by a table."""
    ids = holes(_gaps(chunk), "first", np.int64, at_seam=True)
    where = ids != 0
    found, rows = look_up(fills, ids[where])
    where[where.copy()] = found
    return _replaced(within(chunk), where, fills["value"][rows])
