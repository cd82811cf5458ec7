"""The cheapest doors to open."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import cells, locate
from ._library import call


@dataclass(frozen=True)
class Stretch:
    """Some of a plan's doors that are connected."""

    #: How many there are.
    doors: int
    #: The sum of their costs.
    cost: float
    #: The (row, column) of the first.
    first: tuple[int, ...]
    #: The groups that it joins. Places count from 1, a group has the least number of
    #: its places, and the target is 0.
    joins: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Plan:
    """The answer of `breach`."""

    #: False if opening every door would not do.
    found: bool
    #: The sum of the doors' costs, or infinity.
    cost: float
    #: Whether it was proved that no plan is cheaper.
    optimal: bool
    #: A cost that no plan goes below.
    lower_bound: float
    #: How many separate groups of places had to be joined.
    groups: int
    #: A (row, column) for each cell to open.
    doors: NDArray[np.int64]
    #: A (row, column) for each place that walls keep from the target.
    cut_off: NDArray[np.int64]
    #: The doors, split into connected stretches.
    stretches: list[Stretch]


def breach(
    cost: ArrayLike,
    places: ArrayLike,
    connectivity: int = 1,
    *,
    to: ArrayLike | None = None,
    together: bool = False,
    door: ArrayLike | None = None,
    heuristic: bool = False,
    workers: int | None = None,
) -> Plan:
    """Find the cheapest cells to open so that every place is joined to the border.

    A cell is paid once, however many places use it. The answer is exact for up to
    8 separate groups of places. With more it is a good one, with a lower bound.

    Parameters
    ----------
    cost
        What it costs to open each cell. 0 is open ground, and NaN, infinity and
        masked cells are walls. Or bools, True for open ground and False for wall.
    places
        One (row, column), an array of them, or a mask.
    connectivity
        1 joins cells that share a side, and 2 also those that share a corner.
    to
        Join each place to any one of these cells, and not to the border.
    together
        Join the places to each other, and not to the border.
    door
        On a map of bools, the cells that can be opened, at a cost of 1 each.
    heuristic
        Skip the exact search.
    workers
        The most threads to use. None is all cores.

    Examples
    --------
    >>> cost = [[0, 3, 0], [0, 4, 0], [3, 0, np.inf]]
    >>> plan = gridflood.breach(cost, [(0, 0), (0, 2), (2, 1)], together=True)
    >>> plan.cost, plan.doors.tolist(), plan.optimal
    (4.0, [[1, 1]], True)
    """
    cost = cells("cost", cost)
    plan = call(
        "breach",
        cost=cost,
        places=locate("places", places),
        connectivity=connectivity,
        to=locate("to", to),
        together=together,
        door=locate("door", door),
        heuristic=heuristic,
        workers=workers,
    )
    doors, joins = plan.pop("stretch_doors"), plan.pop("joins")
    stretches = []
    for n, joined in plan.pop("counts").tolist():
        price = n if cost.dtype == bool else cost[tuple(doors[:n].T)].sum(dtype=float)
        first, groups = doors[0].tolist(), joins[:joined].tolist()
        stretches.append(Stretch(n, float(price), tuple(first), tuple(groups)))
        doors, joins = doors[n:], joins[joined:]
    return Plan(**plan, stretches=stretches)
