"""The keywords that say how one moves, which all questions of travel share."""

from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from ._arrays import Array, cell_size

Rule = Literal["mean", "enter"]


class Moves(TypedDict, total=False):
    """See `cost_distance`."""

    diagonal: float | None
    cut_corners: Literal["never", "one", "always"]
    clearance: float
    spacing: ArrayLike | None


def moving(ground: Array, moves: Moves) -> dict[str, Any]:
    """Return the keywords as Go takes them."""
    if not moves:
        return {}
    for name in moves.keys() - Moves.__optional_keys__:
        raise TypeError(f"got an unexpected keyword argument {name!r}")
    return {**moves, "spacing": cell_size(moves.get("spacing"), ground.ndim)}
