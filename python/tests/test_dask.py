"""Any chunking gives the answer of one array in memory."""

import subprocess
import sys
import weakref

import dask
import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

import gridflood
from gridflood._dask import distance, shuffle

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with dask.config.set(scheduler="synchronous"):
        yield


def any_shape(rng, axes=(1, 2, 2, 3, 3)):
    ndim = rng.choice(axes)
    return tuple(rng.integers(1, (40, 22, 11)[ndim - 1], ndim).tolist())


def cut(rng, a):
    """Cut anywhere, so that chunks may be empty, ragged or one cell thick."""
    cuts = (np.sort(rng.integers(0, n + 1, rng.integers(7 - a.ndim))) for n in a.shape)
    chunks = (np.diff([0, *c, n]).tolist() for c, n in zip(cuts, a.shape))
    return da.from_array(a, tuple(map(tuple, chunks)))


def spoiled(rng, a):
    """Sometimes take the data from some cells."""
    if a.dtype.kind == "f":
        a = np.where(rng.random(a.shape) < 0.03, np.nan, a)
    if rng.random() < 0.25:
        return np.ma.MaskedArray(a, rng.random(a.shape) < 0.05)
    return a


def any_map(rng, shape, dtypes=("?", "?", "u1", ">i4", "u8", "f4")):
    values = np.kron(rng.integers(1, 3, shape), np.ones((5,) * len(shape), int))
    values = values[tuple(map(slice, shape))] * (rng.random(shape) < rng.random() + 0.1)
    return spoiled(rng, values.astype(rng.choice(dtypes)))


def assert_same(lazy, expected, chunks=None):
    assert lazy.dtype == expected.dtype and chunks in (None, lazy.chunks)
    found = lazy.compute()
    np.testing.assert_array_equal(np.asarray(found), np.asarray(expected))
    np.testing.assert_array_equal(*map(np.ma.getmaskarray, (found, expected)))


@given(seeds)
def test_label(rng):
    a = any_map(rng, any_shape(rng))
    options = {
        "connectivity": rng.integers(a.ndim) + 1,
        "by_value": rng.random() < 0.5,
        "wrap": [k for k in range(a.ndim) if a.ndim < 3 and rng.random() < 0.3],
    }
    expected, expected_count = gridflood.label(a, **options)
    chunked = cut(rng, a)
    labels, count = gridflood.label(chunked, **options)
    assert_same(labels, expected, chunked.chunks)
    assert int(count) == expected_count


@pytest.mark.parametrize("chunks", [1, 2, (1, 4), (4, 1), 3])
def test_a_diagonal_across_seams(chunks):
    a = da.from_array(np.eye(4)[::-1], chunks)
    assert [int(gridflood.label(a, n)[1]) for n in (1, 2)] == [4, 1]


def test_a_deep_tree_numbers_as_scipy():
    a = np.random.default_rng(1).random((190, 210)) < 0.58
    assert_same(gridflood.label(da.from_array(a, (10, 11)))[0], ndimage.label(a)[0])


def test_labels_are_wide_where_they_could_be_many():
    assert gridflood.label(da.zeros((70_000, 70_000), dtype=bool))[0].dtype == np.int64


@given(seeds)
def test_remove_small(rng):
    a = any_map(rng, any_shape(rng))
    if a.dtype.kind in "iu":
        a *= rng.integers(1, 40, a.shape).astype(a.dtype)
    arguments = rng.integers(12), rng.integers(a.ndim) + 1
    expected = gridflood.remove_small(a, *arguments)
    assert_same(gridflood.remove_small(cut(rng, a), *arguments), expected)


@given(seeds)
def test_fill_holes(rng):
    a = any_map(rng, any_shape(rng))
    options = {"connectivity": rng.integers(a.ndim) + 1}
    options["max_area"] = rng.choice([None, None, 0, 2, 5])
    expected = gridflood.fill_holes(a, **options)
    assert_same(gridflood.fill_holes(cut(rng, a), **options), expected)


@pytest.mark.parametrize("ndim", [2, 3])
def test_an_island_does_not_keep_a_hole_open(ndim):
    a = np.pad(np.pad(np.full((2,) * ndim, 9), 2), 1, constant_values=4)
    assert_same(gridflood.fill_holes(da.from_array(a, 3)), np.where(a, a, 4))
    a[(0,) + (3,) * (ndim - 1)] = 5
    assert_same(gridflood.fill_holes(da.from_array(a, 3)), a)


PROPERTIES = [
    *("label", "bbox", "centroid", "num_pixels", "area", "area_bbox", "extent"),
    *("equivalent_diameter", "mean_intensity", "intensity_min", "intensity_max"),
]


