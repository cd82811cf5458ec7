"""Chunks offer each other distances over their borders, until none falls.

It is Dijkstra's algorithm with chunks for nodes, as `travel` runs it on small blocks.
A visit searches a chunk from the distances known on its rim, out to one cell past it.
Distances only fall, and each is the sum along some route. So they end as those of one
search to the last bit, in whatever order the chunks were visited.

Which chunks come up again depends on the costs, and no fixed graph can say. So this is
one task, which hands Dask the visits in rounds.
"""

import contextlib
import heapq
import math
import sys
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import dask.system
import dask.threaded
import numpy as np
from dask.base import tokenize
from dask.task_spec import DataNode, Task, TaskRef

from .._arrays import Array
from .graph import Graph, Index, Node, Nodes

#: From a chunk's rim, its new rim and what it offers to the ring around it.
Visit = Callable[[Array], tuple[Array, Array]]
_Tasks = dict[Hashable, Node]


def frame(height: int, width: int) -> Array:
    """Return the outermost cells of a rectangle, some more than once."""
    rows, columns = np.arange(height), np.arange(width)
    y = [np.repeat([0, height - 1], width), rows, rows]
    x = [columns, columns, np.repeat([0, width - 1], height)]
    return np.stack([np.concatenate(y), np.concatenate(x)], 1)


def ring(height: int, width: int) -> Array:
    """Return the cells just outside a rectangle, some more than once."""
    return frame(height + 2, width + 2) - 1


def chunks_of(edges: list[list[int]], points: Array) -> Array:
    """Return the index of the chunk that holds each of some cells."""
    along = zip(edges, points.T, strict=True)
    return np.stack([np.searchsorted(e, p, "right") - 1 for e, p in along], 1)


class Exchange:
    """The plan of an exchange. `visits` has a call that makes each chunk's `Visit`."""

    def __init__(self, graph: Graph, visits: Nodes, with_sources: list[Index]) -> None:
        self.name, self.shape, self.edges = graph.name, graph.shape, graph.edges
        self.boxes = {i: graph.box(i) for i in graph}
        self.visits, self.with_sources = visits, with_sources
        # A cluster knows persisted chunks by their keys.
        self.tasks = {
            k: v for k, v in graph.tasks.items() if not isinstance(v, TaskRef)
        }

    def __dask_tokenize__(self) -> str:
        return self.name

    def run(self) -> dict[Index, Array]:
        """Return the distances on each chunk's `frame`."""
        rims = _Rims(self.edges)
        waiting = dict.fromkeys(self.with_sources, 0.0)  # the least that has fallen
        with _scheduler() as scheduler:
            needed = {key for v in self.visits.values() for key in v.dependencies}
            kept = scheduler.keep(self.tasks, list(needed))
            while waiting:
                dearest = heapq.nsmallest(scheduler.threads(), waiting.values())[-1]
                due = {i: self._rim(rims, i) for i in waiting if waiting[i] <= dearest}
                tasks = {}
                for i, places in due.items():
                    del waiting[i]
                    rim = rims.distances[places]
                    key = (f"gridflood-visit-{self.name}", *i, tokenize(rim))
                    tasks[key] = Task(key, _visit, self.visits[i], rim)
                inputs = {k: kept[k] for t in tasks.values() for k in t.dependencies}
                results = scheduler.get(tasks | inputs, list(tasks))
                for places, (rim, _) in zip(due.values(), results, strict=True):
                    rims.distances[places] = rim
                for i, (_, offers) in zip(due, results, strict=True):
                    self._offer(rims, i, offers, waiting)
        return {i: rims.distances[self._rim(rims, i)] for i in self.boxes}

    def _rim(self, rims: "_Rims", index: Index) -> Array:
        box = self.boxes[index]
        return rims.places(frame(*box.shape) + box.start)

    def _offer(
        self, rims: "_Rims", index: Index, offers: Array, waiting: dict[Index, float]
    ) -> None:
        """Lower the ring around a chunk, and queue the chunks in which it fell."""
        box, reached = self.boxes[index], np.isfinite(offers)
        # The ring is reached past the edge of the map only where that wraps.
        points = (ring(*box.shape)[reached] + box.start) % self.shape
        places, offers = rims.places(points), offers[reached]
        fell = offers < rims.distances[places]
        np.minimum.at(rims.distances, places[fell], offers[fell])
        rows, columns = chunks_of(self.edges, points[fell]).T
        across = len(self.edges[1])
        chunks, offers = rows * across + columns, offers[fell]
        for chunk in np.unique(chunks).tolist():
            i = divmod(chunk, across)
            waiting[i] = min(waiting.get(i, math.inf), offers[chunks == chunk].min())


def _visit(visit: Visit, rim: Array) -> tuple[Array, Array]:
    return visit(rim)


class _Rims:
    """A distance for each cell in the first or the last row or column of a chunk."""

    def __init__(self, edges: list[list[int]]) -> None:
        self.height, self.width = (e[-1] for e in edges)
        lines = [np.union1d(e[:-1], np.subtract(e[1:], 1)).astype(int) for e in edges]
        self.rows, self.columns = lines
        self.in_rows = len(self.rows) * self.width
        self.distances = np.full(self.in_rows + len(self.columns) * self.height, np.inf)

    def places(self, points: Array) -> Array:
        """Return where some of those cells are in `distances`."""
        y, x = points.T
        row, column = np.searchsorted(self.rows, y), np.searchsorted(self.columns, x)
        by_column = self.in_rows + column * self.height + y
        places: Array = np.where(self.rows[row] == y, row * self.width + x, by_column)
        return places


class _Threads:
    """Dask's scheduler for one process."""

    def threads(self) -> int:
        return int(dask.config.get("num_workers", None) or dask.system.CPU_COUNT)

    def get(self, tasks: _Tasks, keys: list[Hashable]) -> Any:
        return dask.threaded.get(tasks, keys, num_workers=self.threads())

    def keep(self, tasks: _Tasks, keys: list[Hashable]) -> _Tasks:
        values = zip(keys, self.get(tasks, keys), strict=True)
        return {key: DataNode(key, value) for key, value in values}


class _Cluster:
    """The cluster of the worker on which the exchange runs."""

    def __init__(self, client: Any) -> None:
        self.client = client

    def threads(self) -> int:
        return max(1, int(sum(self.client.nthreads().values())))

    def get(self, tasks: _Tasks, keys: list[Hashable]) -> Any:
        return self.client.gather(self.client.get(tasks, keys, sync=False))

    def keep(self, tasks: _Tasks, keys: list[Hashable]) -> _Tasks:
        futures = self.client.get(tasks, keys, sync=False) if keys else []
        return dict(zip(keys, futures, strict=True))


@contextlib.contextmanager
def _scheduler() -> Iterator[_Threads | _Cluster]:
    distributed = sys.modules.get("distributed")
    try:
        worker = distributed and distributed.get_worker()
    except ValueError:  # This is no worker's thread.
        worker = None
    if distributed is None or worker is None:
        yield _Threads()
    else:
        with distributed.worker_client() as client:
            yield _Cluster(client)
