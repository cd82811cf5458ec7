"""Check that Gridflood reads what GDAL, tifffile, Pillow and NumPy write."""

from itertools import product
from typing import Any

import numpy as np
import tifffile
from osgeo import gdal, gdal_array
from PIL import Image

from common import TYPES, Array, Check, main, samples

SHAPE = (83, 101)


def reads(check: Check, case: str, name: str, want: Array, *flags: str) -> None:
    out = check.path("out.npy")
    if check.run(case, "convert", check.path(name), out, *flags) is not None:
        check.same(case, np.load(out), want)


def translate(
    check: Check, bands: Array, options: list[str], driver: str = "GTiff"
) -> None:
    source = gdal_array.OpenArray(np.ascontiguousarray(bands))
    gdal.Translate(
        check.path("in.tif"), source, format=driver, creationOptions=options
    ).Close()


def gdal_types(check: Check) -> None:
    codings = [
        "NONE",
        "PACKBITS",
        *(f"{c} PREDICTOR={p}" for c in ("LZW", "DEFLATE", "ZSTD") for p in (1, 2, 3)),
    ]
    layouts = [
        "BLOCKYSIZE=7 INTERLEAVE=PIXEL",
        "BLOCKYSIZE=1000 INTERLEAVE=BAND ENDIANNESS=BIG",
        "TILED=YES BLOCKXSIZE=32 BLOCKYSIZE=16 INTERLEAVE=BAND BIGTIFF=YES",
        "TILED=YES BLOCKXSIZE=48 BLOCKYSIZE=256 INTERLEAVE=PIXEL BIGTIFF=YES ENDIANNESS=BIG",
    ]
    for dtype, coding, layout, count in product(TYPES, codings, layouts, (1, 3)):
        if coding.endswith("3") and dtype[0] != "f":
            continue
        bands = np.moveaxis(samples(dtype, (*SHAPE, count)), 2, 0)
        translate(check, bands, f"COMPRESS={coding} {layout}".split())
        reads(
            check,
            f"GDAL {count} x {dtype} {coding} {layout}",
            "in.tif",
            bands[-1],
            "--band",
            str(count),
        )


def gdal_bits(check: Check) -> None:
    for bits, order, tiled in product(range(1, 32), ("LITTLE", "BIG"), ("NO", "YES")):
        cells = samples(
            "u1" if bits <= 8 else "u2" if bits <= 16 else "u4", SHAPE, bits
        )
        looks = np.round(cells * (255 / (2**bits - 1))) if bits < 8 else cells
        for coding in ["LZW"] + ["CCITTRLE", "CCITTFAX3", "CCITTFAX4"] * (bits == 1):
            options = [
                f"NBITS={bits}",
                f"ENDIANNESS={order}",
                f"TILED={tiled}",
                f"COMPRESS={coding}",
            ]
            translate(check, cells, options)
            reads(check, f"GDAL {options}", "in.tif", looks)


def gdal_structure(check: Check) -> None:
    cells = samples("i2", (700, 600))
    translate(check, cells, ["BLOCKSIZE=128"], "COG")
    reads(check, "GDAL COG with overviews", "in.tif", cells)
    cells[:512] = 0
    for tiled in ("NO", "YES"):
        translate(check, cells, ["SPARSE_OK=TRUE", f"TILED={tiled}"])
        reads(check, f"GDAL sparse, tiled {tiled}", "in.tif", cells)


def tifffile_files(check: Check) -> None:
    path = check.path("in.tif")
    layouts: list[dict[str, Any]] = [
        {},
        {"rowsperstrip": 5, "bigtiff": True},
        {"tile": (32, 48)},
    ]
    codings = [
        (None, False),
        ("packbits", False),
        *product(("lzw", "zlib", "zstd"), (False, True)),
    ]
    for dtype, (coding, predictor), layout, order in product(
        [*TYPES, "f2"], codings, layouts, "<>"
    ):
        if predictor and dtype in ("u8", "i8"):  # which tifffile does not write
            continue
        cells = samples(dtype, SHAPE)
        tifffile.imwrite(
            path,
            cells.astype(order + dtype),
            compression=coding,
            predictor=predictor,
            **layout,
        )
        reads(
            check,
            f"tifffile {order}{dtype} {coding} {predictor} {layout}",
            "in.tif",
            cells,
        )
    stack = samples("u2", (5, *SHAPE))
    for flavour in ("imagej", "ome", "shaped"):
        options: dict[str, Any] = {flavour: True}
        tifffile.imwrite(path, stack, **options)
        reads(check, f"tifffile {flavour} stack", "in.tif", stack[3], "--page", "4")


def pillow_files(check: Check) -> None:
    colour = Image.fromarray(samples("u1", (*SHAPE, 3)))
    for mode, extension in product(
        ("1", "L", "RGB", "P"), ("png", "pnm", "bmp", "gif", "tif")
    ):
        if (mode, extension) in (("P", "pnm"), ("RGB", "gif")):
            continue
        picture = colour.convert(mode)
        picture.save(check.path(f"in.{extension}"))
        want = np.asarray(
            Image.open(check.path(f"in.{extension}"))
            if mode == "P"
            else picture.convert("L")
        )
        reads(check, f"Pillow {mode} {extension}", f"in.{extension}", want)
    # Each row has other runs, so that every code of both colours is used.
    runs = np.arange(2700)[:, None]
    places = np.arange(5500)
    for cells in (
        (places >= runs) & (places < 2 * runs + 1),
        samples("u1", SHAPE) > 100,
    ):
        faxes = [
            ("tiff_ccitt", 0),
            ("group4", 0),
            *(("group3", options) for options in (0, 1, 4, 5)),
        ]
        for (coding, options), fill_order, photometric in product(
            faxes, (1, 2), (0, 1)
        ):
            tags = {292: options, 266: fill_order, 262: photometric}
            Image.fromarray(cells).save(
                check.path("in.tif"), compression=coding, tiffinfo=tags
            )
            reads(check, f"Pillow {coding} {tags}", "in.tif", cells * np.uint8(255))


def numpy_files(check: Check) -> None:
    for dtype, order, fortran, version in product(
        [*TYPES, "f2"], "<>", (False, True), (1, 2, 3)
    ):
        cells = samples(dtype, (*SHAPE, version)).astype(order + dtype)
        with open(check.path("in.npy"), "wb") as file:
            np.lib.format.write_array(
                file, np.asfortranarray(cells) if fortran else cells, (version, 0)
            )
        reads(
            check,
            f"NumPy {order}{dtype} {fortran} {version}",
            "in.npy",
            cells[..., -1],
            "--band",
            str(version),
        )


if __name__ == "__main__":
    gdal.UseExceptions()
    main(
        gdal_types, gdal_bits, gdal_structure, tifffile_files, pillow_files, numpy_files
    )
