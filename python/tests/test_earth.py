import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csgraph

from gridflood import (
    Router,
    corridor,
    cost_distance,
    cost_matrix,
    escape,
    shortest_path,
)

INF = np.inf
NORTH = (10, 1, 0, 62, 0, -1)  # Row 1 lies at 60.5°N.


def all_pairs(cost, heights, side, wrap, rule):
    """SciPy's Dijkstra over Tobler's times, with 8 neighbours that cut corners."""
    steps = np.full((cost.size, cost.size), INF)
    for a in np.ndindex(cost.shape):
        for d in set(np.ndindex(3, 3)) - {(1, 1)}:
            b = [a[i] + d[i] - 1 for i in (0, 1)]
            b = tuple(n % cost.shape[i] if i in wrap else n for i, n in enumerate(b))
            if min(b) < 0 or b[0] == cost.shape[0] or b[1] == cost.shape[1]:
                continue
            length = side * np.hypot(d[0] - 1, d[1] - 1)
            speed = np.exp(-3.5 * abs((heights[b] - heights[a]) / length + 0.05)) / 0.6
            price = cost[b] if rule == "enter" else (cost[a] + cost[b]) / 2
            pair = np.ravel_multi_index(np.transpose([a, b]), cost.shape)
            steps[tuple(pair)] = length / speed * price
    return csgraph.dijkstra(np.where(np.isfinite(steps), steps, 0))


@pytest.mark.parametrize("wrap", [(), (0,), (1,), (0, 1)])
@pytest.mark.parametrize("rule", ["mean", "enter"])
def test_walking_as_scipy(wrap, rule):
    rng = np.random.default_rng(len(wrap))
    cost, heights = rng.integers(1, 5, (7, 9)), 20 * rng.random((7, 9))
    heights[3, 2:6] = np.nan
    want = all_pairs(cost, heights, 30, wrap, rule)
    start, goal, last = (0, 0), (6, 8), cost.size - 1
    o = {"connectivity": 2, "cut_corners": "always", "rule": rule, "wrap": wrap}
    o |= {"spacing": 30, "elevation": np.ma.masked_invalid(heights)}

    assert_allclose(cost_distance(cost, start, **o).ravel(), want[0])
    assert_allclose(corridor(cost, start, goal, **o).ravel(), want[0] + want[:, last])
    places = [0, 13, last]
    matrix = cost_matrix(cost, np.transpose(np.unravel_index(places, cost.shape)), **o)
    assert_allclose(matrix, want[np.ix_(places, places)])
    route = shortest_path(cost, start, goal, **o)
    assert route.cost == pytest.approx(want[0, last])
    router = pickle.loads(pickle.dumps(Router(cost, **o)))
    assert router.shortest_path(goal, start).cost == pytest.approx(want[last, 0])
    race = escape(np.ones(cost.shape), start, exit=goal, cost=cost, **o)
    assert race.people[0].time == pytest.approx(want[0, last])


def test_a_router_keeps_its_own_heights():
    heights = np.array([0.0, 10])
    router = Router([True, True], spacing=100, elevation=heights)
    heights[:] = 0
    assert router.shortest_path(0, 1).cost == pytest.approx(60 * np.exp(0.525))


def test_a_row_that_wraps():
    route = shortest_path(np.ones(9, bool), 0, 8, wrap=0)
    assert (route.cost, route.path.tolist()) == (1, [[0], [8]])
    assert escape(np.ones((5, 5)), (2, 0), wrap=1).people[0].time == 3


def test_degrees_as_pyproj():
    field = cost_distance(np.ones((3, 3), bool), (1, 0), geodesic=NORTH)
    assert_allclose([field[1, 1], field[0, 0]], [54955.33, 111429.10], rtol=2e-5)


def test_matrix_of_patches():
    ground, places = np.array([1, 1, 1, 1, 0, 1]) > 0, np.array([1, 1, 0, 1, 0, 1]) > 0
    want = [[0, 2, INF], [2, 0, INF], [INF, INF, 0]]
    assert_array_equal(cost_matrix(ground, places), want)
    assert cost_matrix(ground, places, max=1)[0, 1] == INF
    assert cost_matrix(ground, []).shape == (0, 0)


def test_a_mask_passes_over_cells_without_height():
    o = {"spacing": 1, "elevation": [0, np.nan, 0]}
    assert_array_equal(cost_distance([1, 1, 1], np.ones(3, bool), **o), [0, INF, 0])
    assert len(escape([1, 1, 1], np.ones(3, bool), **o).people) == 2


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"elevation": np.zeros((3, 3))}, "give spacing or geodesic"),
        ({"elevation": np.zeros((2, 3)), "spacing": 1}, "elevation has the shape"),
        ({"geodesic": True}, "geodesic"),
        ({"geodesic": (1, 2)}, "six numbers"),
        ({"geodesic": (0, 30, 0, 4e6, 0, -30)}, "not in longitude and latitude"),
        ({"geodesic": NORTH, "spacing": 2}, "cannot be given with spacing"),
        ({"geodesic": NORTH, "wrap": 0}, "only the last axis"),
        ({"wrap": 1, "clearance": 2}, "clearance cannot be given"),
        ({"wrap": 2}, "names axis 2"),
    ],
)
def test_refusals(keywords, message):
    with pytest.raises(ValueError, match=message):
        cost_distance(np.ones((3, 3)), (0, 0), **keywords)
