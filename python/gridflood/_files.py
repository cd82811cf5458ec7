"""Reading and writing maps and volumes."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cell_size, cells, empty, numbers, optional_cells
from ._library import call

Path = str | os.PathLike[str]
Unit = Literal[
    "metre",
    "degree",
    "foot",
    "kilometre",
    "centimetre",
    "millimetre",
    "micrometre",
    "nanometre",
    "inch",
]


@dataclass(frozen=True, eq=False)
class Map:
    """The answer of `read`."""

    #: The stored numbers, a picture's brightness, a palette's indices, or the
    #: strings of a text map. It is a masked array if some cells have no data.
    cells: Array
    #: The number that stands for no data, if the file names one.
    nodata: float | None
    #: Where the map lies, as six numbers in GDAL's order.
    transform: tuple[float, ...] | None
    #: The code of its coordinate system.
    epsg: int | None
    unit: Unit | None
    #: The size of a volume's cells along z, y and x, which are the axes of `cells`.
    spacing: tuple[float, ...] | None = None
    #: The 4 by 4 matrix from x, y, z of a volume's cell to the world, as in nibabel.
    affine: Array | None = None


def read(
    path: Path,
    *,
    of: str | None = None,
    band: int | None = None,
    page: int | None = None,
    volume: bool = False,
    time: int | None = None,
    layer: str | None = None,
    window: Sequence[int] | None = None,
    nodata: float | str | None = None,
    format: str | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    skip_rows: int | None = None,
    skip_columns: int | None = None,
    skip_footer: int | None = None,
    workers: int | None = None,
) -> Map:
    r"""Read a map or a volume in any format that the command line reads.

    Parameters
    ----------
    path
        The file. Its format is told from its content.
    of
        A selector, such as "dark", ">100" or "free". The cells are then bools.
    band, page, time
        Which to read, counted from 1. A band is also a hyperstack's channel.
    volume
        Read the pages of a TIFF, an array of three axes or the files of a folder
        as one array of (z, y, x). NIfTI is read so unless a page is given.
    layer
        Of a Tiled map: a layer's name, or a name or class of objects. The cells
        under objects hold their numbers, from 1.
    window
        The part to read, as a bbox: (min_row, min_column, max_row, max_column).
        That of a volume may have min_slice and max_slice before those pairs.
    nodata
        A value that stands for no data, beside any that the file names.
    format, separator, encoding, decimal, skip_rows, skip_columns, skip_footer
        Settle a file that can be read in two ways, as the flags do.
    workers
        The most threads to use. None is all cores.

    Examples
    --------
    >>> with open("yard.txt", "w") as file:
    ...     _ = file.write("#.#\n#o#\n")
    >>> gridflood.read("yard.txt").cells
    array([['#', '.', '#'],
           ['#', 'o', '#']], dtype='<U1')
    >>> gridflood.read("yard.txt", of="o").cells.sum().item()
    1
    """
    bounds: tuple[str, ...] = ("min_row", "min_column", "max_row", "max_column")
    if window is not None and len(window) == len(bounds) + 2:
        bounds = ("min_slice", *bounds[:2], "max_slice", *bounds[2:])
    if window is not None and len(window) != len(bounds):
        raise ValueError(f"window must be ({', '.join(bounds)})")
    found = call(
        "read",
        path=os.fsencode(path),
        of=of,
        band=band,
        page=page,
        volume=volume,
        time=time,
        layer=layer,
        nodata=None if nodata is None else str(nodata),
        format=format,
        separator=separator,
        encoding=encoding,
        decimal=decimal,
        skip_rows=skip_rows,
        skip_columns=skip_columns,
        skip_footer=skip_footer,
        workers=workers,
        **({} if window is None else dict(zip(bounds, window, strict=True))),
    )
    a = found["selected"].view(bool) if "selected" in found else found["cells"]
    if "symbols" in found:
        symbols = np.array(json.loads(found["symbols"]))
        a = symbols.take(a, out=empty(a.shape, symbols.dtype), mode="clip")
    number = a.dtype.type(found["nodata"]).item() if "nodata" in found else None
    if "missing" in found:
        a = np.ma.MaskedArray(a, found["missing"].view(bool), fill_value=number)
    transform = tuple(found["transform"].tolist()) if "transform" in found else None
    if depth := found["depth"]:
        a = a.reshape(depth, -1, a.shape[1])
    spacing, affine = None, None
    if "spacing" in found:
        spacing = tuple(found["spacing"].tolist())
        affine = np.vstack([found["affine"], (0, 0, 0, 1)])
    epsg, unit = found.get("epsg") or None, found.get("unit") or None
    return Map(a, number, transform, epsg, unit, spacing, affine)


def write(
    path: Path,
    a: ArrayLike,
    *,
    like: Path | None = None,
    transform: Sequence[float] | None = None,
    epsg: int | None = None,
    unit: Unit | None = None,
    spacing: ArrayLike | None = None,
    affine: ArrayLike | None = None,
    nodata: float | None = None,
    workers: int | None = None,
) -> None:
    """Write an array in the format that the path's extension names.

    The file appears only when it is whole.

    Parameters
    ----------
    a
        Numbers, which keep their type if the format has it, or bools, as 0 and 1.
        Three axes are a volume of (z, y, x), for .tif, .npy or .nii.
    like
        A file of the same shape, whose place and coordinate system are taken.
    transform, epsg, unit
        Or else the place, as in a `Map`. Longitude and latitude need "degree".
    spacing, affine
        One of these places a volume, as in a `Map`, and may have a unit. Only
        NIfTI keeps more of an affine than its spacing.
    nodata
        The value that stands for no data. Masked cells take it; without it they
        must be floats, and take NaN.
    workers
        The most threads to use. None is all cores.

    Examples
    --------
    >>> place = (500000, 30, 0, 4100000, 0, -30)
    >>> gridflood.write("a.tif", [[1, 2]], transform=place, epsg=32633, unit="metre")
    >>> gridflood.write("b.tif", [[0.5, np.inf]], like="a.tif", nodata=np.inf)
    >>> b = gridflood.read("b.tif")
    >>> b.cells.tolist(), b.epsg
    ([[0.5, None]], 32633)
    >>> gridflood.write("c.nii.gz", np.ones((2, 3, 4)), spacing=(5, 2, 2))
    >>> c = gridflood.read("c.nii.gz")
    >>> c.cells.shape, c.spacing
    ((2, 3, 4), (5.0, 2.0, 2.0))
    """
    a, depth = cells("a", a), 0
    if a.ndim == 3:
        if a.size == 0:
            raise ValueError(f"a volume of the shape {a.shape} has no cells")
        a, depth = a.reshape(-1, a.shape[2]), a.shape[0]
    if isinstance(a, np.ma.MaskedArray):
        if nodata is None and a.dtype.kind != "f" and a.mask.any():
            raise ValueError(f"masked cells of {a.dtype} need a value for nodata")
        fill = np.nan if nodata is None and a.dtype.kind == "f" else nodata
        a = np.ma.filled(a.astype(np.uint8) if a.dtype == bool else a, fill)
    call(
        "write",
        path=os.fsencode(path),
        a=cells("a", a),
        like=None if like is None else os.fsencode(like),
        depth=depth,
        affine=_affine(spacing, affine),
        transform=optional_cells("transform", transform),
        epsg=epsg,
        unit=unit,
        nodata=nodata,
        workers=workers,
    )


def _affine(spacing: ArrayLike | None, affine: ArrayLike | None) -> Array | None:
    """Return the first three rows of the affine that either argument gives."""
    if (sides := cell_size(spacing, 3)) is not None:
        if affine is not None:
            raise ValueError("spacing cannot be given with affine, which has one")
        affine = np.diag([*sides[::-1], 1])
    if affine is None:
        return None
    matrix = numbers("affine", affine)
    if matrix.shape != (4, 4) or matrix[3].tolist() != [0, 0, 0, 1]:
        raise ValueError("affine must be 4 by 4, and end with the row 0, 0, 0, 1")
    return np.array(matrix[:3], np.float64, order="C")
