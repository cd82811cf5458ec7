"""Hands a call with a Dask array to `_dask`, which is imported only then."""

import functools
import importlib
import inspect
import sys
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")


def is_chunked(x: object) -> bool:
    """Say whether x is a Dask array, or holds one as an xarray.DataArray may."""
    if type(x) is np.ndarray:
        return False
    graph = getattr(x, "__dask_graph__", None)
    return graph is not None and graph() is not None


def or_chunked(function: Callable[P, R]) -> Callable[P, R]:
    """Have the function of the same name in `_dask` take the calls with Dask arrays."""

    @functools.wraps(function)
    def either(*args: P.args, **kwargs: P.kwargs) -> R:
        if "dask" not in sys.modules or not any(
            map(is_chunked, (*args, *kwargs.values()))
        ):
            return function(*args, **kwargs)
        given = inspect.signature(function).bind(*args, **kwargs)
        given.apply_defaults()
        module = importlib.import_module("._dask", __package__)
        result: R = getattr(module, function.__name__)(*given.args, **given.kwargs)
        return result

    return either
