"""Regions, holes, distances, routes, doors and escapes on maps: exact and fast.

Positions are (row, column), or in a volume (slice, row, column). `connectivity` is
1 for neighbours that share a side, and up to the number of axes for those that
share only a corner. NaN and masked cells have no data.
Every function releases the GIL, and takes `workers`, the most threads to use.

`label`, `remove_small`, `fill_holes`, `regionprops_table` and `cost_distance` also
take Dask arrays, and then return Dask collections.
"""

from ._breach import Plan, Stretch, breach
from ._depressions import fill_depressions
from ._distance import corridor, cost_distance, cost_matrix
from ._escape import CellCounts, Escape, Person, escape
from ._euclidean import distance_transform, expand_labels
from ._files import Map, read, write
from ._flow import FlowField, flow_field
from ._holes import fill_holes
from ._label import label
from ._labels import contacts, remove_small
from ._regionprops import regionprops_table
from ._route import Route, Router, shortest_path
from ._sieve import sieve
from ._solve import solve

__all__ = [
    "CellCounts",
    "Escape",
    "FlowField",
    "Map",
    "Person",
    "Plan",
    "Route",
    "Router",
    "Stretch",
    "breach",
    "contacts",
    "corridor",
    "cost_distance",
    "cost_matrix",
    "distance_transform",
    "escape",
    "expand_labels",
    "fill_depressions",
    "fill_holes",
    "flow_field",
    "label",
    "read",
    "regionprops_table",
    "remove_small",
    "shortest_path",
    "sieve",
    "solve",
    "write",
]
