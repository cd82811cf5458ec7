"""Shortest paths."""

import itertools
import math
import os
import threading
import weakref
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, cells, locate, numbers, optional_cells
from ._library import call, is_current, library
from ._moves import Moves, Rule, moving

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Route:
    """The answer of `shortest_path`."""

    #: Whether there is a route.
    found: bool
    #: Its cost, or infinity.
    cost: float
    #: A (row, column) for each cell, both ends included. Empty if there is none.
    #: With any_angle it has only the ends and turns.
    path: NDArray[np.int64]
    #: The cells to which snap moved the ends, under "start" and "goal", if it did.
    snapped: dict[str, tuple[int, ...]] = field(default_factory=dict)
    #: With closest, and if none is found, the route that ends nearest to a goal.
    closest: "Route | None" = None


def shortest_path(
    cost: ArrayLike,
    start: ArrayLike,
    goal: ArrayLike,
    connectivity: int = 1,
    *,
    any_angle: bool = False,
    snap: float = 0,
    closest: bool = False,
    rule: Rule = "mean",
    workers: int | None = None,
    **moves: "Unpack[Moves]",
) -> Route:
    """Return the cheapest route from any cell of start to any cell of goal.

    The other arguments are those of `cost_distance`. For many routes on one map, use
    a `Router`.

    Parameters
    ----------
    any_angle : bool
        Go in straight legs between any two cells, whatever the connectivity. The route
        is never dearer than the grid's best.
    snap : float
        Move an end on a closed cell to the nearest open one within this distance.
    closest : bool
        If there is no route, also give the one to the reachable cell that is nearest
        to the goal, which may be closed.

    Examples
    --------
    >>> route = gridflood.shortest_path([[1, 9, 1], [1, 1, 1]], (0, 0), (0, 2))
    >>> route.found, route.cost
    (True, 4.0)
    >>> route.path.tolist()
    [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]
    """
    cost = cells("cost", cost)
    return _route(
        "shortest_path",
        cost,
        start,
        goal,
        connectivity=connectivity,
        any_angle=any_angle,
        snap=snap,
        closest=closest,
        rule=rule,
        workers=workers,
        **moving(cost, moves),
    )


def _route(
    function: str, cost: Array, start: ArrayLike, goal: ArrayLike, **options: object
) -> Route:
    ends = {"start": locate("start", start), "goal": locate("goal", goal)}
    route = call(function, cost=cost, **ends, **options)
    closest = None
    if len(route.get("closest_path", ())):
        closest = Route(True, route["closest_cost"], route["closest_path"])
    used = {"start": (closest.path if closest else route["path"])[:1]}
    used["goal"] = route["path"][-1:]
    snapped = {
        end: tuple(cell)
        for end, cells in used.items()
        if len(moved := route.get(end + "_snapped", ()))
        for cell in (cells if len(cells) else moved[:1]).tolist()
        if (moved == cell).all(axis=1).any()
    }
    return Route(
        route["cost"] < math.inf, route["cost"], route["path"], snapped, closest
    )


