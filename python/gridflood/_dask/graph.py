"""A task graph over the chunks of an array."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from dask._task_spec import convert_legacy_graph
from dask.base import tokenize
from dask.task_spec import DataNode, Task, TaskRef
from dask.utils import key_split

from .._arrays import Array
from .._chunked import is_chunked

DaskArray = Any
Index = tuple[int, ...]
#: A task to put into another, or a reference to one.
Node = Any
Nodes = dict[Index, Node]

# What a step of ours returns is far smaller than a chunk.
_STEP = "gridflood-"
_MOST_REPEATED = 32  # tasks for one chunk


class Box(NamedTuple):
    """Where a chunk lies."""

    start: Index
    stop: Index

    @property
    def shape(self) -> Index:
        return tuple(b - a for a, b in zip(self.start, self.stop, strict=True))


def chunked(name: str, value: Any, like: DaskArray = None) -> DaskArray:
    """Return an argument as a Dask array, cut along its first axes as `like` is."""
    a = da.asarray(value) if is_chunked(value) else np.asanyarray(value)
    if any(map(math.isnan, a.shape)):
        raise ValueError(
            f"{name} has chunks of unknown size: call its compute_chunk_sizes() first"
        )
    chunks = "auto"
    if like is not None:
        if a.shape[: like.ndim] != like.shape:
            raise ValueError(f"{name} has the shape {a.shape}, not {like.shape}")
        chunks = like.chunks + tuple((n,) for n in a.shape[like.ndim :])
    if not is_chunked(a):
        return da.from_array(a, chunks)
    return a if like is None else a.rechunk(chunks)


def one_cell(a: DaskArray) -> Array:
    """Return a stand-in for a, on which a function can check its other arguments."""
    return np.ones((1,) * a.ndim, a.dtype)


def inner(function: Callable[..., object], *args: object, **kwargs: object) -> Node:
    """Return a call that runs within each task that it is given to."""
    return Task(None, function, *args, **kwargs)


class Graph:
    """The tasks of one call. Its indexes pass over the chunks that are empty."""

    def __init__(self, purpose: str, a: DaskArray, *arguments: object) -> None:
        self.name = f"{purpose}-{tokenize(a, arguments)}"
        self.shape: Index = a.shape
        self.chunks: tuple[Index, ...] = a.chunks
        #: Along each axis, where the chunks start, and then where the last stops.
        self.edges = [sorted({0, *itertools.accumulate(n)}) for n in a.chunks]
        self.counts = tuple(len(edges) - 1 for edges in self.edges)
        self.tasks: dict[Hashable, Node] = {}
        self._places = [np.flatnonzero(sizes).tolist() for sizes in a.chunks]

    def __iter__(self) -> Iterator[Index]:
        return itertools.product(*map(range, self.counts))

    def box(self, index: Index) -> Box:
        spans = (edges[i : i + 2] for edges, i in zip(self.edges, index, strict=True))
        return Box(*zip(*spans, strict=True))

    def add(
        self, step: str, index: Index, function: Callable[..., object], *args: object
    ) -> Node:
        """Add a task with a small result, and return a reference to that."""
        key = (f"{_STEP}{step}-{self.name}", *index)
        self.tasks[key] = Task(key, function, *args)
        return TaskRef(key)

    def array(self, chunks: Nodes, meta: Array) -> DaskArray:
        """Return the array whose chunks some calls make."""
        for place in itertools.product(*(range(len(n)) for n in self.chunks)):
            shape = [sizes[i] for sizes, i in zip(self.chunks, place, strict=True)]
            if 0 in shape:
                key = (self.name, *place)
                self.tasks[key] = Task(key, np.empty_like, meta, shape=shape)
        for index, call in chunks.items():
            key = self._key(self.name, index)
            self.tasks[key] = call.substitute({}, key=key)
        return da.Array(self.tasks, self.name, self.chunks, meta=meta)

    def read(self, a: DaskArray) -> Nodes:
        """Return a's chunks, for tasks to take as arguments.

        Dask keeps a result until its last use, so two passes over an array would hold
        all of it. A chunk that is made by itself, as one read from a store is, is
        therefore made afresh within each task that takes it.
        """
        rest = (0,) * (a.ndim - len(self.shape))
        keys = {index: self._key(a.name, index) + rest for index in self}
        whole = a.__dask_graph__()
        tasks = convert_legacy_graph(a.__dask_optimize__(whole, list(keys.values())))
        uses = Counter(key for task in tasks.values() for key in task.dependencies)
        uses.update(keys.values())
        chunks, kept = {}, dict(tasks)
        for index, key in keys.items():
            own = _own_tasks(key, tasks, uses, len(keys))
            chunks[index] = Task.fuse(*own) if own else TaskRef(key)
            for task in own:
                del kept[task.key]
        self.tasks |= kept
        # A cluster keeps a persisted chunk only while a graph holds its future.
        for layer in whole.layers.values():
            if layer.is_materialized():
                self.tasks |= {k: v for k, v in layer.items() if _is_future(k, v)}
        return chunks

    def _key(self, name: str, index: Index) -> tuple[Hashable, ...]:
        return (name, *(p[i] for p, i in zip(self._places, index, strict=True)))


def _is_future(key: Hashable, value: object) -> bool:
    return isinstance(value, TaskRef) and value.key == key


def _own_tasks(
    key: Hashable, tasks: Mapping[Hashable, Node], uses: Counter[Hashable], chunks: int
) -> list[Node]:
    """Return the tasks that serve one chunk alone, or none if it is better kept.

    That is so if repeating them would keep the chunks of some other array instead.
    """

    def costs_nothing_to_keep(key: Hashable) -> bool:
        is_data = key not in tasks or isinstance(tasks[key], DataNode)
        return is_data or uses[key] >= chunks or key_split(key).startswith(_STEP)

    if costs_nothing_to_keep(key) or uses[key] > 1:
        return []
    own, claims = [key], Counter[Hashable]()
    for task in own:
        for needed in tasks[task].dependencies:
            if not costs_nothing_to_keep(needed):
                claims[needed] += 1
                if claims[needed] == uses[needed]:
                    own.append(needed)
        if len(own) > _MOST_REPEATED:
            return []
    if len(claims) >= len(own):
        return []
    return [tasks[key].substitute({}, key=key) for key in own]
