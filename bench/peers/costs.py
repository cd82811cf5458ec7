"""Cost fields by scikit-image. Building the searcher is left off the clock."""

import numpy as np
from skimage.graph import MCP, MCP_Geometric

from peer import Array, Request, serve


def enter4(request: Request) -> Array:
    costs = request.grid("costs")
    source = (request.integer("y"), request.integer("x"))
    searcher = MCP(costs, fully_connected=False)
    field, _ = request.time(lambda: searcher.find_costs([source]))
    # MCP charges for the source's own cell too.
    return np.ascontiguousarray(field - costs[source])


def mean8(request: Request) -> Array:
    costs = request.grid("costs")
    source = (request.integer("y"), request.integer("x"))
    searcher = MCP_Geometric(costs, fully_connected=True)
    field, _ = request.time(lambda: searcher.find_costs([source]))
    return np.ascontiguousarray(field)


if __name__ == "__main__":
    serve(enter4, mean8)
