import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import DTYPES, INTEGERS, maps
from numpy.testing import assert_allclose
from skimage import measure

from gridflood import regionprops_table

ALL = ["label", "area", "bbox", "centroid"]
ALL += ["intensity_max", "intensity_mean", "intensity_min"]


def assert_same(got, want):
    assert list(got) == list(want)
    for name, column in want.items():
        assert got[name].dtype == column.dtype, name
        assert_allclose(got[name], column, rtol=1e-12, atol=1e-12, err_msg=name)


@given(
    maps((0, 1, 7, 120), INTEGERS),
    st.sampled_from(DTYPES),
    st.sampled_from([(), (2,)]),
    st.sampled_from([None, 2, (0.5, 3)]),
)
def test_as_scikit_image(labels, dtype, channels, spacing):
    image = np.random.default_rng(1).integers(0, 99, labels.shape + channels)
    image = image.astype(dtype)
    plain = labels.astype(int), image.astype(float)
    want = measure.regionprops_table(*plain, ALL, spacing=spacing)
    assert_same(regionprops_table(labels, image, ALL, spacing=spacing), want)


SHAPES = ["area_convex", "solidity", "euler_number", "major_axis_length", "num_pixels"]
SHAPES += ["area_bbox", "extent", "equivalent_diameter_area"]
ELLIPSE = ["axis_minor_length", "eccentricity", "orientation"]


@given(
    maps((0, 1, 7, 120), INTEGERS) | maps([0] * 60 + list(range(20)), INTEGERS),
    st.sampled_from([None, 0.65, (0.5, 3)]),
)
def test_shapes_as_scikit_image(labels, spacing):
    def both(names):
        want = measure.regionprops_table(
            labels.astype(int), None, names, spacing=spacing
        )
        return regionprops_table(labels, None, names, spacing=spacing), want

    assert_same(*both(SHAPES + ["perimeter_crofton"] * np.isscalar(spacing or 1)))

    # Roots near 0 magnify rounding. An axis has two directions, and a circle none.
    def well_posed(table):
        minor, eccentricity, orientation = table.values()
        return [minor**2, eccentricity**2 * np.exp(2j * orientation)]

    assert_allclose(*map(well_posed, both(ELLIPSE)), rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("spacing", [(1, 1), (0.25, 1)])
def test_a_disc_is_round_in_cells_of_any_shape(spacing):
    y, x = np.ogrid[-60 : 60 : spacing[0], -60 : 60 : spacing[1]]
    disc = (np.hypot(y, x) < 50).astype(int)
    names = ["perimeter_crofton", "circularity", "intensity_max"]
    table = regionprops_table(disc, np.ones((*disc.shape, 2)), names, spacing=spacing)
    assert_allclose(np.ravel(list(table.values())), [314, 1, 1, 1], rtol=0.01)


@pytest.mark.parametrize("labels", [np.eye(3, dtype="u2"), np.zeros((3, 3), int)])
def test_types_and_defaults(labels):
    assert_same(regionprops_table(labels), measure.regionprops_table(labels))
    for dtype in ("u1", "f4"):
        arguments = labels, np.ones((3, 3), dtype), [*ALL, "mean_intensity"]
        assert_same(
            regionprops_table(*arguments), measure.regionprops_table(*arguments)
        )


def test_any_id():
    for ids in ([-(2**63), -1, 2**62 + 1], np.array([1, 2**64 - 1], "u8")):
        table = regionprops_table([ids[::-1]], properties="label")
        assert table["label"].tolist() == list(ids)


def test_one_axis_and_none():
    table = regionprops_table([0, 4, 0, 4], None, ["bbox", "centroid"], spacing=2)
    assert {k: v.tolist() for k, v in table.items()} == {
        "bbox-0": [1],
        "bbox-1": [4],
        "centroid-0": [4],
    }
    assert regionprops_table([[]])["bbox-3"].shape == (0,)


def test_no_data_is_left_out():
    labels = np.ma.masked_equal([[1, 1, 1, 2, 9]], 9)
    image = np.ma.masked_equal([[4, np.nan, 8, np.nan, 1]], 8)
    table = regionprops_table(labels, image, ["area", "intensity_mean"])
    assert_same(table, {"area": np.r_[3.0, 1], "intensity_mean": np.r_[4, np.nan]})


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (([[1.0]],), TypeError, "integers"),
        (([[True]],), TypeError, "integers"),
        (([[1]], None, ["colour"]), ValueError, "'colour' is none of"),
        (([1], None, ["solidity"]), ValueError, "solidity needs labels of two axes"),
        (([[1]], None, ["intensity_min"]), ValueError, "needs an intensity_image"),
        (([[1]], [[1, 2]], ["intensity_min"]), ValueError, r"shape \(1, 2\)"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        regionprops_table(*arguments)
