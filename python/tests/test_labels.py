from collections import Counter
from inspect import signature

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import FLOATS, INTEGERS, connectivities, maps
from numpy.testing import assert_array_equal
from skimage import graph, morphology

from gridflood import contacts, remove_small


def rows(table):
    return list(zip(*(table[key].tolist() for key in ("a", "b", "sides")), strict=True))


@given(maps((0, 1, 2, 7, 120), INTEGERS))
def test_contacts_are_counted_side_by_side(labels):
    sides = Counter()
    for a in (labels, labels.T):
        for pair in zip(a[1:].ravel().tolist(), a[:-1].ravel().tolist(), strict=True):
            if 0 not in pair and pair[0] != pair[1]:
                sides[min(pair), max(pair)] += 1
    assert rows(contacts(labels)) == sorted((*pair, n) for pair, n in sides.items())


@given(maps(range(12), ["i4"]).map(lambda a: a[:12, :12].copy()))
def test_contacts_are_scikit_images_graph(labels):
    edges = {tuple(sorted(edge)) for edge in graph.RAG(labels).edges if 0 not in edge}
    assert {row[:2] for row in rows(contacts(labels))} == edges


def test_contacts_of_any_id_or_of_none():
    assert rows(contacts([2**62 + 1, -5, 0, 3])) == [(-5, 2**62 + 1, 1)]
    assert rows(contacts(np.array([[2**64 - 1], [1]], "u8"))) == [(1, 2**64 - 1, 1)]
    assert rows(contacts(np.ma.masked_equal([[1, 2, 3]], 3))) == [(1, 2, 1)]
    assert rows(contacts([[]])) == rows(contacts([[0, 4]])) == []
    with pytest.raises(TypeError, match="integers"):
        contacts([[0.5]])


@pytest.mark.filterwarnings("ignore:Only one label")
@given(
    maps(dtypes=["?"]) | maps(range(100), INTEGERS), st.integers(0, 9), connectivities
)
def test_remove_small_as_scikit_image(a, min_area, connectivity):
    plain, before = a.astype(bool if a.dtype == bool else int), a.copy()
    size = {"max_size": max(min_area - 1, 0)}
    if "max_size" not in signature(morphology.remove_small_objects).parameters:
        size = {"min_size": min_area}  # before scikit-image 0.26
    want = morphology.remove_small_objects(plain, connectivity=connectivity, **size)
    got = remove_small(a, min_area, connectivity)
    assert_array_equal(got, want.astype(a.dtype), strict=True)
    assert_array_equal(a, before)


@pytest.mark.parametrize("dtype", FLOATS)
def test_remove_small_takes_floats_as_a_mask(dtype):
    a = np.array([0.5, 2, 0, 2, np.nan, 1], dtype)
    want = np.array([0.5, 2, 0, 0, np.nan, 0], dtype)
    assert_array_equal(remove_small(a, 2), want, strict=True)


def test_remove_small_leaves_masked_cells():
    got = remove_small(np.ma.MaskedArray([-3, 5, -3, 5], [0, 0, 0, 1]), 2)
    assert (got.data.tolist(), got.mask.tolist()) == ([-3, 0, -3, 5], [0, 0, 0, 1])
