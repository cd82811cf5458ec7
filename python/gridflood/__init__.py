"""Regions, holes, distances, routes, doors and escapes on maps: exact and fast.

Positions are (row, column). `connectivity` is 1 for neighbours that share a
side, and 2 for those that share a corner too. NaN and masked cells have no data.
Every function releases the GIL, and takes `workers`, the most threads to use.
"""

from ._label import label

__all__ = [
    "label",
]
