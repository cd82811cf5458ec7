import numpy as np
import pytest
from hypothesis import given
from maps import cells, connectivities, maps
from numpy.testing import assert_allclose

from gridflood import CellCounts, cost_distance, escape

HALL = cells("0000000/1111101/0000000")


@given(maps((0, 1, 1, 1), ["?", "u1"]), connectivities)
def test_a_hazard_is_its_times_of_arrival(a, connectivity):
    open_cells = np.argwhere(a)
    fire, people = open_cells[:1], open_cells[::9]
    arrival = 2 * cost_distance(a != 0, fire, connectivity) + 0.3
    given = escape(a, people, connectivity, arrival=arrival)
    race = escape(a, people, connectivity, hazard=fire, hazard_pace=2, hazard_delay=0.3)
    assert_allclose(race.margins, given.margins, atol=1e-9)
    assert race.cells.safe == (race.margins > 0).sum()
    assert [p.at for p in race.people] == [tuple(p) for p in people]
    for person in race.people:
        assert person.found == (race.margins[person.at] > 0)
        assert not person.found or tuple(person.route[0]) == person.at


def test_outcomes():
    race = escape(HALL, [(1, 1), (1, 4), (1, 6)], hazard=(1, 3), exit=(1, 0))
    safe, late, shut = race.people
    assert (safe.time, safe.margin, safe.reason) == (1, 2, None)
    assert safe.route.tolist() == [[1, 1], [1, 0]]
    assert (late.found, late.reason, late.late_by) == (False, "too late", 1)
    assert (shut.reason, shut.time, shut.route.shape) == ("cut off", np.inf, (0, 2))
    assert race.cells == CellCounts(safe=3, too_late=2, cut_off=1)
    assert escape(HALL, (1, 6), exit=(1, 0), border=True).people[0].margin == np.inf
    assert escape(HALL).people == []
    assert escape(np.zeros((0, 2))).cells == CellCounts(0, 0, 0)


def test_costs_slow_and_close():
    cost = np.ma.masked_equal([3, 3, 3, 0, 3], 0)
    first, second = escape([1] * 5, [2, 4], exit=0, cost=cost).people
    assert (first.time, second.reason) == (6, "cut off")


def test_safest():
    options = {"exit": [0, 4], "arrival": [2, 9, 9, 9, 9]}
    assert escape([1] * 5, 1, **options).people[0].time == 1
    assert escape([1] * 5, 1, safest=True, **options).people[0].time == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"hazard": (0, 3)}, r"hazard at \(0, 3\) is on a closed cell"),
        ({"exit": (0, 9)}, r"exit at \(0, 9\) is off the map"),
        ({"hazard_pace": 0}, "hazard_pace must be above 0"),
        ({"arrival": HALL, "hazard_delay": 1}, "arrival cannot be given with"),
        ({"cost": HALL.T}, r"cost has the shape \(7, 3\), but open has \(3, 7\)"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        escape(HALL, (1, 1), **options)
