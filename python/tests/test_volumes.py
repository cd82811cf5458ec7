"""Arrays of three axes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import DTYPES, INTEGERS, LAYOUTS
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import graph, measure

import gridflood

connectivities = st.integers(1, 3)
spacings = st.sampled_from([(1, 1, 1), (2, 2, 2), (5, 0.5, 0.5), (1, 2, 3)])
CUBE = np.ones((3, 4, 5), bool)


@st.composite
def volumes(draw, values=(0, 1), dtypes=DTYPES):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    shape = rng.permutation([*rng.integers(1, 9, 2), rng.choice([1, 3, 7, 64, 67])])
    a = rng.choice(values, shape, p=rng.dirichlet([3] * len(values)))
    return draw(st.sampled_from(LAYOUTS))(a.astype(draw(st.sampled_from(dtypes))))


def ball(connectivity):
    return ndimage.generate_binary_structure(3, connectivity)


@given(volumes(), connectivities, st.sampled_from([None, 1, 3]))
def test_labels_are_scipys(a, connectivity, workers):
    labels, count = gridflood.label(a, connectivity, workers=workers)
    expected, n = ndimage.label(a != 0, ball(connectivity))
    assert (count, labels.dtype) == (n, np.int32)
    assert_array_equal(labels, expected)


@given(volumes((0, 1, 2, 9), INTEGERS), connectivities, st.sampled_from(["i4", "u8"]))
def test_labels_by_value_even_in_place(a, connectivity, dtype):
    # scikit-image numbers in another order if an axis has one cell.
    padded = np.pad(a.astype(int), (0, 1))
    expected = measure.label(padded, connectivity=connectivity)[:-1, :-1, :-1]
    assert_array_equal(gridflood.label(a, connectivity, by_value=True)[0], expected)
    a = a.astype(dtype, order="C")
    gridflood.label(a, connectivity, by_value=True, out=a)
    assert_array_equal(a, expected)


@given(volumes((0, 1, 1), ["?", "u1", "f4"]), connectivities)
def test_cavities_are_scipys(a, connectivity):
    filled = gridflood.fill_holes(a, connectivity)
    assert filled.dtype == a.dtype
    assert_array_equal(filled, ndimage.binary_fill_holes(a, ball(connectivity)))


def test_cavities_by_value_and_size():
    a = np.full((3, 3, 9), 4)
    a[..., 5:] = 7
    a[1, 1] = 4, 0, 4, 4, 0, 7, 0, 0, 7
    assert gridflood.fill_holes(a)[1, 1].tolist() == [4, 4, 4, 4, 0, 7, 7, 7, 7]
    assert gridflood.fill_holes(a, max_area=1)[1, 1, [1, 6]].tolist() == [4, 0]


@given(volumes((0, 0, 3, 90), ["?", "u1", "i8"]), connectivities, st.integers(0, 9))
def test_remove_small(a, connectivity, least):
    labels = ndimage.label(a, ball(connectivity))[0] if a.dtype == bool else a
    kept = np.bincount(labels.ravel())[labels] >= least
    assert_array_equal(gridflood.remove_small(a, least, connectivity), a * kept)


@given(volumes((0, 1, 5, 90), INTEGERS), spacings)
def test_regionprops_are_scikit_images(labels, spacing):
    names = ["label", "bbox", "centroid", "area", "extent", "equivalent_diameter_area"]
    names += ["intensity_mean", "intensity_min", "intensity_max"]
    image = np.random.default_rng(1).random((*labels.shape, 2))
    table = gridflood.regionprops_table(labels, image, names, spacing=spacing)
    if labels.any():
        plain = labels.astype(int)
        expected = measure.regionprops_table(plain, image, names, spacing=spacing)
        assert list(table) == list(expected)
        for name, column in expected.items():
            assert_allclose(table[name], column, atol=1e-12, err_msg=name)


def test_axis_lengths():
    labels = np.random.default_rng(1).integers(0, 5, (6, 9, 14))
    asked = {"properties": ["axis_major_length", "axis_minor_length"]}
    table = gridflood.regionprops_table(labels, spacing=(3, 1, 2), **asked)
    expected = measure.regionprops_table(labels, spacing=(3, 1, 2), **asked)
    assert_allclose(list(table.values()), list(expected.values()))


@given(volumes((0, 1, 5, 90), INTEGERS))
def test_contacts(a):
    turned = [np.moveaxis(a, axis, 0) for axis in range(3)]
    pairs = np.sort(np.hstack([[t[1:].ravel(), t[:-1].ravel()] for t in turned]), 0)
    pairs = pairs[:, (pairs[0] != 0) & (pairs[0] != pairs[1])]
    pairs, sides = np.unique(pairs, axis=1, return_counts=True)
    assert_array_equal(list(gridflood.contacts(a).values()), [*pairs, sides])


@given(volumes((0, 1, 1, 1, 1)), spacings)
def test_distances_are_scipys(a, spacing):
    expected = np.inf if a.all() else ndimage.distance_transform_edt(a != 0, spacing)
    assert_allclose(gridflood.distance_transform(a, spacing=spacing), expected)


@given(volumes((0, 0, 0, 0, 0, 0, 4, 7), INTEGERS), spacings)
def test_expand_labels(a, spacing):
    four, seven = (
        gridflood.distance_transform(a != n, spacing=spacing) for n in (4, 7)
    )
    expected = np.where(four <= seven, 4, 7) * (np.minimum(four, seven) <= 2.1)
    assert_array_equal(gridflood.expand_labels(a, 2.1, spacing=spacing), expected)


@given(volumes((0, 1, 1), ["?"]), st.booleans())
def test_steps_and_nearest_sources(a, as_mask):
    sources = groups = np.argwhere(a)[::17][::-1]
    if as_mask:
        sources = np.zeros(a.shape, np.uint8)
        sources[tuple(groups.T)] = 1
        patches, count = ndimage.label(sources)
        groups = [np.argwhere(patches == n + 1) for n in range(count)]
    search = graph.MCP_Geometric(np.where(a, 1, np.inf), fully_connected=False)
    fields = [search.find_costs(np.atleast_2d(g))[0].copy() for g in groups]
    fields = np.array([np.full(a.shape, np.inf), *fields])
    fields[fields > 6] = np.inf
    nearest = np.ones(a.shape, np.uint16)
    steps = gridflood.cost_distance(a, sources, max=6, nearest=nearest)
    assert_array_equal(steps, fields.min(0))
    assert_array_equal(nearest, fields.argmin(0))


def test_nan_and_masked_cells_have_no_data():
    a = np.ma.masked_equal([[[1.0]], [[np.nan]], [[1]], [[5]], [[1]]], 5)
    assert gridflood.label(a)[0].ravel().tolist() == [1, 0, 2, 0, 3]


@pytest.mark.parametrize("shape", [(0, 2, 2), (2, 0, 2), (2, 2, 0)])
@pytest.mark.parametrize("dtype", [bool, int])
def test_no_cells(shape, dtype):
    a = np.zeros(shape, dtype)
    assert gridflood.label(a, by_value=True)[1] == 0
    assert gridflood.regionprops_table(a)["bbox-5"].size == 0
    assert gridflood.contacts(a)["sides"].size == 0
    for f in (
        gridflood.fill_holes,
        gridflood.expand_labels,
        gridflood.distance_transform,
    ):
        assert f(a).shape == shape
    assert gridflood.remove_small(a, 2).shape == shape
    assert gridflood.cost_distance(a != 0, a != 0).shape == shape


@pytest.mark.parametrize(
    ("name", "arguments", "keywords", "message"),
    [
        ("label", [CUBE, 4], {}, "connectivity must be from 1 to"),
        ("label", [CUBE], {"wrap": 2}, "wrap is for one or two axes"),
        ("label", [CUBE[None]], {}, "one, two or three axes, not 4"),
        ("label", [CUBE], {"out": np.ones((4, 3, 5), int)}, r"shape \(4, 3, 5\)"),
        ("sieve", [CUBE, 2], {}, "one or two axes, not 3"),
        ("fill_depressions", [CUBE * 1.0], {}, "one or two axes, not 3"),
        ("regionprops_table", [CUBE * 1, None, "solidity"], {}, "two axes, not 3"),
        ("cost_distance", [CUBE * 1.0, (0, 0, 0)], {}, "must be bools"),
        ("cost_distance", [CUBE, (0, 0, 0), 2], {}, "connectivity 1"),
        ("cost_distance", [CUBE, (0, 0, 0)], {"spacing": 2}, "spacing is for one"),
        ("cost_distance", [CUBE, (0, 0, 0)], {"wrap": 0}, "wrap is for one"),
        ("cost_distance", [CUBE, (0, 4, 0)], {}, r"\(0, 4, 0\), which is outside"),
        ("cost_distance", [~CUBE, (2, 1, 0)], {}, r"\(2, 1, 0\), which is a closed"),
        ("cost_distance", [CUBE, (0, 0)], {}, r"shape \(n, 3\)"),
        ("cost_matrix", [CUBE, CUBE], {}, "one or two axes, not 3"),
        ("shortest_path", [CUBE, (0, 0, 0), (1, 1, 1)], {}, "one or two axes, not 3"),
        ("breach", [CUBE, CUBE], {}, "one or two axes, not 3"),
        ("escape", [CUBE, CUBE], {}, "one or two axes, not 3"),
    ],
)
def test_refusals(name, arguments, keywords, message):
    with pytest.raises(ValueError, match=message):
        getattr(gridflood, name)(*arguments, **keywords)
