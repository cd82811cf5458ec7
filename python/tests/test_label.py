import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from maps import DTYPES, INTEGERS, LAYOUTS, cells, connectivities, maps
from numpy.testing import assert_array_equal
from scipy import ndimage
from skimage import measure

from gridflood import label


def by_scipy(a, connectivity=1):
    structure = ndimage.generate_binary_structure(a.ndim, connectivity)
    return ndimage.label(a != 0, structure)


@given(maps((0, 1, 2)), connectivities, st.sampled_from([None, 1, 3]))
def test_as_scipy(a, connectivity, workers):
    labels, count = label(a, connectivity, workers=workers)
    want, want_count = by_scipy(a, connectivity)
    assert_array_equal(labels, want, strict=True)
    assert count == want_count


@given(maps(axes=1))
def test_one_axis(a):
    assert_array_equal(label(a)[0], by_scipy(a)[0], strict=True)


@given(maps((0, 1, 2, 100)), connectivities)
def test_by_value_as_scikit_image(a, connectivity):
    want = measure.label(a.astype(int), connectivity=connectivity)
    assert_array_equal(label(a, connectivity, by_value=True)[0], want)


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_type_and_layout(dtype):
    a = (np.random.default_rng(1).random((3, 4200)) < 0.5).astype(dtype)
    for layout in LAYOUTS:
        assert_array_equal(label(layout(a))[0], by_scipy(a)[0])


def test_no_data_is_background():
    a = [0, 3, 5, np.nan, 5, -0.0, np.inf]
    assert label(a)[0].tolist() == [0, 1, 1, 0, 2, 0, 3]
    assert label(a, by_value=True)[1] == 4
    masked = np.ma.masked_equal([[1, 9, 1], [1, 9, 0]], 9)
    for layout in (masked, masked.T.copy().T, masked.astype(">f4")):
        assert label(layout)[0].tolist() == [[1, 0, 2], [1, 0, 0]]
    assert label(np.ma.array([1, 1]))[1] == 1


@pytest.mark.parametrize("shape", [(0,), (0, 4), (4, 0), (10**12, 0)])
def test_empty(shape):
    labels, count = label(np.zeros(shape, bool))
    assert (labels.shape, count) == (shape, 0)


def test_wrap():
    a = cells("1001/0000/1000")
    for wrap, count in [((), 3), (0, 2), ([1], 2), (-1, 2), ((0, 1), 1)]:
        assert label(a, wrap=wrap)[1] == count
    assert label(a, wrap=0)[0][2, 0] == 1
    assert label([1, 0, 1], wrap=0)[1] == 1


def test_out():
    a = cells("1011/0010/1001")
    for dtype, layout in itertools.product(INTEGERS, LAYOUTS):
        out = layout(np.full(a.shape, 9, dtype))
        if out.flags.writeable:
            assert label(a, out=out)[0] is out
            assert_array_equal(out, by_scipy(a)[0])
    same = a.astype(np.int32)
    assert_array_equal(label(same, by_value=True, out=same)[0], by_scipy(a)[0])


@pytest.mark.parametrize(
    ("a", "options", "error", "message"),
    [
        (1, {}, ValueError, "axes, not 0"),
        (np.ones((1,) * 5), {}, ValueError, "axes, not 5"),
        (None, {}, TypeError, "a must hold real numbers"),
        (["x"], {}, TypeError, "a must hold real numbers"),
        ([1], {"connectivity": 2}, ValueError, "from 1 to the number of axes, 1"),
        ([[1]], {"connectivity": 8}, ValueError, "connectivity"),
        ([[1]], {"connectivity": 10**30}, ValueError, "connectivity"),
        ([[1]], {"connectivity": 1.5}, TypeError, "connectivity must be an integer"),
        ([[1]], {"connectivity": np.ones((3, 3))}, TypeError, "connectivity"),
        ([[1]], {"workers": -1}, ValueError, "workers"),
        ([[1]], {"wrap": 2}, ValueError, "axis 2"),
        ([[1]], {"wrap": "x"}, TypeError, "wrap"),
        ([[1]], {"wrap": True}, TypeError, "wrap"),
        ([[1]], {"out": np.zeros((1, 1))}, TypeError, "integers"),
        ([[1]], {"out": np.zeros((1, 2), int)}, ValueError, r"\(1, 2\), but a has"),
        ([[1]], {"out": np.broadcast_to(0, (1, 1))}, ValueError, "read-only"),
        ([1, 0] * 128, {"out": np.zeros(256, "i1")}, ValueError, "128 regions"),
    ],
)
def test_bad_input(a, options, error, message):
    with pytest.raises(error, match=message):
        label(a, **options)
