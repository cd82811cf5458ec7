import numpy as np
import pytest
from hypothesis import given
from maps import INTEGERS, cells, connectivities, maps
from skimage.graph import MCP

from gridflood import Stretch, breach

CELL = cells("0000/0110/0000") == 1


@given(maps((0, 1, 3), INTEGERS), connectivities)
def test_one_place_takes_its_cheapest_route(a, connectivity):
    start, goal = (0, 0), (a.shape[0] - 1, a.shape[1] - 1)
    search = MCP(a.astype(float), fully_connected=connectivity > 1)
    plan = breach(a, start, connectivity, to=goal)
    assert plan.cost == search.find_costs([start])[0][goal]
    assert plan.cost == plan.lower_bound == a[tuple(plan.doors.T)].sum()
    assert plan.found is plan.optimal is True


def test_walls_stay_shut_unless_they_are_doors():
    plan = breach(CELL, (1, 2))
    assert (plan.found, plan.cost, plan.cut_off.tolist()) == (False, np.inf, [[1, 2]])
    plan = breach(CELL, CELL, door=(1, 3))
    assert (plan.cost, plan.groups, plan.doors.tolist()) == (1, 1, [[1, 3]])
    assert breach(CELL, CELL, door=~CELL, heuristic=True).cost == 1


def test_stretches_say_what_they_join():
    places = [(0, 0), (0, 3), (0, 5)]
    plan = breach([[0, 2, 3, 0, 7, 0]], places, together=True)
    assert plan.stretches == [
        Stretch(2, 5, (0, 1), (1, 2)),
        Stretch(1, 7, (0, 4), (2, 3)),
    ]
    assert breach(CELL, CELL, door=(1, 3)).stretches == [Stretch(1, 1, (1, 3), (0, 1))]
    assert breach(CELL, (1, 2)).stretches == []


def test_masked_cells_are_walls():
    assert breach(np.ma.masked_equal(cells("111/107/111"), 1), (1, 1)).cost == 7
    assert not breach(np.ma.array(CELL, mask=~CELL), CELL, door=(1, 3)).found


@pytest.mark.parametrize(
    ("cost", "options", "message"),
    [
        (~CELL, {}, r"\(1, 2\) is on a closed cell"),
        (CELL, {"to": []}, "to has no cell"),
        (CELL, {"to": (1, 1), "together": True}, "to and together"),
        (CELL, {"door": (3, 0)}, r"door at \(3, 0\) is off the map"),
        (CELL * 1, {"door": CELL}, "map of bools"),
    ],
)
def test_bad_input(cost, options, message):
    with pytest.raises(ValueError, match=message):
        breach(cost, (1, 2), **options)
