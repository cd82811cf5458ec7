"""Reading and writing maps."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cells, empty, optional_cells
from ._library import call

Path = str | os.PathLike[str]
Unit = Literal["metre", "degree", "foot"]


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


def read(
    path: Path,
    *,
    of: str | None = None,
    band: int | None = None,
    page: int | None = None,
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
    r"""Read a map in any format that the command line reads.

    Parameters
    ----------
    path
        The file. Its format is told from its content.
    of
        A selector, such as "dark", ">100" or "free". The cells are then bools.
    band, page
        Which to read, counted from 1.
    window
        The part to read, as a bbox: (min_row, min_column, max_row, max_column).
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
    bounds = ("min_row", "min_column", "max_row", "max_column")
    if window is not None and len(window) != len(bounds):
        raise ValueError(f"window must be ({', '.join(bounds)})")
    found = call(
        "read",
        path=os.fsencode(path),
        of=of,
        band=band,
        page=page,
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
    return Map(
        a, number, transform, found.get("epsg") or None, found.get("unit") or None
    )


def write(
    path: Path,
    a: ArrayLike,
    *,
    like: Path | None = None,
    transform: Sequence[float] | None = None,
    epsg: int | None = None,
    unit: Unit | None = None,
    nodata: float | None = None,
    workers: int | None = None,
) -> None:
    """Write an array in the format that the path's extension names.

    The file appears only when it is whole.

    Parameters
    ----------
    a
        Numbers, which keep their type if the format has it, or bools, as 0 and 1.
    like
        A file of the same shape, whose place and coordinate system are taken.
    transform, epsg, unit
        Or else the place, as in a `Map`. Longitude and latitude need "degree".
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
    """
    a = cells("a", a)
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
        transform=optional_cells("transform", transform),
        epsg=epsg,
        unit=unit,
        nodata=nodata,
        workers=workers,
    )
