import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import FLOATS, cells, connectivities, maps
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage.graph import MCP, MCP_Geometric

from gridflood import Router, cost_distance, shortest_path

INF, NAN = np.inf, np.nan
grounds = maps((0, 1, 3, 9)) | maps((0.5, 1, 4, NAN, INF), FLOATS)


def as_costs(a):
    """The map as scikit-image takes it, and its open cells."""
    plain = np.where(a, 1.0, INF) if a.dtype == bool else a.astype(float)
    return np.where(np.isnan(plain), INF, plain), np.argwhere(np.isfinite(plain))


@given(grounds, connectivities, st.sampled_from([None, (2, 0.5)]))
def test_mean_as_scikit_image(a, connectivity, spacing):
    plain, open_cells = as_costs(a)
    sources = open_cells[::37]
    search = MCP_Geometric(plain, fully_connected=connectivity > 1, sampling=spacing)
    want = search.find_costs(sources)[0] if len(sources) else np.full(a.shape, INF)
    got = cost_distance(a, sources, connectivity, cut_corners="always", spacing=spacing)
    assert_allclose(got, want, rtol=1e-12)
    assert got.flags.owndata


@given(maps((1, 3, 9), ["u1", "i8", "f4"]))
def test_enter_as_scikit_image(a):
    want = MCP(a.astype(float), fully_connected=False).find_costs([(0, 0)])[0]
    assert_array_equal(cost_distance(a, (0, 0), rule="enter"), want - a[0, 0])


@given(grounds, connectivities, st.sampled_from(["never", "one", "always"]))
def test_routes_cost_what_the_field_says(a, connectivity, corners):
    plain, open_cells = as_costs(a)
    router = Router(a, connectivity, cut_corners=corners)
    for start, goal in zip(open_cells[:3], open_cells[::-1], strict=False):
        want = cost_distance(a, start, connectivity, cut_corners=corners)[tuple(goal)]
        once = shortest_path(a, start, goal, connectivity, cut_corners=corners)
        for route in (once, router.shortest_path(start, goal)):
            assert route.found is bool(want < INF)
            assert route.cost == pytest.approx(want)
            if not route.found:
                assert route.path.shape == (0, 2)
                continue
            assert_array_equal(route.path[[0, -1]], [start, goal])
            under, steps = plain[tuple(route.path.T)], np.diff(route.path, axis=0)
            paid = np.hypot(*steps.T) @ (under[1:] + under[:-1]) / 2
            assert paid == pytest.approx(want)


@given(maps((0, 1, 1, 1, 1, 1), ["?"]), st.sampled_from([1.5, 2.5]))
def test_clearance_as_scipy(a, radius):
    fits = a if a.all() else ndimage.distance_transform_edt(a) >= radius
    assert_array_equal(cost_distance(a, a, clearance=radius) == 0, fits)


def test_nearest_and_max():
    nearest = np.zeros(10, ">i2")[::2]
    field = cost_distance([1, 1, 1, 5, 1], [0, 4], nearest=nearest, max=2)
    assert (field.tolist(), nearest.tolist()) == ([0, 1, 2, INF, 0], [1, 1, 1, 0, 2])
    nearest = np.zeros((1, 6), np.int32)
    cost_distance(np.ones((1, 6)), cells("110001") == 1, nearest=nearest)
    assert nearest.tolist() == [[1, 1, 1, 1, 2, 2]]
    assert cost_distance([True] * 4, 0, spacing=0.05, max=0.15)[3] < INF


def test_places():
    cost = np.ma.masked_less([[1, -9, 1], [1, 1, NAN]], 0)
    mask = cells("010/011")
    for place in ((1, 1), [[1, 1]], [1.0, 1.0], np.uint8([1, 1]), mask, mask == 1):
        assert cost_distance(cost, place).tolist() == [[2, INF, INF], [1, 0, INF]]
    assert np.isinf(cost_distance(cost, [])).all()
    assert cost_distance(np.zeros((0, 3)), []).shape == (0, 3)
    assert shortest_path([1, 2, 3], 2, 0).path.tolist() == [[2], [1], [0]]
    assert Router(cost).shortest_path((0, 0), mask).cost == 2


def test_a_router_keeps_its_own_map():
    cost = np.array([[1.0, 2, 3]])
    router = Router(cost)
    cost[:] = -1
    for each in (router, pickle.loads(pickle.dumps(router))):
        assert each.shortest_path((0, 0), (0, 2)).cost == 4


@pytest.mark.parametrize(
    ("sources", "options", "error", "message"),
    [
        ((0, 2), {}, ValueError, r"source at \(0, 2\) is on a closed cell"),
        ((2, 0), {}, ValueError, r"\(2, 0\) is off the map, which is \(2, 3\)"),
        ((0, -1), {}, ValueError, r"\(0, -1\) is off the map"),
        ((0, 0.5), {}, ValueError, "0.5, which is no coordinate"),
        ((0, 2**62), {}, ValueError, "no coordinate"),
        ((0, 0, 0), {}, ValueError, r"sources has the shape \(3,\)"),
        (np.ones((3, 2), bool), {}, ValueError, r"sources has the shape \(3, 2\)"),
        (None, {}, TypeError, "not None"),
        ("S", {}, TypeError, "sources"),
        ((0, 0), {"rule": "sum"}, ValueError, "rule must be one of 'mean', 'enter'"),
        ((0, 0), {"cut_corners": True}, TypeError, "cut_corners must be a string"),
        ((0, 0), {"diagonal": 0}, ValueError, "diagonal must be above 0"),
        ((0, 0), {"spacing": (1, 2, 3)}, ValueError, "spacing"),
        ((0, 0), {"spacing": 0}, ValueError, "spacing"),
        ((0, 0), {"clearance": -1}, ValueError, "clearance"),
        ((0, 0), {"max": NAN}, ValueError, "not a number from 0 up"),
        ((0, 0), {"nearest": True}, TypeError, "nearest must be an array"),
        ((0, 0), {"corners": "one"}, TypeError, "keyword argument 'corners'"),
    ],
)
def test_bad_input(sources, options, error, message):
    with pytest.raises(error, match=message):
        cost_distance([[1, 1, NAN], [1, 1, 1]], sources, **options)


def test_a_negative_cost_is_named():
    with pytest.raises(ValueError, match=r"cell \(0, 2\) has a negative cost, -3"):
        shortest_path([[1, 1, -3]], (0, 0), (0, 1))
    with pytest.raises(ValueError, match="cell 2 has a negative cost"):
        Router([1, 1, -3])
