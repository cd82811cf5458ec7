"""Fields of distance over a map of costs."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, cells, destination, empty, locate
from ._chunked import or_chunked
from ._library import call
from ._moves import Moves, Rule, moving

if TYPE_CHECKING:
    from typing_extensions import Unpack


@or_chunked
def cost_distance(
    cost: ArrayLike,
    sources: ArrayLike,
    connectivity: int = 1,
    *,
    rule: Rule = "mean",
    max: float | None = None,
    nearest: Array | None = None,
    workers: int | None = None,
    **moves: "Unpack[Moves]",
) -> NDArray[np.float64]:
    """Return the cost of the cheapest route from any source to every cell.

    Parameters
    ----------
    cost
        What a unit of length costs in each cell. 0 is free ground, and NaN,
        infinity and masked cells are closed. Or bools, True for open ground.
        A volume must be of bools, and takes no keywords but max and nearest.
    sources
        One (row, column), an array of them, or a mask. A coordinate on a closed
        cell is an error, while a mask passes over closed cells.
    connectivity
        1 for steps to four neighbours, and 2 for eight.
    rule
        A step pays the "mean" of its two cells' costs, or that of the cell that
        it is to "enter".
    max
        Leave the cells that are farther than this unreached.
    nearest
        An array of integers, of cost's shape, to hold the number of each cell's
        nearest source, or 0. Coordinates, or the patches of a mask, count from 1.
    workers
        The most threads to use. None is all cores.
    diagonal : float
        The length of a diagonal step across a cell of side 1, in place of √2.
    cut_corners : {"never", "one", "always"}
        A diagonal step may pass no closed cell (the default), one, or two.
    clearance : float
        Close the cells that are nearer than this to a closed one.
    avoid_walls : float or (float, float)
        A radius R, and a strength K that is 4 unless given. A cell at d < R from a
        closed one costs 1 + K(1 - d/R) times as much.
    spacing : float or (float, float)
        The length of a cell along each axis.
    geodesic : six floats
        In place of spacing, the transform of a map in longitude and latitude, as
        `read` gives it. Lengths are then metres on the WGS 84 ellipsoid.
    wrap : int or ints
        The axes whose two ends are joined.
    elevation : array
        Heights in metres, where NaN and masked cells are closed. A step then takes
        the seconds of a walk, by Tobler's function, times its cost. It needs
        spacing in metres, or geodesic.
    links : list
        Two-way steps between any two open cells, such as stairs. Each is
        ((row, column), (row, column), cost), or those numbers in one row. The cost
        is that of the whole step, and 1 if it is left out.

    Returns
    -------
    An array of float64, which is infinite where no route leads.

    Examples
    --------
    >>> gridflood.cost_distance([[1, 1, 9], [1, np.nan, 1]], (0, 0))
    array([[ 0.,  1.,  6.],
           [ 1., inf, 11.]])
    """
    cost = cells("cost", cost)
    field = empty(cost.shape, np.float64)
    numbers = None if nearest is None else destination("nearest", nearest)
    call(
        "cost_distance",
        cost=cost,
        sources=locate("sources", sources),
        out=field,
        connectivity=connectivity,
        rule=rule,
        max=max,
        nearest=numbers,
        workers=workers,
        **moving(cost, moves),
    )
    if nearest is not None and numbers is not nearest:
        nearest[...] = numbers
    return field


def cost_matrix(
    cost: ArrayLike,
    places: ArrayLike,
    connectivity: int = 1,
    *,
    rule: Rule = "mean",
    max: float | None = None,
    workers: int | None = None,
    **moves: "Unpack[Moves]",
) -> NDArray[np.float64]:
    """Return the cost of the cheapest route from each place to each other.

    There is a row for each origin, with infinity where no route leads. A place is
    a (row, column), or a patch of a mask. The arguments are those of
    `cost_distance`.

    Examples
    --------
    >>> gridflood.cost_matrix([[1, 4, 9]], [(0, 0), (0, 2)], rule="enter")
    array([[ 0., 13.],
           [ 5.,  0.]])
    """
    cost = cells("cost", cost)
    matrix: NDArray[np.float64] = call(
        "cost_matrix",
        cost=cost,
        places=locate("places", places),
        connectivity=connectivity,
        rule=rule,
        max=max,
        workers=workers,
        **moving(cost, moves),
    )["matrix"]
    return matrix


def corridor(
    cost: ArrayLike,
    start: ArrayLike,
    goal: ArrayLike,
    connectivity: int = 1,
    *,
    rule: Rule = "mean",
    max: float | None = None,
    workers: int | None = None,
    **moves: "Unpack[Moves]",
) -> NDArray[np.float64]:
    """Return for every cell the cost of the best route through it, start to goal.

    It is infinite where no route passes within max. The arguments are those of
    `cost_distance`.

    Examples
    --------
    >>> gridflood.corridor([[1, 1, 1], [1, 3, 1]], (0, 0), (0, 2))
    array([[2., 2., 2.],
           [4., 6., 4.]])
    """
    cost = cells("cost", cost)
    through = empty(cost.shape, np.float64)
    call(
        "corridor",
        cost=cost,
        start=locate("start", start),
        goal=locate("goal", goal),
        out=through,
        connectivity=connectivity,
        rule=rule,
        max=max,
        workers=workers,
        **moving(cost, moves),
    )
    return through
