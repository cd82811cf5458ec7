"""The keywords that say how one moves, which all questions of travel share."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cell_size, cells, numbers
from ._label import wrap_bits

Rule = Literal["mean", "enter"]


class Moves(TypedDict, total=False):
    """See `cost_distance`."""

    diagonal: float | None
    cut_corners: Literal["never", "one", "always"]
    clearance: float
    avoid_walls: float | tuple[float, float] | None
    spacing: ArrayLike | None
    geodesic: Sequence[float] | None
    wrap: int | Iterable[int]
    elevation: ArrayLike | None
    links: Iterable[Any] | None


def moving(ground: Array, moves: Moves, *, fresh: bool = False) -> dict[str, Any]:
    """Return the keywords as Go takes them, with copies of arrays if `fresh`."""
    if not moves:
        return {}
    for name in moves.keys() - Moves.__optional_keys__:
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    arrays = {"geodesic": moves.get("geodesic"), "elevation": moves.get("elevation")}
    return {
        **moves,
        **{k: cells(k, a, fresh=fresh) for k, a in arrays.items() if a is not None},
        "avoid_walls": _aversion(moves.get("avoid_walls")),
        "links": _link_rows(moves.get("links"), ground.ndim),
        "spacing": cell_size(moves.get("spacing"), ground.ndim),
        "wrap": wrap_bits(moves.get("wrap", ()), ground.ndim),
    }


def _aversion(given: ArrayLike | None) -> Array | None:
    """Return the radius and the strength."""
    if given is None:
        return None
    row = numbers("avoid_walls", given).ravel().tolist()
    if len(row) not in (1, 2):
        raise ValueError(
            f"avoid_walls must be a radius, or a radius and a strength, not {given!r}"
        )
    return np.array([*row, 4][:2], np.float64)


def _link_rows(links: Iterable[Any] | None, ndim: int) -> Array | None:
    """Return a row for each link: the coordinates of both ends, and its cost."""
    rows = []
    for link in () if links is None else links:
        parts = link if np.iterable(link) else ()
        row = [n for part in parts for n in numbers("links", part).ravel().tolist()]
        if len(row) not in (2 * ndim, 2 * ndim + 1):
            raise ValueError(
                f"each of links must be two positions and perhaps a cost, not {link!r}"
            )
        rows.append([*row, 1][: 2 * ndim + 1])
    return np.array(rows, np.float64) if rows else None