class Router:
    """A map prepared for many routes. The arguments are those of `shortest_path`.

    It keeps copies of its arrays. Threads may share it, and it can be pickled or
    inherited by a forked child, which then prepares the map again. Cells can be
    opened, closed and repriced between queries, and a link is out of use while one
    of its ends is closed.

    Examples
    --------
    >>> router = gridflood.Router(np.ones((100, 100), bool), 2, diagonal=1)
    >>> [router.shortest_path((0, 0), (n, 30)).cost for n in (10, 50)]
    [30.0, 50.0]
    >>> router.set_open([(0, 1), (1, 0), (1, 1)], False)
    >>> router.shortest_path((0, 0), (10, 30)).found
    False
    """

    def __init__(
        self,
        cost: ArrayLike,
        connectivity: int = 1,
        *,
        any_angle: bool = False,
        rule: Rule = "mean",
        workers: int | None = None,
        **moves: "Unpack[Moves]",
    ) -> None:
        self._cost = cells("cost", cost, fresh=True)
        self._options = moving(self._cost, moves, fresh=True)
        self._options.update(connectivity=connectivity, rule=rule, workers=workers)
        self._options.update(any_angle=any_angle, may_change=True)
        # Go reads the arrays, so changes are kept beside them, by cell.
        self._changes: dict[str, dict[tuple[int, ...], float]] = {
            "costs": {},
            "open": {},
        }
        self._locks: dict[int, threading.RLock] = {}
        self._prepared: _Prepared | None = None
        self._ready()

    def _lock(self) -> threading.RLock:
        """Return this process's own, since a child may inherit one that is held."""
        return self._locks.setdefault(os.getpid(), threading.RLock())

    def _ready(self) -> "_Prepared":
        if (prepared := self._prepared) and is_current(prepared.library):
            return prepared
        with self._lock():
            if self._prepared is None or not is_current(self._prepared.library):
                prepared = _Prepared(self._cost, self._options)
                for name, values in self._changes.items():
                    prepared.change(list(values), name, list(values.values()))
                self._prepared = prepared
            return self._prepared

    def shortest_path(self, start: ArrayLike, goal: ArrayLike) -> Route:
        """Return the cheapest route from any cell of start to any cell of goal."""
        prepared = self._ready()
        return _route("ask_router", prepared.cost, start, goal, handle=prepared.handle)

    def set_open(self, cells: ArrayLike, open: ArrayLike = True) -> None:
        """Open or close a (row, column), an array of them, or the cells of a mask.

        open is one bool, or one for each cell. A cell keeps its cost while it is
        closed, and on a map of bools that is 1 at first.
        """
        self._change(cells, "open", open)

    def set_cost(self, cells: ArrayLike, cost: ArrayLike) -> None:
        """Open cells at one cost, or at one each. NaN and infinity close them."""
        self._change(cells, "costs", cost)

    def _change(self, where: ArrayLike, name: str, values: ArrayLike) -> None:
        if (
            self._options.get("clearance")
            or self._options.get("avoid_walls") is not None
        ):
            raise ValueError(
                "a Router with a clearance or avoid_walls cannot be changed, since one "
                "cell moves the margin of many; make a new one"
            )
        row = np.ma.filled(numbers(name, values).astype(np.float64), np.nan).ravel()
        with self._lock():
            prepared = self._ready()
            self._prepared = None  # A change that fails halfway is thus undone.
            changed = prepared.change(where, name, row).tolist()
            for cell, value in zip(map(tuple, changed), itertools.cycle(row.tolist())):
                is_open = value != 0 if name == "open" else value < math.inf
                self._changes["open"][cell] = is_open
                if name == "costs" and is_open:
                    self._changes["costs"][cell] = value
            self._prepared = prepared

    def expect(self, queries: int) -> None:
        """Prepare for so many more queries like those so far, if that repays it.

        They are then several times as quick among scattered walls, in mazes and over
        costs. It takes 64 bytes a cell, and lasts until a cell is made cheaper, or
        one is opened that is closed now.
        """
        prepared = self._ready()
        call("prepare_router", handle=prepared.handle, queries=queries)

    def __getstate__(self) -> dict[str, Any]:
        with self._lock():
            changes = {name: dict(values) for name, values in self._changes.items()}
        return {**vars(self), "_changes": changes, "_locks": {}, "_prepared": None}


class _Prepared:
    """Owns a router in one process's library, and the arrays that it reads."""

    def __init__(self, cost: Array, options: dict[str, Any]) -> None:
        self.cost, self.library = cells("cost", cost), library()
        self.options = options | {
            "elevation": optional_cells("elevation", options.get("elevation"))
        }
        self.handle = call("new_router", cost=self.cost, **self.options)["handle"]
        weakref.finalize(self, _drop, self.library, self.handle)

    def change(self, where: ArrayLike, name: str, values: ArrayLike) -> Array:
        """Set the "open" or the "costs" of some cells, and return those."""
        given = {"cells": locate("cells", where), name: cells(name, values)}
        changed: Array = call(
            "change_router", cost=self.cost, handle=self.handle, **given
        )["cells"]
        return changed


def _drop(owner: object, handle: int) -> None:
    if is_current(owner):
        call("drop_router", handle=handle)
