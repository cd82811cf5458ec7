"""Cost distance: `exchange` finds the rim of each chunk, and a last search fills it."""

import functools
import math
import operator
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from .. import _distance
from .._arrays import Array, cells, numbers
from .._chunked import is_chunked
from .._library import call
from .._moves import Moves, Rule, moving
from .exchange import Exchange, chunks_of, frame, ring
from .graph import Box, DaskArray, Graph, Index, Nodes, chunked, inner, one_cell
from .halo import with_halo


def cost_distance(
    cost: Any,
    sources: Any,
    connectivity: int,
    *,
    rule: Rule,
    max: float | None,
    nearest: object,
    workers: int | None,
    **moves: Any,
) -> DaskArray:
    cost = chunked("cost", cost)
    if cost.ndim != 2:
        raise ValueError(f"cost must have two axes on Dask, not {cost.ndim}")
    if nearest is not None:
        raise TypeError("nearest cannot be given with a Dask array")
    if moves.get("clearance"):
        raise TypeError("clearance cannot be given with a Dask array")
    for name in ("avoid_walls", "links"):
        if moves.get(name) is not None:
            raise TypeError(f"{name} cannot be given with a Dask array")
    layers = [cost]
    if moves.get("elevation") is not None:
        layers.append(chunked("elevation", moves["elevation"], cost))
        moves["elevation"] = one_cell(layers[1])
    options: dict[str, Any] = {"connectivity": connectivity, "rule": rule, "max": max}
    options["workers"] = 1 if workers is None else workers
    if (wrap := moves.get("wrap", ())) is not None and hasattr(wrap, "__iter__"):
        moves["wrap"] = tuple(wrap)
    cell = one_cell(cost)
    _distance.cost_distance(cell, (0, 0), **options, **moves)
    options |= moving(cell, cast(Moves, moves))
    # Across one or two cells a seam joins none that were not neighbours.
    bits = options.pop("wrap")
    wrap = [k for k in (0, 1) if bits >> (1 - k) & 1 and cost.shape[k] > 2]
    search = _Search(options | {"rows": cost.shape[0]})

    sources = _mask_or_points(sources, cost)
    graph = Graph("cost-distance", cost, sources, layers, options, wrap)
    reads = [graph.read(layer) for layer in layers]
    boxes = {i: graph.box(i) for i in graph}
    ground = {i: inner(_ground, boxes[i], *(read[i] for read in reads)) for i in graph}
    starts = graph.read(sources) if is_chunked(sources) else _by_chunk(graph, sources)
    padded = with_halo(graph, ground, math.nan, wrap)

    visits = {
        i: inner(functools.partial, _visit, search, boxes[i], padded[i], starts.get(i))
        for i in graph
    }
    exchange = Exchange(graph, visits, list(starts))
    rims = graph.add("exchange", (), Exchange.run, exchange)
    fields = {}
    for i, box in boxes.items():
        rim = graph.add("rim", i, operator.getitem, rims, i)
        fields[i] = inner(search.field, box, ground[i], starts.get(i), rim)
    return graph.array(fields, np.empty((0, 0)))


def _mask_or_points(sources: Any, cost: DaskArray) -> DaskArray | Array:
    """Return a mask in the chunks of cost, or else coordinates in memory."""
    if not is_chunked(sources):
        sources = numbers("sources", sources)
        listed = sources.size == 0 or sources.shape[-1:] == (2,) and sources.ndim < 3
        if listed and sources.dtype != bool:
            points = np.ma.filled(sources.astype(float), np.nan).reshape(-1, 2)
            on_map = (
                (points == np.floor(points)) & (points >= 0) & (points < cost.shape)
            )
            for row, column in points[~on_map.all(1)][:1]:
                raise ValueError(
                    f"the source at ({row:.15g}, {column:.15g}) is no cell of a map "
                    f"of the shape {cost.shape}"
                )
            return points.astype(np.int64)
    if np.shape(sources) != cost.shape:
        raise ValueError(
            f"sources has the shape {np.shape(sources)}, but must be a mask of the shape "
            f"{cost.shape}, or coordinates in memory"
        )
    mask = chunked("sources", sources, cost)
    numbers("sources", one_cell(mask))
    return mask if mask.dtype == bool else mask.map_blocks(_is_set, dtype=bool)


def _is_set(chunk: Array) -> Array:
    values = np.ma.filled(chunk, 0)
    is_set: Array = (values != 0) & ~np.isnan(values)
    return is_set


def _by_chunk(graph: Graph, points: Array) -> Nodes:
    """Return the points of each chunk that has any, from its corner."""
    found: dict[Index, list[Array]] = {}
    for point, index in zip(points, chunks_of(graph.edges, points), strict=True):
        found.setdefault(tuple(index.tolist()), []).append(point)
    return {i: np.array(own) - graph.box(i).start for i, own in found.items()}


def _ground(box: Box, cost: Array, *elevation: Array) -> list[Array]:
    """Return a chunk's costs, and any heights, as floats that are NaN if it is closed."""

    def floats(a: Array) -> Array:
        exact = np.float32 if a.itemsize < 4 or a.dtype == np.float32 else np.float64
        return np.ma.filled(a.astype(exact, copy=False), np.nan)

    heights = [floats(a) for a in elevation]
    costs = floats(cost)
    if cost.dtype == bool:
        costs = np.where(costs == 1, costs, np.nan)
    for a in heights:
        costs = np.where(np.isfinite(a), costs, np.nan)
    if (negative := costs < 0).any():
        at = np.argwhere(negative)[0]
        raise ValueError(
            f"the cell {_cell_name(at, box)} has a negative cost, {cost[tuple(at)]}"
        )
    return [costs, *heights]


def _cell_name(point: Array, box: Box) -> Index:
    return tuple((point + box.start).tolist())


@dataclass(frozen=True)
class _Search:
    """The arguments of a search, as Go takes them."""

    options: dict[str, Any]

    def field(
        self,
        box: Box,
        ground: list[Array],
        starts: Array | None,
        rim: Array,
        halo: int = 0,
    ) -> Array:
        """Return the distances from a chunk's sources and its rim, halo included."""
        cost = ground[0]
        points = np.empty((0, 2), np.int64) if starts is None else starts
        if is_mask := points.dtype == bool:
            points = np.argwhere(np.ma.filled(points, False))
        is_open = np.isfinite(cost[tuple((points + halo).T)])
        if not is_mask and not is_open.all():
            at = _cell_name(points[~is_open][0], box)
            raise ValueError(f"the source at {at} is on a closed cell")
        points, reached = points[is_open], np.isfinite(rim)
        initial = np.concatenate([np.zeros(len(points)), rim[reached]])
        if not len(initial):
            return np.full(cost.shape, np.inf)
        points = np.concatenate([points, frame(*box.shape)[reached]]) + halo
        field = np.empty(cost.shape)
        arrays = zip(("cost", "elevation"), ground, strict=False)
        call(
            "cost_distance",
            **self.options | {name: cells(name, a) for name, a in arrays},
            sources=cells("sources", points),
            initial=initial,
            first_row=box.start[0] - halo,
            out=field,
        )
        return field


def _visit(
    search: _Search, box: Box, ground: list[Array], starts: Array | None, rim: Array
) -> tuple[Array, Array]:
    """Visit a chunk. Return its new rim, and what it offers to the ring around it."""
    field = search.field(box, ground, starts, rim, halo=1)
    own, around = frame(*box.shape) + 1, ring(*box.shape) + 1
    return field[tuple(own.T)], field[tuple(around.T)]
