"""Bringing together the rows that the chunks have for each label.

It is a sample sort. Of n chunks, √n groups each send a range of labels to each of √n
partitions. So there are O(n) tasks, and each holds about 1/√n of the labels.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np

from .._arrays import Array
from .graph import Graph, Node, Nodes

#: Columns of one length. One is "label".
Table = dict[str, Array]
#: Makes one row of those for each label, in rising order. It must be associative.
Combine = Callable[[Table], Table]

_SAMPLES = 8  # from each group, for each partition


def reduce_rows(table: Table, how: Mapping[str, np.ufunc]) -> Table:
    """Be a `Combine` that reduces each column by its own function."""
    order = np.argsort(table["label"], kind="stable")
    labels = table["label"][order]
    is_first = np.ones(len(labels), bool)
    is_first[1:] = labels[1:] != labels[:-1]
    starts = np.flatnonzero(is_first)
    return {"label": labels[starts]} | {
        name: how[name].reduceat(column[order], starts)
        for name, column in table.items()
        if name != "label"
    }


def take(table: Table, rows: Array) -> Table:
    return {name: column[rows] for name, column in table.items()}


def look_up(table: Table, labels: Array) -> tuple[Array, Array]:
    """Return which labels a combined table has, and the rows of those."""
    rows = np.searchsorted(table["label"], labels)
    found = rows < len(table["label"])
    found[found] = table["label"][rows[found]] == labels[found]
    return found, rows[found]


class Shuffle:
    """The tasks that combine a table from each chunk."""

    def __init__(self, graph: Graph, tables: Nodes, combine: Combine) -> None:
        self.graph = graph
        own = {i: graph.add("table", i, _gather, combine, t) for i, t in tables.items()}
        indexes, size = list(own), math.isqrt(len(own)) or 1
        self.members = [indexes[n : n + size] for n in range(0, len(own), size)]
        groups = [
            graph.add("group", (g,), _gather, combine, *(own[i] for i in members))
            for g, members in enumerate(self.members)
        ]
        n = len(groups)
        samples = [graph.add("sample", (g,), _sample, groups[g], n) for g in range(n)]
        bounds = graph.add("bounds", (), _bounds, *samples)
        self.sent = [
            [graph.add("send", (p, g), _cut, groups[g], bounds, p) for g in range(n)]
            for p in range(n)
        ]
        #: The combined tables, by rising label.
        self.partitions = [
            graph.add("partition", (p,), _gather, combine, *sent)
            for p, sent in enumerate(self.sent)
        ]

    def answers(self, choose: Callable[[Table], Table]) -> Nodes:
        """Return for each chunk the chosen rows of the labels that its group has."""
        add = self.graph.add
        answers: Nodes = {}
        chosen = [add("choose", (p,), choose, t) for p, t in enumerate(self.partitions)]
        for g, members in enumerate(self.members):
            replies: list[Node] = [
                add("reply", (p, g), _rows_for, chosen[p], sent[g])
                for p, sent in enumerate(self.sent)
            ]
            answers |= dict.fromkeys(members, add("answer", (g,), _stack, *replies))
        return answers


def _stack(*tables: Table) -> Table:
    return {name: np.concatenate([t[name] for t in tables]) for name in tables[0]}


def _gather(combine: Combine, *tables: Table) -> Table:
    return combine(_stack(*tables))


def _sample(table: Table, partitions: int) -> Table:
    """Return evenly spaced labels, each with the number of rows that it stands for."""
    step = len(table["label"]) // (_SAMPLES * partitions) + 1
    labels = table["label"][::step].copy()
    return {"label": labels, "rows": np.full(len(labels), step)}


def _bounds(*samples: Table) -> Array:
    """Return the least label of each partition but the first."""
    sample = reduce_rows(_stack(*samples), {"rows": np.add})
    if not len(sample["label"]):
        return np.zeros(len(samples) - 1, sample["label"].dtype)
    rows = np.cumsum(sample["rows"])
    shares = np.arange(1, len(samples)) * rows[-1] // len(samples)
    bounds: Array = sample["label"][np.searchsorted(rows, shares, "right")]
    return bounds


def _cut(table: Table, bounds: Array, partition: int) -> Table:
    edges = [0, *np.searchsorted(table["label"], bounds), len(table["label"])]
    return take(table, np.arange(*edges[partition : partition + 2]))


def _rows_for(chosen: Table, asked: Table) -> Table:
    return take(chosen, look_up(chosen, asked["label"])[1])
