import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from maps import cells, maps
from scipy import ndimage
from skimage import segmentation

import gridflood

axes = st.integers(1, 2)
sizes = st.sampled_from([1, 0.25, 2, 3]) | st.floats(0.01, 100)


def spacings(ndim, sizes=sizes):
    return st.none() | sizes | st.tuples(*[sizes] * ndim)


@given(st.data(), axes, st.sampled_from([1, 30]))
def test_distances_are_scipys(data, ndim, ones):
    a = data.draw(maps((0, *[1] * ones), axes=ndim))
    spacing = data.draw(spacings(ndim))
    assume(not a.all())
    got = gridflood.distance_transform(a, spacing=spacing)
    want = ndimage.distance_transform_edt(a != 0, spacing)
    assert got.dtype == np.float64
    np.testing.assert_allclose(got, want, rtol=0 if spacing is None else 1e-14)


@given(st.data(), axes, st.sampled_from([0, 1, 1.5, 2, 5, 40, np.inf]))
def test_labels_grow_as_scikit_images_and_the_least_wins(data, ndim, distance):
    a = data.draw(maps((*[0] * 40, 1, 2, 9), axes=ndim))
    spacing = data.draw(spacings(ndim, st.sampled_from([1, 0.25, 2, 3])))
    assume(a.any())
    before = a.copy()
    got = gridflood.expand_labels(a, distance, spacing=spacing)
    assert got.dtype == a.dtype
    np.testing.assert_array_equal(a, before)

    values = np.unique(a[a != 0].astype(int))
    each = np.array([ndimage.distance_transform_edt(a != v, spacing) for v in values])
    least = np.where(each.min(0) <= distance, values[each.argmin(0)], 0)
    np.testing.assert_array_equal(got, least)
    untied = (each == each.min(0)).sum(0) == 1
    theirs = segmentation.expand_labels(a.astype(int), distance, spacing or 1)
    np.testing.assert_array_equal(got[untied], theirs[untied])


def test_a_large_map_on_any_number_of_workers():
    a = np.random.default_rng(1).random((2100, 2050)) > 1e-4
    want = ndimage.distance_transform_edt(a)
    for workers in (1, 3):
        assert np.array_equal(gridflood.distance_transform(a, workers=workers), want)


def test_touching_labels_stay_apart():
    got = gridflood.expand_labels(cells("7744000"), 9)
    np.testing.assert_array_equal(got, cells("7744444"))


def test_without_sources():
    assert np.isposinf(gridflood.distance_transform(np.ones((3, 40)))).all()
    assert not gridflood.expand_labels(np.zeros((3, 40), int), np.inf).any()
    assert gridflood.distance_transform(np.ones((0, 4))).shape == (0, 4)
    assert gridflood.expand_labels(np.ones((4, 0), int)).shape == (4, 0)


def test_cells_without_data_are_background():
    masked = np.ma.array([5, 5, 5, 5], mask=[0, 0, 1, 1])
    assert gridflood.distance_transform(masked).tolist() == [2, 1, 0, 0]
    assert gridflood.distance_transform([1, 1, np.nan]).tolist() == [2, 1, 0]
    assert gridflood.expand_labels(masked).tolist() == [5, 5, 5, 0]


@pytest.mark.parametrize("spacing", [0, -1, np.nan, np.inf, (1, 2, 3), (1,), (1, 0)])
def test_bad_spacing_is_refused(spacing):
    for function in (gridflood.distance_transform, gridflood.expand_labels):
        with pytest.raises(ValueError, match="spacing"):
            function([[0, 1]], spacing=spacing)


@pytest.mark.parametrize("distance", [-1, np.nan, None])
def test_a_bad_distance_is_refused(distance):
    with pytest.raises(ValueError, match="distance"):
        gridflood.expand_labels([[0, 1]], distance)
