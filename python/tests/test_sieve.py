import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import cells, connectivities, maps
from numpy.testing import assert_array_equal
from scipy import ndimage
from skimage import measure

from gridflood import sieve


def possible_values(a, min_area, connectivity):
    """The regions, and the values that each may end with, however ties fall."""
    labels = measure.label(a.astype(int), background=-1, connectivity=connectivity)
    areas = np.bincount(labels.ravel())
    values = dict(zip(labels.ravel(), a.ravel(), strict=True))
    structure = ndimage.generate_binary_structure(2, connectivity)
    largest = {}
    for region in values:
        inside = labels == region
        around = np.unique(labels[ndimage.binary_dilation(inside, structure) & ~inside])
        largest[region] = set(around[areas[around] == areas[around].max(initial=0)])

    def ends(region):
        reached, front, may_stay = set(), {region}, False
        while front:
            reached |= front
            small = [r for r in front if areas[r] < min_area]
            may_stay |= any(not largest[r] or largest[r] & reached for r in small)
            front = set().union(*(largest[r] for r in small)) - reached
        large = {values[r] for r in reached if areas[r] >= min_area}
        return large | {values[region]} if may_stay else large

    return labels, {region: ends(region) for region in values}


@given(maps((0, 1, 2, 7)), st.integers(0, 8), connectivities)
def test_the_rule(a, min_area, connectivity):
    a = a[:12, :20]
    before, got = a.copy(), sieve(a, min_area, connectivity)
    labels, possible = possible_values(a, min_area, connectivity)
    for region, values in possible.items():
        (value,) = set(got[labels == region])
        assert value in values
    assert got.dtype == a.dtype
    assert_array_equal(a, before)


def test_a_speck():
    assert_array_equal(sieve(cells("33355/37355/33355"), 2), cells("33355/33355/33355"))


def test_missing_cells_stay_and_give_nothing():
    a = np.array([1, np.nan, np.nan, np.nan, 2, 0, 0])
    assert_array_equal(sieve(a, 2), [1, np.nan, np.nan, np.nan, 0, 0, 0])
    masked = np.ma.masked_equal([1, 9, 9, 9, 2, 0, 0], 9)
    assert sieve(masked, 2).tolist() == [1, None, None, None, 0, 0, 0]


def test_empty():
    assert sieve(np.zeros((0, 3), np.int8), 2).shape == (0, 3)


@pytest.mark.parametrize("min_area", [-1, None, 2.5])
def test_a_bad_area(min_area):
    with pytest.raises((ValueError, TypeError), match="min_area"):
        sieve([[1, 2]], min_area)
