import math

import numpy as np
import pytest

import gridflood

LINE = np.array([[1, 1, 1, 0, 1]], bool)


def test_any_angle_lists_the_turns():
    ground = np.full((4, 5), 2.0)
    route = gridflood.shortest_path(ground, (0, 0), (3, 4), any_angle=True)
    assert (route.cost, route.path.tolist()) == (10, [[0, 0], [3, 4]])
    router = gridflood.Router(ground, any_angle=True)
    router.set_open((1, 2), False)
    around = router.shortest_path((0, 0), (3, 4))
    assert len(around.path) == 3
    assert around.cost == pytest.approx(
        2 * np.hypot(*np.diff(around.path, axis=0).T).sum()
    )


def test_avoid_walls_makes_ground_dearer():
    field = gridflood.cost_distance(LINE, (0, 0), avoid_walls=(2, 10))
    assert field.tolist() == [[0, 1, 4.5, math.inf, math.inf]]
    route = gridflood.shortest_path(
        np.where(LINE, 3, np.nan), (0, 0), (0, 2), avoid_walls=3
    )
    assert route.cost == pytest.approx(14)
    race = gridflood.escape(LINE, (0, 0), exit=(0, 2), avoid_walls=(2, 10))
    assert race.people[0].time == 4.5
    with pytest.raises(ValueError, match="cannot be changed"):
        gridflood.Router(LINE, avoid_walls=2).set_open((0, 3))
    for bad in [(1, 2, 3), -1]:
        with pytest.raises(ValueError, match="radius"):
            gridflood.cost_distance(LINE, (0, 0), avoid_walls=bad)


def test_snap_moves_an_end():
    route = gridflood.shortest_path(LINE, (0, 2), (0, 0), clearance=1.5, snap=1)
    assert (route.cost, route.snapped) == (1, {"start": (0, 1)})
    assert gridflood.shortest_path(LINE, (0, 0), ~LINE, snap=1).snapped == {
        "goal": (0, 2)
    }
    assert gridflood.shortest_path(LINE, (0, 0), (0, 1), snap=1).snapped == {}
    with pytest.raises(ValueError, match="closed"):
        gridflood.shortest_path(LINE, (0, 0), (0, 3), snap=0.5)


@pytest.mark.parametrize("goal", [(0, 3), (0, 4)])
def test_closest_goes_as_far_as_it_can(goal):
    route = gridflood.shortest_path(LINE, (0, 0), goal, closest=True)
    assert not route.found
    assert (route.closest.cost, route.closest.path[-1].tolist()) == (2, [0, 2])
    assert gridflood.shortest_path(LINE, (0, 0), (0, 1), closest=True).closest is None
