"""Cost fields from the centre, by Gridflood's Python package and by its peers."""

from functools import partial
from typing import Any

import dijkstra3d
import gridflood
import numpy as np
from skimage.graph import MCP, MCP_Geometric

from peer import Array, Request, serve


def read(request: Request) -> tuple[Array, tuple[int, int], int]:
    costs = request.grid("costs").astype(float)
    centre = costs.shape[0] // 2, costs.shape[1] // 2
    return costs, centre, request.integer("neighbours")


def ours(request: Request) -> Array:
    costs, centre, neighbours = read(request)
    find = partial(gridflood.cost_distance, costs, centre, neighbours // 4, workers=1)
    if request.args["rule"] == "enter":
        find = partial(find, rule="enter", diagonal=1)
    return np.asarray(request.time(find))


def scikit_image(request: Request) -> Array:
    costs, centre, neighbours = read(request)
    kind: Any = MCP if request.args["rule"] == "enter" else MCP_Geometric
    build = partial(kind, costs, fully_connected=neighbours == 8)
    field, _ = request.time(lambda: build().find_costs([centre]))
    # MCP charges for the source's own cell too.
    return np.ascontiguousarray(field - field[centre])


def dijkstra(request: Request) -> Array:
    costs, centre, neighbours = read(request)
    find = partial(dijkstra3d.distance_field, np.asfortranarray(costs), centre)
    field = request.time(partial(find, connectivity=neighbours))
    return np.ascontiguousarray(field, float)


if __name__ == "__main__":
    serve(ours, scikit_image, dijkstra)
