"""Shortest paths."""

import math
import weakref
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, cells, locate, optional_cells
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
    path: NDArray[np.int64]


def shortest_path(
    cost: ArrayLike,
    start: ArrayLike,
    goal: ArrayLike,
    connectivity: int = 1,
    *,
    rule: Rule = "mean",
    workers: int | None = None,
    **moves: "Unpack[Moves]",
) -> Route:
    """Return the cheapest route from any cell of start to any cell of goal.

    The arguments are those of `cost_distance`. For many routes on one map, use a
    `Router`.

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
        rule=rule,
        workers=workers,
        **moving(cost, moves),
    )


def _route(
    function: str, cost: Array, start: ArrayLike, goal: ArrayLike, **options: object
) -> Route:
    ends = {"start": locate("start", start), "goal": locate("goal", goal)}
    route = call(function, cost=cost, **ends, **options)
    return Route(route["cost"] < math.inf, **route)


class Router:
    """A map prepared for many routes. The arguments are those of `cost_distance`.

    It keeps copies of its arrays. Threads may share it, and it can be pickled or
    inherited by a forked child, which then prepares the map again.

    Examples
    --------
    >>> router = gridflood.Router(np.ones((100, 100), bool), 2, diagonal=1)
    >>> [router.shortest_path((0, 0), (n, 30)).cost for n in (10, 50)]
    [30.0, 50.0]
    """

    def __init__(
        self,
        cost: ArrayLike,
        connectivity: int = 1,
        *,
        rule: Rule = "mean",
        workers: int | None = None,
        **moves: "Unpack[Moves]",
    ) -> None:
        self._cost = cells("cost", cost, fresh=True)
        self._options = moving(self._cost, moves, fresh=True)
        self._options.update(connectivity=connectivity, rule=rule, workers=workers)
        self._prepared: _Prepared | None = _Prepared(self._cost, self._options)

    def shortest_path(self, start: ArrayLike, goal: ArrayLike) -> Route:
        """Return the cheapest route from any cell of start to any cell of goal."""
        prepared = self._prepared
        if prepared is None or not is_current(prepared.library):
            prepared = self._prepared = _Prepared(self._cost, self._options)
        return _route("ask_router", prepared.cost, start, goal, handle=prepared.handle)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_prepared": None}


class _Prepared:
    """Owns a router in one process's library, and the arrays that it reads."""

    def __init__(self, cost: Array, options: dict[str, Any]) -> None:
        self.cost, self.library = cells("cost", cost), library()
        self.options = options | {
            "elevation": optional_cells("elevation", options.get("elevation"))
        }
        self.handle = call("new_router", cost=self.cost, **self.options)["handle"]
        weakref.finalize(self, _drop, self.library, self.handle)


def _drop(owner: object, handle: int) -> None:
    if is_current(owner):
        call("drop_router", handle=handle)
