"""Check that a raster means the same to Gridflood and to GDAL, read or written.

That is its cells, which of them are missing, its place, its system and its unit.
"""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array, osr

from common import TYPES, Array, Check, main, samples

SHAPE = (37, 45)
PLACE = (500010.0, 30.0, 0.0, 4100020.0, 0.0, -30.0)
DRIVERS = {
    "tif": "GTiff",
    "png": "PNG",
    "jpg": "JPEG",
    "gif": "GIF",
    "bmp": "BMP",
    "pgm": "PNM",
    "asc": "AAIGrid",
}
HIDDEN = np.random.default_rng(2).random(SHAPE) < 0.3


def dataset(cells: Array, system: str = "EPSG:32632") -> gdal.Dataset:
    data = gdal.Translate("", gdal_array.OpenArray(cells), format="MEM")
    data.SetGeoTransform(PLACE)
    if system:
        reference = osr.SpatialReference()
        reference.SetFromUserInput(system)
        data.SetSpatialRef(reference)
    return data


def masked(data: gdal.Dataset) -> gdal.Dataset:
    data.CreateMaskBand(gdal.GMF_PER_DATASET)
    data.GetRasterBand(1).GetMaskBand().WriteArray(~HIDDEN * np.uint8(255))
    return data


def save(check: Check, data: gdal.Dataset, extension: str, options: str = "") -> str:
    """Options are GDAL's for creation, or for configuration if they start with GDAL_."""
    for old in check.folder.glob("in.*"):
        old.unlink()
    words = options.split()
    settings = dict(w.split("=") for w in words if w.startswith("GDAL_"))
    driver = "COG" if "COG" in words else DRIVERS[extension]
    path = check.path(f"in.{extension}")
    with gdal.config_options(settings):
        creation = [w for w in words if "=" in w and not w.startswith("GDAL_")]
        gdal.GetDriverByName(driver).CreateCopy(path, data, 0, creation).Close()
    return path


def cells_of(data: gdal.Dataset, number: int = 1) -> Array:
    band = data.GetRasterBand(number)
    valid = band.GetMaskBand().ReadAsArray() != 0
    return np.where(valid, band.ReadAsArray().astype("f8"), np.nan)


def unit_of(system: osr.SpatialReference | None) -> str | None:
    if system is None:
        return None
    if system.IsGeographic():
        return "degree"
    return {1.0: "metre", 0.3048: "foot"}.get(round(system.GetLinearUnits(), 4))


def same_system(a: osr.SpatialReference | None, b: osr.SpatialReference | None) -> bool:
    if a is None or b is None:
        return a is b
    # Names, the order of the axes and a shift of nothing do not survive a .prj.
    texts = {s.ExportToProj4().replace(" +towgs84=0,0,0,0,0,0,0", "") for s in (a, b)}
    return len(texts) == 1


def agrees(
    check: Check, case: str, path: str, band: int = 1, want: Array | None = None
) -> None:
    """Compare what both read of path, and then what GDAL reads of our copies."""
    data = gdal.Open(path)
    want = cells_of(data, band) if want is None else want
    flags = ["--band", str(band)] * (data.RasterCount > 1)
    table = check.path("out.csv")
    if check.run(case, "convert", path, table, *flags) is None:
        return
    got = np.loadtxt(table, delimiter=",", ndmin=2)
    single = data.GetRasterBand(band).DataType == gdal.GDT_Float32
    check.same(case, got.astype("f4") if single else got, want)

    world = json.loads(check.run(case, "info", path, "--json") or "{}").get("world")
    transform, system = data.GetGeoTransform(True), data.GetSpatialRef()
    world = world or {}
    placed = np.allclose(world.get("transform", 0), transform or 0, rtol=1e-13)
    check.expect(f"{case}, place", placed, f"{world}, not {transform}")
    if transform:
        unit = world.get("unit") or None
        check.expect(f"{case}, unit", unit == unit_of(system), f"{world}")
    if code := world.get("epsg"):
        coded = osr.SpatialReference()
        coded.ImportFromEPSG(code)
        flat = system.Clone()
        flat.StripVertical()
        check.expect(f"{case}, code", same_system(coded, flat), f"{world}")
    for extension in formats_for(want):
        copy = check.path(f"copy.{extension}")
        if check.run(case, "convert", path, copy, *flags) is not None:
            same_copy(check, f"{case}, as .{extension}", gdal.Open(copy), data, want)


