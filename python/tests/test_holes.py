from itertools import pairwise

import numpy as np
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


def each_hole_by_itself(a, connectivity, most):
    structure = ndimage.generate_binary_structure(2, connectivity)
    dual = ndimage.generate_binary_structure(2, 3 - connectivity)
    gaps = ndimage.binary_fill_holes(a != 0, structure) & (a == 0)
    holes, count = ndimage.label(gaps, structure)
    want = a.copy()
    for hole in (holes == n for n in range(1, count + 1)):
        outside = ~ndimage.binary_fill_holes(hole, dual)
        edge = np.unique(a[ndimage.binary_dilation(hole, structure) & outside])
        if len(edge) == 1 and (most is None or hole.sum() <= most):
            want[hole] = edge[0]
    return want


@given(maps((0, 0, 3, 3, 3, 3, 3, 8)), connectivities, st.none() | st.integers(0, 4))
def test_by_value(a, connectivity, most):
    a = a[:20]
    want = each_hole_by_itself(a, connectivity, most)
    assert_array_equal(fill_holes(a, connectivity, max_area=most), want, strict=True)


@given(maps((0, 0, 3, 8), ["u1", ">i4", "f8"], axes=1))
def test_one_axis_by_value(a):
    want, solid = a.copy(), np.flatnonzero(a)
    for left, right in pairwise(solid):
        if a[left] == a[right]:
            want[left:right] = a[left]
    assert_array_equal(fill_holes(a), want, strict=True)


def test_other_labels_spoil_nothing():
    a = np.array([[3, 3, 3, 8], [3, 0, 3, -1], [3, 3, 3, -1]])
    assert_array_equal(fill_holes(a), np.where(a == 0, 3, a))


def test_missing_cells_give_no_value():
    ring = np.array([[7, 7, 7], [7, 0, 7], [7, 7, 7]])
    assert fill_holes(np.ma.masked_equal(ring, 7))[1, 1] == 0
    assert fill_holes(np.where(ring, np.nan, 0))[1, 1] == 0
    assert fill_holes(np.ma.array([7, 0, 7], mask=[1, 0, 0])).tolist() == [None, 0, 7]
