import numpy as np
import pytest
from hypothesis import given
from maps import connectivities, maps
from numpy.testing import assert_array_equal
from scipy import ndimage
from skimage.morphology import reconstruction

from gridflood import fill_depressions

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:skimage")


def reconstructed(heights, connectivity):
    """Missing cells are outlets below all ground."""
    missing = np.isnan(heights)
    ground = np.where(missing, -1, heights)
    inland = ndimage.binary_erosion(np.ones(heights.shape)) & ~missing
    footprint = ndimage.generate_binary_structure(heights.ndim, connectivity)
    filled = reconstruction(np.where(inland, 999, ground), ground, "erosion", footprint)
    return np.where(missing, np.nan, filled)


@given(maps(range(0, 120, 7)), connectivities)
def test_as_scikit_image(a, connectivity):
    before, want = a.copy(), reconstructed(a.astype(float), connectivity)
    got = fill_depressions(a, connectivity)
    assert_array_equal(got, want.astype(a.dtype), strict=True)
    assert_array_equal(a, before)


@given(maps((*range(20), np.nan), ["f4", "f8"]), connectivities)
def test_water_leaves_by_missing_cells(a, connectivity):
    want = reconstructed(a, connectivity)
    assert_array_equal(fill_depressions(a, connectivity), want)
    masked = np.ma.masked_equal(np.nan_to_num(a, nan=50).astype(np.int16), 50)
    got = fill_depressions(masked, connectivity)
    assert_array_equal(got.astype(float).filled(np.nan), want)
    assert (got.data[masked.mask] == 50).all()


@given(maps(range(9), axes=1))
def test_one_axis(a):
    rising, falling = np.maximum.accumulate(a), np.maximum.accumulate(a[::-1])[::-1]
    want = np.minimum(rising, falling).astype(a.dtype)
    assert_array_equal(fill_depressions(a), want, strict=True)


def test_one_axis_with_a_gap():
    a = np.ma.masked_equal([5, 1, 3, 2, -9, 7], -9)
    assert fill_depressions(a).tolist() == [5, 3, 3, 2, None, 7]


def test_heights_that_a_float_cannot_tell_apart():
    top = 2**64 - 1
    a = np.array([[top] * 3, [top, top - 2, top - 1], [top] * 3], np.uint64)
    assert fill_depressions(a)[1].tolist() == [top, top - 1, top - 1]


def test_empty():
    assert fill_depressions(np.zeros((0, 3))).shape == (0, 3)
    assert fill_depressions([]).shape == (0,)