@given(seeds)
def test_regionprops_table(rng):
    shape = any_shape(rng)
    labels = spoiled(rng, rng.integers(-2, rng.integers(1, 60), shape, np.int16))
    channels = (2,) * rng.integers(2)
    image = spoiled(rng, rng.integers(99, size=shape + channels).astype(float))
    spacing = rng.random(len(shape)) + 0.5 if rng.random() < 0.5 else None
    expected = gridflood.regionprops_table(labels, image, PROPERTIES, spacing=spacing)
    if rng.random() < 0.7:
        image = cut(rng, image)
    table = gridflood.regionprops_table(
        cut(rng, labels), image, PROPERTIES, spacing=spacing
    )
    pd.testing.assert_frame_equal(
        table.compute(), pd.DataFrame(expected), check_exact=True
    )


def test_labels_past_63_bits():
    labels = da.from_array(np.array([[2**64 - 1, 1], [2**64 - 2, 1]], np.uint64), 1)
    table = gridflood.regionprops_table(labels).compute()
    assert table["label"].tolist() == [1, 2**64 - 2, 2**64 - 1]
    assert gridflood.remove_small(labels, 2).compute().tolist() == [[0, 1], [0, 1]]


def test_no_task_holds_all_the_labels(monkeypatch):
    sizes, stack = [], shuffle._stack

    def measured(*tables):
        sizes.append(sum(len(t["label"]) for t in tables))
        return stack(*tables)

    monkeypatch.setattr(shuffle, "_stack", measured)
    labels = da.from_array(np.arange(1, 160_001).reshape(400, 400), 40)
    assert len(gridflood.regionprops_table(labels)) == 160_000
    assert max(sizes) < 160_000 / 8


@given(seeds)
def test_cost_distance(rng):
    shape = any_shape(rng, [2])
    cost = rng.random(shape) * 9 * (rng.random(shape) > 0.15)
    cost = spoiled(rng, cost.astype(rng.choice(["?", "u1", "f4", "f8"])))
    choices = {
        "rule": ["enter"],
        "max": [12.5],
        "diagonal": [1.0, 2.5],
        "cut_corners": ["one", "always"],
        "wrap": [0, 1, (0, 1)],
        "spacing": [(0.3, 2)],
    }
    options = {
        k: v[rng.integers(len(v))] for k, v in choices.items() if rng.random() < 0.3
    }
    options["connectivity"] = rng.integers(2) + 1
    if not options.keys() & {"spacing", "max"} and rng.random() < 0.3:
        options |= {"geodesic": (0, 2, 0, 90, 0, -3), "wrap": (1,) * rng.integers(2)}
    if options.keys() & {"spacing", "geodesic"} and rng.random() < 0.5:
        options["elevation"] = spoiled(rng, rng.random(shape))
    sources = rng.random(shape) < 0.02
    expected = gridflood.cost_distance(cost, sources, **options)
    if rng.random() < 0.5:
        sources = np.argwhere(sources & (expected == 0))
    elif rng.random() < 0.5:
        sources = cut(rng, sources * 0.5)
    assert_same(gridflood.cost_distance(cut(rng, cost), sources, **options), expected)


