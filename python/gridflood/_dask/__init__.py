"""The functions that take Dask arrays. Each builds a graph, and computes nothing.

Each gets every argument, defaults included, of the public function of its name. It
has that function check them, on an array of one cell.
"""

from .cleaning import fill_holes, remove_small
from .distance import cost_distance
from .regionprops import regionprops_table
from .regions import label

__all__ = ["cost_distance", "fill_holes", "label", "regionprops_table", "remove_small"]
