"""Links, routers that change, and flow fields."""

import copy
import itertools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

import gridflood

INF = np.inf


def all_pairs(cost, links, rule="mean"):
    """SciPy's Dijkstra over four neighbours and the links, by (from, to) cell."""
    steps = np.full(cost.shape * 2, INF)
    for a in np.ndindex(cost.shape):
        for b in np.ndindex(cost.shape):
            if abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 and cost[a] + cost[b] < INF:
                steps[a + b] = cost[b] if rule == "enter" else (cost[a] + cost[b]) / 2
    for a, b, price in links:
        if cost[a] + cost[b] < INF:
            steps[a + b] = steps[b + a] = min(price, steps[a + b])
    graph = csgraph_from_dense(steps.reshape(cost.size, -1), null_value=INF)
    return dijkstra(graph).reshape(steps.shape)


def draw(seed):
    rng = np.random.default_rng(seed)
    cost = rng.choice([1, 1, 3, INF], (7, 9))
    places = [tuple(p) for p in rng.permutation(np.argwhere(cost < INF)).tolist()]
    links = [(places[i], places[-i], rng.choice([0, 1, 4.5])) for i in (1, 2, 3)]
    return rng, cost, places, links


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("rule", ["mean", "enter"])
def test_links_as_scipy(seed, rule):
    _, cost, places, links = draw(seed)
    want, moves = all_pairs(cost, links, rule), {"links": links, "rule": rule}
    a, b = places[0], places[5]
    assert_allclose(gridflood.cost_distance(cost, a, **moves), want[a])
    assert gridflood.shortest_path(cost, a, b, **moves).cost == want[a + b]
    assert gridflood.cost_matrix(cost, [a, b], **moves)[1, 0] == want[b + a]
    to_b = want[:, :, b[0], b[1]]
    assert_allclose(gridflood.corridor(cost, a, b, **moves), want[a] + to_b)

    flow = gridflood.flow_field(cost, b, **moves)
    assert_allclose(flow.distance, to_b)
    assert_array_equal(flow.next[..., 0] < 0, to_b == INF)
    for start in places:
        path = [tuple(p) for p in flow.path(start).tolist()]
        assert path[:1] + path[-1:] == ([start, b] if to_b[start] < INF else [])
        paid = sum(want[p + q] for p, q in itertools.pairwise(path))
        assert not path or paid == to_b[start]


@pytest.mark.parametrize("seed", range(12))
def test_a_changed_router_as_scipy(seed):
    rng, cost, places, links = draw(seed)
    original = cost.copy()
    router = gridflood.Router(original, links=links)
    for turn in range(8):
        cells = np.unique(rng.integers(0, cost.shape, (3, 2)), axis=0)
        cost[tuple(cells.T)] = new = rng.choice([0.5, 1, 7, INF], len(cells))
        router.set_cost(cells, new)
        if turn % 3 == 1:
            router.expect(10**9)
        elif turn % 3 == 2:
            router = pickle.loads(pickle.dumps(router))
        want = all_pairs(cost, links)
        for a, b in zip(places[:5], places[-5:], strict=True):
            if cost[a] + cost[b] < INF:
                assert router.shortest_path(a, b).cost == want[a + b]
    assert_array_equal(original, draw(seed)[1])


def test_doors():
    floor = np.array([[1, 0, 1], [1, 0, 1]], bool)
    router, right = gridflood.Router(floor), np.array([[0, 1, 1], [0, 0, 0]], bool)
    assert router.shortest_path((0, 0), right).cost == INF
    shut = copy.copy(router)
    router.set_open(~floor)
    assert router.shortest_path((0, 0), right).cost == 1
    router.set_open([(0, 1), (1, 1)], [False, True])
    assert router.shortest_path((0, 0), right).cost == 4
    assert shut.shortest_path((0, 0), right).cost == INF
    with pytest.raises(ValueError, match=r"\(5, 0\) is off the map"):
        router.set_open([(0, 1), (5, 0)])
    with pytest.raises(ValueError, match=r"\(1, 1\) has a negative cost"):
        router.set_cost([(0, 1), (1, 1)], [1, -1])
    assert router.shortest_path((0, 0), right).cost == 4
    with pytest.raises(ValueError, match="2 cells but 3 values"):
        router.set_cost(~floor, [1, 2, 3])
    with pytest.raises(ValueError, match="cannot be changed"):
        gridflood.Router(floor, clearance=1).set_open((0, 1))


def test_a_hazard_takes_the_stairs():
    floors = np.array([[1, 1, 1, 0, 1, 1]], bool)
    race = gridflood.escape(
        floors,
        (0, 2),
        hazard=(0, 0),
        hazard_pace=2,
        exit=(0, 5),
        links=[(0, 2, 0, 4, 3)],
    )
    assert race.people[0].route.tolist() == [[0, 2], [0, 4], [0, 5]]
    assert race.people[0].time == 4
    assert race.margins[0, 4] == 4 + 2 * 3


def test_ways_to_write_links():
    row = np.array([True, False, True])
    for links in ([((0, 0), (0, 2))], [[0, 0, 0, 2]], np.array([[0, 2, 0, 0, 1]])):
        assert gridflood.cost_distance([row], (0, 0), links=links)[0, 2] == 1
    assert gridflood.flow_field(row, 0, links=[(0, 2)]).next.tolist() == [
        [0],
        [-1],
        [0],
    ]
    for links, message in [
        ([(0, 0, 0, 1)], r"link's end at \(0, 1\) is on a closed cell"),
        ([(0, 0, 4, 2)], r"\(4, 2\) is off the map"),
        ([(0, 0, 0, 2, -1)], "not a number from 0"),
        ([(0, 0, 0, 1.5)], "no coordinate"),
        ((0, 0, 0, 2), "two positions"),
    ]:
        with pytest.raises(ValueError, match=message):
            gridflood.cost_distance([row], (0, 0), links=links)