def formats_for(cells: Array) -> Iterator[str]:
    yield "tif"
    known = cells[~np.isnan(cells)]
    if np.abs(known).max() < 2**53:
        yield "asc"
    if np.all((known >= 0) & (known < 65535) & (known == np.floor(known))):
        yield "png"


def same_copy(
    check: Check, case: str, copy: gdal.Dataset, data: gdal.Dataset, want: Array
) -> None:
    got = cells_of(copy)
    # GDAL reads the fractions of an ASCII grid as float32.
    if copy.GetRasterBand(1).DataType == gdal.GDT_Float32 and np.any(want % 1 > 0):
        want = want.astype("f4")
    check.same(case, got, want)
    if not data.GetGeoTransform(True):
        return
    placed = np.allclose(copy.GetGeoTransform(), data.GetGeoTransform(), rtol=1e-13)
    check.expect(f"{case}, place", placed, f"{copy.GetGeoTransform()}")
    if copy.GetSpatialRef() is None and "no .prj can be made" in check.warnings:
        check.gaps.add("an .asc has no .prj if its system is only an uncommon code")
        return
    systems = [d.GetSpatialRef() and d.GetSpatialRef().Clone() for d in (copy, data)]
    for system in filter(None, systems):
        system.StripVertical()
    texts = [s and s.ExportToProj4() for s in systems]
    check.expect(f"{case}, system", same_system(*systems), f"{texts}")


