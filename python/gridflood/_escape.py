"""The race against a spreading hazard."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import cells, empty, locate, optional_cells
from ._library import call
from ._moves import Moves, Rule, moving

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True, eq=False)
class Person:
    """How one person fares in `escape`."""

    #: The (row, column) where they start.
    at: tuple[int, ...]
    #: Whether they have a safe route.
    found: bool
    #: When they are out, or infinity.
    time: float
    #: How long they could have waited. At most 0 if they cannot get out.
    margin: float
    #: Why they cannot.
    reason: Literal["too late", "cut off"] | None
    #: By how much they are too late.
    late_by: float | None
    #: A (row, column) for each cell up to the exit. Empty if there is no route.
    route: NDArray[np.int64]


@dataclass(frozen=True)
class CellCounts:
    """From how many open cells one would get out in time, too late, or never."""

    safe: int
    too_late: int
    cut_off: int


@dataclass(frozen=True, eq=False)
class Escape:
    """The answer of `escape`."""

    cells: CellCounts
    #: In the order given, or row by row for a mask.
    people: list[Person]
    #: The best margin from each cell: NaN if closed, minus infinity if cut off.
    margins: NDArray[np.float64]


def escape(
    open: ArrayLike,
    people: ArrayLike = (),
    connectivity: int = 1,
    *,
    hazard: ArrayLike | None = None,
    hazard_pace: float | None = None,
    hazard_delay: float | None = None,
    arrival: ArrayLike | None = None,
    exit: ArrayLike | None = None,
    border: bool = False,
    safest: bool = False,
    cost: ArrayLike | None = None,
    rule: Rule = "mean",
    workers: int | None = None,
    **moves: "Unpack[Moves]",
) -> Escape:
    """Find who gets out before a spreading hazard, and with how much time to spare.

    A route is safe if it reaches every cell strictly before the hazard does. The
    arguments that are not listed here are those of `cost_distance`.

    Parameters
    ----------
    open
        The map. Cells that are 0, NaN or masked are walls.
    people, hazard
        Where they start: one (row, column), an array of them, or a mask.
    hazard_pace
        The time that the hazard takes for a unit of length; 1 unless given. It
        minds no slope.
    hazard_delay
        The time at which it starts. People start at 0.
    arrival
        In place of those three, the time at which the hazard reaches each cell.
        NaN, infinity and masked cells mean never.
    exit
        The cells in which one is out. Without them, people leave over the border,
        which takes one more unit of time. An edge that wraps is no border.
    border
        Let people leave over the border as well as by the exits.
    safest
        Give the routes of the greatest margin, and not the quickest.
    cost
        The time that a person takes for a unit of length in each cell.

    Examples
    --------
    >>> floor = np.array([list(row) for row in ["####", "#PF#", "#..#", "#..#"]])
    >>> race = gridflood.escape(floor != "#", floor == "P", hazard=floor == "F")
    >>> person = race.people[0]
    >>> person.time, person.margin, person.route.tolist()
    (3.0, 1.0, [[1, 1], [2, 1], [3, 1]])
    >>> race.cells
    CellCounts(safe=5, too_late=1, cut_off=0)
    """
    ground = cells("open", open)
    margins = empty(ground.shape, np.float64)
    race = call(
        "escape",
        open=ground,
        people=locate("people", people),
        margins=margins,
        connectivity=connectivity,
        hazard=locate("hazard", hazard),
        hazard_pace=hazard_pace,
        hazard_delay=hazard_delay,
        arrival=optional_cells("arrival", arrival),
        exit=locate("exit", exit),
        border=border,
        safest=safest,
        cost=optional_cells("cost", cost),
        rule=rule,
        workers=workers,
        **moving(ground, moves),
    )
    columns = [race[name].tolist() for name in ("at", "time", "margin")]
    outcomes = map(_person, *columns, np.split(race["routes"], race["ends"]))
    return Escape(CellCounts(*race["counts"].tolist()), list(outcomes), margins)


def _person(
    at: list[int], time: float, margin: float, route: NDArray[np.int64]
) -> Person:
    if len(route):
        return Person(tuple(at), True, time, margin, None, None, route)
    if margin == -math.inf:
        return Person(tuple(at), False, time, margin, "cut off", None, route)
    return Person(tuple(at), False, time, margin, "too late", abs(margin), route)
