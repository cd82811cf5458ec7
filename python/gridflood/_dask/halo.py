"""Chunks with one more cell all round, taken from their neighbours."""

import itertools
from collections.abc import Container

import numpy as np

from .._arrays import Array
from .graph import Graph, Index, Nodes, inner

#: For each of a chunk's arrays and each axis, its first and its last layer of cells.
_Faces = list[list[Array]]


def with_halo(
    graph: Graph, chunks: Nodes, outside: float, wrap: Container[int] = ()
) -> Nodes:
    """Pad chunks, each of which is a list of arrays.

    Unlike Dask's own overlap, this keeps only the faces of a chunk between tasks.
    """
    faces = {i: graph.add("faces", i, _faces, chunks[i]) for i in graph}
    steps = [
        s for s in itertools.product((-1, 0, 1), repeat=len(graph.shape)) if any(s)
    ]

    def beside(index: Index, step: Index) -> Index:
        moved = enumerate(map(sum, zip(index, step, strict=True)))
        return tuple(i % graph.counts[k] if k in wrap else i for k, i in moved)

    padded = {}
    for i in graph:
        near = {s: faces[j] for s in steps if (j := beside(i, s)) in faces}
        padded[i] = inner(_pad, chunks[i], outside, list(near), *near.values())
    return padded


def _faces(arrays: list[Array]) -> _Faces:
    return [[a.take([0, -1], axis) for axis in range(a.ndim)] for a in arrays]


def _pad(
    arrays: list[Array], outside: float, steps: list[Index], *near: _Faces
) -> list[Array]:
    padded = [np.pad(a, 1, constant_values=outside) for a in arrays]
    for step, faces in zip(steps, near, strict=True):
        here = tuple((slice(1, -1), -1, 0)[s] for s in step)
        there = tuple((slice(None), 0, -1)[s] for s in step)
        axis = np.flatnonzero(step)[0]
        for a, own in zip(padded, faces, strict=True):
            a[here] = own[axis][there]
    return padded
