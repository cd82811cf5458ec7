"""GDAL's sieve, and depressions in scikit-image."""

from collections.abc import Callable
from importlib import import_module

import numpy as np
from scipy import ndimage  # type: ignore[import-untyped, unused-ignore]
from skimage import morphology

from peer import Array, Request, serve


def sieve(request: Request) -> Array:
    gdal = import_module("osgeo.gdal")  # Only this function needs it installed.
    gdal.UseExceptions()
    cells = request.grid("map")
    height, width = cells.shape
    raster = gdal.GetDriverByName("MEM").Create("", width, height, 2, gdal.GDT_Byte)
    source, sieved = raster.GetRasterBand(1), raster.GetRasterBand(2)
    source.WriteArray(cells)
    least, neighbours = request.integer("min_area"), request.integer("neighbours")
    request.time(lambda: gdal.SieveFilter(source, None, sieved, least, neighbours))
    return np.asarray(sieved.ReadAsArray(), np.uint8)


def depressions(request: Request) -> Array:
    heights = request.grid("map")
    footprint = ndimage.generate_binary_structure(2, request.integer("neighbours") // 4)
    seed = heights.copy()
    seed[1:-1, 1:-1] = heights.max()
    reconstruct: Callable[..., Array] = morphology.reconstruction
    filled = request.time(lambda: reconstruct(seed, heights, "erosion", footprint))
    return np.asarray(filled, heights.dtype)


if __name__ == "__main__":
    serve(sieve, depressions)
