"""Strategies and helpers that the tests share."""

import numpy as np
from hypothesis import strategies as st

INTEGERS = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", ">u2", ">i4", ">i8"]
FLOATS = ["f2", "f4", "f8", "g", ">f4", ">f8"]
DTYPES = ["?", *INTEGERS, *FLOATS]


def unaligned(a):
    room = np.zeros(a.nbytes + 1, np.uint8)[1:].view(a.dtype).reshape(a.shape)
    room[...] = a
    return room


def window(a):
    inside = (slice(1, -1),) * a.ndim
    return np.pad(a, 1, constant_values=1)[inside]


def read_only(a):
    a = a.copy()
    a.flags.writeable = False
    return a


#: Each gives the same cells, laid out otherwise.
LAYOUTS = [
    np.ascontiguousarray,
    np.asfortranarray,
    window,
    unaligned,
    read_only,
    lambda a: np.flip(np.flip(a).copy()),
    lambda a: a[::-1].copy()[::-1],
    lambda a: np.repeat(a, 2, 0)[::2],
    lambda a: np.repeat(a, 2, -1)[..., ::2],
]

connectivities = st.integers(1, 2)
sides = st.integers(1, 12) | st.sampled_from([63, 64, 65, 130])


@st.composite
def maps(draw, values=(0, 1), dtypes=DTYPES, axes=2):
    """Noise of some values, in any type and layout."""
    shape = [draw(sides) for _ in range(axes)]
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    a = rng.choice(values, shape, p=rng.dirichlet([3] * len(values)))
    return draw(st.sampled_from(LAYOUTS))(a.astype(draw(st.sampled_from(dtypes))))


def cells(text):
    """A map of digits, with / between its rows."""
    return np.array([[int(c) for c in row] for row in text.split("/")])
