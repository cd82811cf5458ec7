"""Flow fields: the next step from every cell."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import cells, empty, locate
from ._library import call
from ._moves import Moves, Rule, moving

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class FlowField:
    """The answer of `flow_field`."""

    #: The cost from each cell to its nearest goal, or infinity.
    distance: NDArray[np.float64]
    #: The (row, column) after each cell: its own at a goal, -1 where no route leads.
    next: NDArray[np.int32]

    def path(self, start: ArrayLike) -> NDArray[np.int64]:
        """Return the cells from start to a goal, or none if no route leads there."""
        at, shape = np.atleast_1d(start), self.distance.shape
        if at.shape != (len(shape),) or not ((at >= 0) & (at < shape)).all():
            raise ValueError(f"start must be a cell of the shape {shape}: {start!r}")
        route: list[list[int]] = []
        cell = at.tolist()
        while route[-1:] != [cell] and (after := self.next[tuple(cell)])[0] >= 0:
            route.append(cell)
            cell = after.tolist()
        return np.array(route, np.int64).reshape(-1, len(shape))


def flow_field(
    cost: ArrayLike,
    goals: ArrayLike,
    connectivity: int = 1,
    *,
    rule: Rule = "mean",
    max: float | None = None,
    workers: int | None = None,
    **moves: "Unpack[Moves]",
) -> FlowField:
    """Return for every cell the next step of a best route to the nearest goal.

    Any number of movers can steer by it. The arguments are those of
    `cost_distance`, but costs are paid on the way to the goals.

    Examples
    --------
    >>> flow = gridflood.flow_field([[1, 9, 1], [1, 1, 1]], (0, 2))
    >>> movers = np.array([[0, 0], [1, 2]])
    >>> flow.next[tuple(movers.T)].tolist()
    [[1, 0], [0, 2]]
    >>> flow.path((1, 1)).tolist()
    [[1, 1], [1, 2], [0, 2]]
    """
    cost = cells("cost", cost)
    distance = empty(cost.shape, np.float64)
    steps = empty((*cost.shape, cost.ndim), np.int32)
    call(
        "flow_field",
        cost=cost,
        goals=locate("goals", goals),
        out=distance,
        next=steps.reshape(*cost.shape[:-1], sum(cost.shape[-1:]) * cost.ndim),
        connectivity=connectivity,
        rule=rule,
        max=max,
        workers=workers,
        **moving(cost, moves),
    )
    return FlowField(distance, steps)
