"""Whatever is passed, the answer is a result or one of the promised errors."""

import contextlib
import inspect

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridflood
from gridflood._moves import Moves

EYE = np.eye(3)
ODD = [
    *(None, True, 0, 1, 2, -1, 10**400, 0.5, 1e308, 5e-324, np.nan, np.inf, -np.inf),
    *("", "enter", b"\xff", 1j, object(), {}, (), (0, 0), (2, 2), [[0, 0], [1]]),
    *(EYE, EYE == 0, EYE.astype(int), -EYE, EYE * 1e308, EYE + np.nan, EYE - np.inf),
    *(np.ones((3, 3), bool), np.ones(3), np.ones((3, 1)), np.ones((3,) * 3)),
    *(np.zeros((0, 3)), np.zeros((10**12, 0), bool), np.zeros(0, int), np.array(1)),
    *(np.ma.masked_all((3, 3)), np.ma.array(EYE > 0, mask=EYE == 0), np.ma.masked),
    *(np.broadcast_to(1, (3, 3)), np.ones((3, 3)).view(np.matrix), EYE.astype(object)),
]
GOOD = {
    "label": {"a": EYE},
    "fill_holes": {"a": EYE},
    "regionprops_table": {"labels": EYE.astype(int), "properties": ["area"]},
    "cost_distance": {"cost": EYE, "sources": (0, 0)},
    "shortest_path": {"cost": EYE, "start": (0, 0), "goal": (2, 2)},
    "Router": {"cost": EYE},
    "breach": {"cost": EYE, "places": (1, 1)},
    "escape": {"open": EYE + 1, "people": (1, 1)},
    "solve": {"problem": "fire", "text": "1 1\nJ"},
}


@pytest.mark.parametrize("name", GOOD)
@settings(max_examples=300)
@given(st.data())
def test_no_other_error(name, data):
    function = getattr(gridflood, name)
    keys = list(inspect.signature(function).parameters)
    if keys[-1] == "moves":
        keys[-1:] = Moves.__annotations__
    odd = st.dictionaries(st.sampled_from(keys), st.sampled_from(ODD), max_size=3)
    arguments = GOOD[name] | data.draw(odd)
    for output in arguments.keys() & {"out", "nearest"}:
        if isinstance(arguments[output], np.ndarray):
            arguments[output] = arguments[output].copy()
    with contextlib.suppress(ValueError, TypeError, MemoryError, NotImplementedError):
        function(**arguments)