def no_data_values(check: Check) -> None:
    least = float(np.finfo("f4").min)
    marks: dict[str, list[float]] = {
        "u1": [0, 255],
        "u2": [65535],
        "i2": [-9999],
        "u4": [2**32 - 1],
        "i4": [-(2**31)],
        "f4": [-9999.9, least, np.nan, 1e20],
        "f8": [-9999.9, float(np.finfo("f8").min)],
    }
    for dtype, values in marks.items():
        forms = ["tif", "tif PROFILE=BASELINE", "tif PROFILE=GeoTIFF", "tif COG"]
        forms += ["tif TILED=YES SPARSE_OK=YES", "asc", "asc SIGNIFICANT_DIGITS=9"]
        forms += ["png", "png WORLDFILE=YES"] * (dtype in ("u1", "u2"))
        forms += ["gif", "bmp", "jpg"] * (dtype == "u1")
        for mark, form in product(values, forms):
            cells = (samples("u1", SHAPE) // 2 + 1).astype(dtype)
            cells[HIDDEN] = mark
            data = dataset(cells)
            data.GetRasterBand(1).SetNoDataValue(mark)
            path = save(check, data, form[:3], form[3:])
            agrees(check, f"no-data {mark} of {dtype} in {form}", path)
    for printed in (-3.40282e38, -3.402823e38):
        data = dataset(np.where(HIDDEN, least, 1).astype("f4"))
        data.GetRasterBand(1).SetNoDataValue(printed)
        agrees(check, f"no-data printed as {printed}", save(check, data, "tif"))


def masks(check: Check) -> None:
    beside = "GDAL_TIFF_INTERNAL_MASK=NO"
    for dtype, count, no_data in product(TYPES, (1, 3), (None, 7)):
        forms = ["tif", f"tif {beside}", "tif COG BLOCKSIZE=128", "tif INTERLEAVE=BAND"]
        forms += ["png"] * (dtype in ("u1", "u2"))
        forms += ["jpg", "jpg INTERNAL_MASK=NO", "bmp"] * (dtype == "u1")
        for form in forms:
            cells = samples(dtype, (*SHAPE, count)).transpose(2, 0, 1).copy()
            cells[:, :9] = np.arange(9 * SHAPE[1]).reshape(9, -1).astype(dtype)
            data = masked(dataset(cells))
            if no_data:
                data.GetRasterBand(count).SetNoDataValue(no_data)
            path = save(check, data, form[:3], form[3:])
            case = f"mask of {count} x {dtype}, no-data {no_data}, in {form}"
            agrees(check, case, path, count)
    every = np.resize(np.arange(256, dtype="u1"), SHAPE)
    agrees(check, "mask over every byte", save(check, masked(dataset(every)), "tif"))


def alpha(check: Check) -> None:
    """GDAL's mask takes some kinds of alpha alone, but gdalwarp takes them all."""
    for dtype, count in product(("u1", "u2", "i2", "f4"), (1, 2, 3, 4)):
        forms = ["tif", "tif INTERLEAVE=BAND"]
        forms += ["png"] * (dtype[0] == "u" and count % 2 == 1)
        cells = np.stack([samples(dtype, SHAPE)] * count)
        source = masked(dataset(cells))
        if count == 3:
            for i, colour in enumerate(("Red", "Green", "Blue"), 1):
                meaning = gdal.GetColorInterpretationByName(colour)
                source.GetRasterBand(i).SetColorInterpretation(meaning)
        warped = gdal.Warp("", source, format="MEM", dstAlpha=True)
        for form in forms:
            path = save(check, warped, form[:3], form[3:])
            want = np.where(HIDDEN, np.nan, cells[-1].astype("f8"))
            agrees(check, f"alpha of {count} x {dtype} in {form}", path, count, want)


def codes(check: Check) -> None:
    greys = gdal.ColorTable()
    for i, grey in enumerate((255, 128, 0, 7)):
        greys.SetColorEntry(i, (grey, grey, grey, 255))
    for bits in (1, 2, 4, 8):
        cells = samples("u1", SHAPE, min(bits, 2))
        for form in [
            "tif",
            "tif PHOTOMETRIC=MINISWHITE",
            "tif PROFILE=BASELINE",
            "png",
        ]:
            path = save(check, dataset(cells), form[:3], f"{form[3:]} NBITS={bits}")
            agrees(check, f"{bits} bits in {form}", path)
    for extension in ("tif", "png", "gif", "bmp"):
        data = dataset(samples("u1", SHAPE, 2))
        data.GetRasterBand(1).SetColorTable(greys)
        agrees(check, f"a table of greys in {extension}", save(check, data, extension))


def jpeg_tiffs(check: Check) -> None:
    layouts = ["", "BLOCKYSIZE=16", "TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=32"]
    colours = [
        (1, ""),
        (2, ""),
        (3, ""),
        (3, "INTERLEAVE=BAND"),
        (4, "PHOTOMETRIC=RGB ALPHA=YES"),
    ]
    for (count, colour), layout, tables in product(
        [*colours, (3, "PHOTOMETRIC=YCBCR")], layouts, (0, 1, 3)
    ):
        cells = samples("u1", (*SHAPE, count)).transpose(2, 0, 1).copy()
        options = f"COMPRESS=JPEG JPEGTABLESMODE={tables} {colour} {layout}"
        path = save(check, dataset(cells), "tif", options)
        agrees(check, f"{count} bands with {options}", path, min(count, 3))


def order_of_places(check: Check) -> None:
    """Each subset of the ways to place a raster, with the ways at odds."""
    aux = """<PAMDataset><SRS>EPSG:2263</SRS><GeoTransform>1,2,0,3,0,-2</GeoTransform>
        <PAMRasterBand band="1"><NoDataValue>1</NoDataValue></PAMRasterBand></PAMDataset>"""
    for extension, has_aux, world in product(
        DRIVERS, (False, True), ("", "wld", "WLD", "short", "long")
    ):
        data = dataset(samples("u1", SHAPE, 2))
        data.GetRasterBand(1).SetNoDataValue(2)
        path = save(check, data, extension, "GDAL_PAM_ENABLED=NO")
        if has_aux:
            Path(f"{path}.aux.xml").write_text(aux)
        names = {"short": f"{extension[::2]}w", "long": f"{extension}w".upper()}
        if extension == "pgm" and (world in names or has_aux and not world):
            continue  # which place a PNM for us, and not for GDAL
        if world:
            text = "5\r\n0\r\n\r\n0\r\n-5\r\n7,5\r\n7\r\n"
            Path(check.path(f"in.{names.get(world, world)}")).write_text(text)
        agrees(check, f".{extension}, .aux.xml {has_aux}, world file {world!r}", path)


def systems(check: Check) -> None:
    at = "+lat_0=21 +lon_0=-95 +x_0=1000 +y_0=2000"
    cone = f"+lat_1=30 +lat_2=44 {at}"
    projections = [
        *(f"{p} {at}" for p in ("stere", "aeqd", "cass", "poly", "ortho")),
        *(f"{p} +lon_0=3" for p in ("robin", "moll", "sinu +R=6371007.181")),
        f"tmerc +k=0.99 {at} +datum=NAD27 +units=us-ft",
        f"aea {cone} +datum=NAD83",
        f"lcc {cone} +ellps=GRS80 +units=ft",
        f"lcc +lat_1=21 +k_0=0.99 {at} +ellps=intl",
        f"eqdc {cone}",
        f"laea {at} +units=km",
        f"sterea +k=0.9 {at}",
        "eqc +lat_ts=10",
        "cea +lat_ts=30",
        "merc +lat_ts=20 +lon_0=4",
        "merc +k=0.9",
        "stere +lat_0=90 +lat_ts=70 +lon_0=-45",
        "stere +lat_0=-90 +k=0.99 +lon_0=-45",
        "utm +zone=33 +south +ellps=intl",
        "longlat +ellps=bessel",
    ]
    coded = "4326 4283 7844 3857 27700 2263 3031 2193 32733 26910+5703"
    names = ["", *(f"EPSG:{code}" for code in coded.split())]
    forms = ["tif", "tif GEOTIFF_VERSION=1.1", "tif GEOTIFF_KEYS_FLAVOR=ESRI_PE"]
    forms += ["tif PROFILE=BASELINE", "asc", "png", "jpg WORLDFILE=YES"]
    for name, form in product([*names, *(f"+proj={p}" for p in projections)], forms):
        path = save(check, dataset(samples("u1", (2, 3), 4), name), form[:3], form[3:])
        agrees(check, f"{name!r} in {form}", path)


def great_values(check: Check) -> None:
    for dtype, top, no_data in product(
        ("u4", "i8", "f4", "f8"), (2**24 + 1, 3e9 + 1), (None, 0)
    ):
        data = dataset(np.array([[top, 1, 0]]).astype(dtype))
        if no_data is not None:
            data.GetRasterBand(1).SetNoDataValue(no_data)
        agrees(check, f"{top} in {dtype}, no-data {no_data}", save(check, data, "tif"))


def replacing(check: Check) -> None:
    """Nothing of an earlier file may show through."""
    cells = samples("u1", SHAPE)
    np.save(check.path("plain.npy"), cells)
    for extension in ("tif", "png", "pgm", "asc"):
        options = "GDAL_TIFF_INTERNAL_MASK=NO PROFILE=BASELINE TFW=YES WORLDFILE=YES"
        with gdal.quiet_errors():
            path = save(check, masked(dataset(~cells)), extension, options)
        with gdal.Open(path) as old:
            old.BuildOverviews("NEAREST", [2])
            old.GetRasterBand(1).ComputeStatistics(False)
        check.run(extension, "convert", check.path("plain.npy"), path)
        left = [file.name for file in check.folder.glob("in.*")]
        check.expect(f"over a .{extension}", left == [f"in.{extension}"], f"{left}")


if __name__ == "__main__":
    gdal.UseExceptions()
    main(
        no_data_values,
        masks,
        alpha,
        codes,
        jpeg_tiffs,
        order_of_places,
        systems,
        great_values,
        replacing,
    )
