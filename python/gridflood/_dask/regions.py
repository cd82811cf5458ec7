"""Connected regions: summaries of the chunks go up a tree, and outcomes come down.

`Block` in the Go package `region` has the method.
"""

import functools
import math
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import DTypeLike

from .. import _label
from .._arrays import Array, cells
from .._library import call
from .graph import Box, DaskArray, Graph, Index, Node, Nodes, chunked, inner, one_cell

#: `_Block.paint`, which has its outcome already.
Painter = Callable[..., Array]

_FAN_IN = 4


def label(
    a: Any,
    connectivity: int,
    *,
    by_value: bool,
    wrap: int | Iterable[int],
    out: object,
    workers: int | None,
) -> tuple[DaskArray, DaskArray]:
    if out is not None:
        raise TypeError("out cannot be given with a Dask array: store the labels")
    a = chunked("a", a)
    wrap = tuple(wrap) if isinstance(wrap, Iterable) else (wrap,)
    _label.label(
        one_cell(a), connectivity, by_value=by_value, wrap=wrap, workers=workers
    )
    graph = Graph("label", a, connectivity, by_value, wrap, workers)
    chunks, bits = graph.read(a), _label.wrap_bits(wrap, a.ndim)
    regions = Regions(graph, "regions", chunks, connectivity, workers, by_value, bits)
    most = a.size if by_value else (a.size + 1) // 2
    meta = np.empty((0,) * a.ndim, np.int32 if most < 2**31 else np.int64)
    count = graph.add("count", (), _count, regions.whole).key[0]
    labels = {
        i: inner(_number, chunks[i], regions.painters[i], meta.dtype) for i in graph
    }
    return graph.array(labels, meta), da.Array(graph.tasks, count, (), np.int64)


def _number(chunk: Array, paint: Painter, dtype: DTypeLike) -> Array:
    return paint(chunk, "number", dtype)


class Regions:
    """The tasks that find the regions of the cells that are not 0, NaN or masked."""

    def __init__(
        self,
        graph: Graph,
        step: str,
        chunks: Nodes,
        connectivity: int,
        workers: int | None,
        by_value: bool = False,
        wrap: int = 0,
    ) -> None:
        options = {
            "connectivity": connectivity,
            "by_value": by_value,
            "workers": 1 if workers is None else workers,
        }
        blocks = {i: _Block(graph.shape, graph.box(i), wrap, options) for i in graph}
        summaries = {
            i: graph.add(f"summarize-{step}", i, _Block.summarize, block, chunks[i])
            for i, block in blocks.items()
        }
        #: The summary of the whole array, and each chunk's `Painter`.
        self.whole: Node
        outcomes: Nodes
        self.whole, outcomes = _tree(graph, step, summaries) if blocks else (None, {})
        self.painters = {
            i: inner(functools.partial, _Block.paint, block, outcomes[i])
            for i, block in blocks.items()
        }


def _tree(
    graph: Graph, step: str, summaries: Nodes, level: int = 0
) -> tuple[Node, Nodes]:
    """Return the summary of the whole, and the outcome for each of some summaries."""
    counts = [i + 1 for i in max(summaries)]
    # Merging along the blocks' shortest side closes their largest faces.
    axis = min(
        range(len(counts)),
        key=lambda k: graph.shape[k] / counts[k] if counts[k] > 1 else math.inf,
    )
    families: dict[Index, list[Index]] = defaultdict(list)
    for i in sorted(summaries):
        families[(*i[:axis], i[axis] // _FAN_IN, *i[axis + 1 :])].append(i)
    parts = {p: [summaries[i] for i in family] for p, family in families.items()}
    merged = {
        p: graph.add(f"merge-{step}", (level, *p), _merge, *parts[p]) for p in parts
    }
    if len(merged) == 1:
        (whole,), above = merged.values(), dict.fromkeys(merged)
    else:
        whole, above = _tree(graph, step, merged, level + 1)
    outcomes: Nodes = {}
    for p, family in families.items():
        all_ = graph.add(f"resolve-{step}", (level, *p), _resolve, above[p], *parts[p])
        outcomes |= {i: inner(operator.getitem, all_, n) for n, i in enumerate(family)}
    return whole, outcomes


def _numbered(parts: Iterable[bytes]) -> dict[str, bytes]:
    return {str(i): part for i, part in enumerate(parts)}


def _merge(*parts: bytes) -> bytes:
    return bytes(call("merge_blocks", **_numbered(parts))["summary"])


def _resolve(outcome: bytes | None, *parts: bytes) -> list[bytes]:
    outcomes = call("resolve_blocks", outcome=outcome, **_numbered(parts))
    return [bytes(outcome) for outcome in outcomes.values()]


def _count(whole: bytes | None) -> np.int64:
    return np.int64(call("count_regions", summary=whole)["count"] if whole else 0)


@dataclass(frozen=True)
class _Block:
    """A chunk's place in the array, and how cells join."""

    shape: Index
    box: Box
    wrap: int
    options: dict[str, Any]

    def summarize(self, chunk: Array) -> bytes:
        return bytes(self._call("summarize_block", chunk)["summary"])

    def paint(
        self, outcome: bytes, chunk: Array, mark: str, dtype: DTypeLike, **filters: Any
    ) -> Array:
        """Mark the regions that pass the filters, as Go's paintBlock says."""
        out = np.zeros(chunk.shape, dtype)
        self._call("paint_block", chunk, outcome=outcome, out=out, mark=mark, **filters)
        return out

    def _call(self, function: str, chunk: Array, **arguments: Any) -> dict[str, Any]:
        a = cells("a", chunk)
        if a.shape != self.box.shape:
            raise ValueError(
                f"the chunk at {self.box.start} has the shape {a.shape}, "
                f"but its Dask array says {self.box.shape}"
            )
        box = np.array([[1] * 3, [0] * 3, [1] * 3], np.int64)
        box[:, : a.ndim] = np.fliplr([self.shape, *self.box])
        return call(function, a=a, box=box, wrap=self.wrap, **arguments, **self.options)