def test_only_chunks_whose_border_fell_are_visited(monkeypatch):
    visited, visit = [], distance._visit

    def noted(search, box, *rest):
        visited.append(box.start[1] // 5)
        return visit(search, box, *rest)

    monkeypatch.setattr(distance, "_visit", noted)
    cost = np.ones((5, 50))
    cost[:, 12], cost[:, 37] = 100, np.nan
    with dask.config.set(num_workers=1):
        gridflood.cost_distance(da.from_array(cost, 5), (2, 21)).compute()
    assert visited == [4, 3, 5, 2, 6, 7, 1, 0]


CALLS = {
    "label": lambda a: gridflood.label(a)[0],
    "count": lambda a: gridflood.label(a)[1],
    "remove_small": lambda a: gridflood.remove_small(a > 0, 3),
    "remove_small labels": lambda a: gridflood.remove_small(a, 3),
    "fill_holes": lambda a: gridflood.fill_holes(a > 0),
    "fill_holes by value": gridflood.fill_holes,
    "regionprops_table": lambda a: gridflood.regionprops_table(a, a, PROPERTIES),
    "cost_distance": lambda a: gridflood.cost_distance(a, a > 0),
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


@every_call
def test_the_graph_is_lazy_and_linear(call):
    def never(chunk):
        raise AssertionError("a chunk was computed")

    def size(side):
        a = da.ones((side, side), chunks=1).map_blocks(never, meta=np.ones((0, 0), int))
        tasks = dict(call(a).__dask_graph__())
        return sum(1 + len(dask.core.get_dependencies(tasks, key)) for key in tasks)

    assert size(32) < 17.5 * size(8)


@every_call
def test_unknown_chunk_sizes(call):
    a = da.ones((4, 4), chunks=2, dtype=int)
    with pytest.raises(ValueError, match=r"unknown size.*compute_chunk_sizes"):
        call(a[a[:, 0] > 0])


@every_call
@pytest.mark.parametrize("shape", [(0, 4), (4, 0)])
def test_no_cells(call, shape):
    expected = call(np.zeros(shape, int))
    found = call(da.zeros(shape, dtype=int, chunks=2)).compute()
    if isinstance(expected, dict):
        pd.testing.assert_frame_equal(found, pd.DataFrame(expected))
    else:
        np.testing.assert_array_equal(found, expected, strict=True)


def test_chunks_are_read_again_and_not_kept():
    def alive():
        return sum(chunk() is not None for chunk in made)

    def read(chunk):
        chunk = chunk + 1
        made.append(weakref.ref(chunk))
        most.append(alive())
        return chunk

    made, most = [], []
    a = da.zeros((40, 40), chunks=5).map_blocks(read, meta=np.ones((0, 0)))
    labels, _ = gridflood.label(gridflood.remove_small(a, 4))
    assert labels.sum().compute() == 1600
    assert len(made) == 3 * 64 and max(most) <= 2


def test_a_chunk_made_from_its_neighbours_is_made_once():
    def smooth(chunk):
        calls.append(1)
        return ndimage.maximum_filter(chunk, 3)

    calls, a = [], np.random.default_rng(2).random((40, 40)) < 0.03
    grown = da.from_array(a, 5).map_blocks(np.copy).map_overlap(smooth, 1, meta=a)
    assert_same(
        gridflood.label(grown)[0], ndimage.label(ndimage.maximum_filter(a, 3))[0]
    )
    assert len(calls) == 64


def test_chunks_that_change_are_refused():
    rng = np.random.default_rng(1)
    a = da.zeros((40, 40), chunks=20).map_blocks(
        lambda chunk: rng.random(chunk.shape) < 0.5, dtype=bool
    )
    with pytest.raises(ValueError, match="the same each time"):
        gridflood.label(a)[0].compute()
    assert gridflood.label(a.persist())[0].max().compute() > 1


def test_a_data_array_stays_lazy():
    a = xarray.DataArray(np.eye(4))
    assert_same(gridflood.label(a.chunk(2))[0], gridflood.label(a)[0])


ONES = da.ones((4, 4), chunks=2, dtype=int)


@pytest.mark.parametrize(
    ("function", "arguments", "options", "message"),
    [
        ("label", [ONES], {"out": np.ones((4, 4), int)}, "out cannot"),
        ("label", [ONES, 3], {}, "connectivity"),
        ("label", [ONES], {"wrap": 2}, "axis 2"),
        ("label", [ONES * 1j], {}, "real numbers"),
        ("label", [ONES[None, None]], {}, "axes"),
        ("remove_small", [ONES, "3"], {}, "min_area"),
        ("fill_holes", [ONES], {"max_area": -1}, "negative"),
        ("regionprops_table", [ONES * 0.5], {}, "integers"),
        ("regionprops_table", [ONES, None, ["solidity"]], {}, "solidity is a shape"),
        ("regionprops_table", [ONES, None, ["intensity_max"]], {}, "intensity_image"),
        ("regionprops_table", [ONES, ONES[1:], ["intensity_max"]], {}, r"\(3, 4\)"),
        ("cost_distance", [ONES[None], (0, 0, 0)], {}, "two axes"),
        ("cost_distance", [ONES, (0, 4)], {}, r"\(0, 4\) is no cell"),
        ("cost_distance", [ONES, (0, 0.5)], {}, "no cell"),
        ("cost_distance", [ONES, ONES[1:]], {}, r"\(3, 4\)"),
        ("cost_distance", [ONES, (0, 0)], {"nearest": ONES}, "nearest cannot"),
        ("cost_distance", [ONES, (0, 0)], {"clearance": 2}, "clearance cannot"),
        ("cost_distance", [ONES, (0, 0)], {"rule": "leave"}, "rule"),
        ("cost_distance", [ONES, (0, 0)], {"speed": 2}, "speed"),
    ],
)
def test_refused_at_once(function, arguments, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        getattr(gridflood, function)(*arguments, **options)


@pytest.mark.parametrize(("value", "cause"), [(-1, "negative"), (np.nan, "closed")])
def test_a_bad_cell_is_named_in_the_whole_map(value, cause):
    cost = np.ones((6, 6))
    cost[5, 3] = value
    with pytest.raises(ValueError, match=rf"\(5, 3\).*{cause}"):
        gridflood.cost_distance(da.from_array(cost, 2), (5, 3)).compute()


def test_dask_is_imported_only_for_its_arrays():
    code = (
        "import gridflood, sys; gridflood.label([1]); sys.exit('dask' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
