"""Files in tifffile, Pillow and NumPy."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import tifffile
from PIL import Image

from peer import Array, Request, serve

GEO_TAGS = (33550, 33922, 34264, 34735, 34736, 34737)
NO_DATA_TAG = 42113


def contents(request: Request, kind: str) -> Array:
    if kind in ("classes", "mask"):
        classes = request.grid("classes")
        return classes if kind == "classes" else classes > 4
    terrain = request.grid("terrain")
    # Measured ground is never as smooth as the generator's.
    noise = np.random.default_rng(1).random(terrain.shape, np.float32)
    floats = 30 * terrain.astype(np.float32) + 20 * noise
    greys = (floats / 12).astype(np.uint8)
    if kind == "colours":
        return np.dstack([greys, greys[::-1], greys[:, ::-1]])
    cells: dict[str, Array] = {
        "floats": floats,
        "heights": floats.astype(np.uint16),
        "greys": greys,
    }
    return cells[kind]


def make(request: Request) -> Array:
    """Write the file that a name such as heights-lzw-predictor.tif describes."""
    name, path = Path(request.args["name"]), request.args["path"]
    kind, *words = name.stem.split("-")
    cells, start = contents(request, kind), time.perf_counter()
    if name.suffix == ".tif":
        options: dict[str, Any] = {
            "compression": {"plain": None, "deflate": "zlib"}.get(words[0], words[0]),
            "predictor": "predictor" in words,
            "tile": (256, 256) if "tiles" in words else None,
        }
        tifffile.imwrite(path, cells, **options)
    elif name.suffix == ".npy":
        np.save(path, cells)
    else:
        Image.fromarray(cells).save(path)
    request.seconds = time.perf_counter() - start
    return np.zeros(1, np.uint8)


def brightness(picture: Image.Image) -> Array:
    deep = picture.mode.startswith("I")
    return np.asarray(picture if deep else picture.convert("L"), np.float32)


def read_tiff(request: Request) -> Array:
    path = request.args["path"]
    cells = request.time(lambda: tifffile.imread(path, maxworkers=request.threads))
    if cells.ndim == 3:
        return brightness(Image.fromarray(cells))
    return np.asarray(cells, np.float32)


def read_picture(request: Request) -> Array:
    def read() -> Image.Image:
        # Given a path, Pillow would map an uncompressed file and read nothing.
        with Path(request.args["path"]).open("rb") as file:
            picture = Image.open(file)
            picture.load()
            return picture

    return brightness(request.time(read))


def read_array(request: Request) -> Array:
    return np.asarray(request.time(lambda: np.load(request.args["path"])), np.float32)


def land_cover(request: Request) -> Array:
    """Write the labels. A row of the answer is a value, its patches, area and edge."""
    from skimage import measure

    label: Callable[..., tuple[Array, int]] = measure.label

    def job() -> Array:
        with tifffile.TiffFile(request.args["path"]) as file:
            page = file.pages.first
            cells = page.asarray(maxworkers=request.threads)
            geo = [t.astuple() for t in page.tags if t.code in GEO_TAGS]
            if NO_DATA_TAG in page.tags:
                cells[cells == page.nodata] = 0
        labels, count = label(cells, connectivity=1, return_num=True)
        classes = np.zeros(count + 1, cells.dtype)
        classes[labels] = cells
        patches = np.bincount(classes[1:])
        areas = np.bincount(classes[1:], np.bincount(labels.ravel())[1:])
        # An edge lies between two values, or between a value and the outside.
        padded, edges = np.pad(cells, 1), np.zeros(len(patches), np.int64)
        for a, b in (padded[1:], padded[:-1]), (padded[:, 1:], padded[:, :-1]):
            differ = a != b
            edges += np.bincount(a[differ], minlength=len(edges))
            edges += np.bincount(b[differ], minlength=len(edges))
        tifffile.imwrite(
            request.args["labels"],
            labels.astype(np.min_scalar_type(count)),
            compression="zlib",
            compressionargs={"level": 1},
            extratags=geo,
            maxworkers=request.threads,
        )
        table = np.column_stack([np.arange(len(patches)), patches, areas, edges])
        return np.asarray(table[patches > 0], np.uint32)

    return request.time(job)


if __name__ == "__main__":
    serve(make, read_tiff, read_picture, read_array, land_cover)
