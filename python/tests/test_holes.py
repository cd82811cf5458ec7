import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import cells, connectivities, maps
from numpy.testing import assert_array_equal
from scipy import ndimage

from gridflood import fill_holes


@given(maps((0, 5, 5)), connectivities)
def test_as_scipy(a, connectivity):
    before = a.copy()
    structure = ndimage.generate_binary_structure(2, connectivity)
    want = 5 * ndimage.binary_fill_holes(a != 0, structure)
    assert_array_equal(fill_holes(a, connectivity), want.astype(a.dtype), strict=True)
    assert_array_equal(a, before)


@given(maps(dtypes=["?"], axes=1))
def test_one_axis(a):
    assert_array_equal(fill_holes(a), ndimage.binary_fill_holes(a))


@given(maps((0, 1, 1), ["?"]), st.integers(0, 4))
def test_max_area(a, most):
    holes, _ = ndimage.label(ndimage.binary_fill_holes(a) & ~a)
    small = (holes > 0) & (np.bincount(holes.ravel())[holes] <= most)
    assert_array_equal(fill_holes(a, max_area=most), a | small)


def test_masked_cells_enclose_and_stay():
    a = np.ma.array(cells("101/101/111") == 1, mask=cells("010/000/000"))
    filled = fill_holes(a)
    assert filled.tolist() == [[1, None, 1], [1, 1, 1], [1, 1, 1]]
    assert not filled.data[0, 1]
    assert not np.shares_memory(filled.mask, a.mask)


def test_empty():
    assert fill_holes(np.zeros((0, 3), np.int8)).shape == (0, 3)


@pytest.mark.parametrize("other", [2, np.nan])
def test_several_values_are_refused(other):
    with pytest.raises(NotImplementedError, match="a != 0"):
        fill_holes([[1, 1, 1], [1, 0, 1], [1, 1, other]])
