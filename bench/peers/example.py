"""The smallest Python peer, which the harness's tests run."""

import numpy as np

from peer import Array, Request, serve


def copy(request: Request) -> Array:
    cells = request.grid("map")
    result = np.empty_like(cells)
    request.time(lambda: np.copyto(result, cells))
    return result


if __name__ == "__main__":
    serve(copy)
