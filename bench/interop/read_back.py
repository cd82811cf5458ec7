"""Check that GDAL, NumPy and Pillow read back what Gridflood writes."""

import json
from itertools import product
from pathlib import Path

import numpy as np
from osgeo import gdal, gdal_array, ogr, osr
from PIL import Image

from common import TYPES, Array, Check, main, samples

Transform = tuple[float, ...]

NORTH_UP = (500010.0, 30.0, 0.0, 4100020.0, 0.0, -30.0)
TURNED = (500010.0, 24.0, 18.0, 4100020.0, 18.0, -24.0)
UTM = "EPSG:32632"


def source(
    check: Check,
    cells: Array,
    transform: Transform = NORTH_UP,
    system: str = UTM,
    *options: str,
    name: str = "in.tif",
) -> str:
    """Have GDAL write a placed map. The options are those of gdal_translate."""
    data = gdal_array.OpenArray(cells)
    data.SetGeoTransform(transform)
    gdal.Translate(check.path(name), data, options=["-a_srs", system, *options]).Close()
    return check.path(name)


def lies_on(
    check: Check, case: str, path: str, original: str, window: list[int] | None = None
) -> None:
    """Compare the values, the missing cells, the transform and the system."""
    got, want = (
        gdal.Open(path),
        gdal.Translate("", original, format="MEM", srcWin=window),
    )
    masks = [d.GetRasterBand(1).GetMaskBand().ReadAsArray() != 0 for d in (got, want)]
    check.same(f"{case}, missing cells", masks[0], masks[1])
    check.same(
        case, got.ReadAsArray()[..., masks[1]], want.ReadAsArray()[..., masks[1]]
    )
    same_place(check, case, got, want)


def same_place(check: Check, case: str, got: gdal.Dataset, want: gdal.Dataset) -> None:
    transforms = got.GetGeoTransform(), want.GetGeoTransform()
    check.expect(case, np.allclose(*transforms, rtol=1e-13, atol=0), f"{transforms}")
    # A .prj file does not say in which order the axes come.
    lenient = [
        "IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
        "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS",
    ]
    system = got.GetSpatialRef()
    same = system is not None and system.IsSame(want.GetSpatialRef(), lenient)
    check.expect(case, same, f"the system is {got.GetProjection()!r:.200}")


def convert(
    check: Check, case: str, path: str, extension: str, *flags: str
) -> str | None:
    # With a stem of its own, a PNM can have a .wld.
    out = check.path(f"{extension}.{extension}")
    return None if check.run(case, "convert", path, out, *flags) is None else out


def values(check: Check) -> None:
    for dtype, shape in product(TYPES, [(1, 1), (83, 101), (300, 2100)]):
        cells = samples(dtype, shape)
        extensions = ["tif", "npy"]
        extensions += ["png", "pgm", "pnm"] * (dtype in ("u1", "u2"))
        extensions += ["asc"] * (dtype in ("u1", "i1", "u2", "i2", "u4", "i4", "f4"))
        original = source(check, cells)
        for extension in extensions:
            case = f"{shape} of {dtype} as .{extension}"
            if not (out := convert(check, case, original, extension)):
                continue
            if extension == "npy":
                check.same(case, np.load(out), cells)
                continue
            lies_on(check, case, out, original)
            if extension != "asc" and dtype in ("u1", "u2", "i2", "i4", "f4"):
                check.same(f"{case}, in Pillow", np.asarray(Image.open(out)), cells)
    for dtype in ("u1", "i4", "f8"):
        cells = samples(dtype, (9, 11))
        if out := convert(check, f"{dtype} as .csv", source(check, cells), "csv"):
            check.same(f"{dtype} as .csv", np.loadtxt(out, dtype, delimiter=","), cells)


def pictures(check: Check) -> None:
    colour = Image.fromarray(samples("u1", (83, 101, 3)))
    outputs = {
        "1": "pbm png tif",
        "P": "png tif ppm",
        "RGB": "png tif ppm pnm",
        "RGBA": "png tif",
    }
    for mode, extensions in outputs.items():
        picture = colour.convert(mode)
        if mode == "RGBA":
            picture.putalpha(colour.getchannel("R"))
        picture.save(check.path("in.png"))
        for extension in extensions.split():
            case = f"mode {mode} as .{extension}"
            if out := convert(check, case, check.path("in.png"), extension):
                got = Image.open(out).convert("RGBA")
                check.same(case, np.asarray(got), np.asarray(picture.convert("RGBA")))


def no_data(check: Check) -> None:
    marks = [("u1", 255), ("u2", 0), ("i2", -32768), ("f4", -3.4e38), ("f8", np.nan)]
    for dtype, mark in marks:
        cells = samples(dtype, (20, 30))
        cells[3:9, 4:20] = mark
        original = source(check, cells, NORTH_UP, UTM, "-a_nodata", str(mark))
        for extension in (
            ["tif"] + ["asc"] * (dtype != "f8") + ["png"] * (dtype[0] == "u")
        ):
            case = f"no-data {mark} of {dtype} as .{extension}"
            if out := convert(check, case, original, extension):
                lies_on(check, case, out, original)


def places(check: Check) -> None:
    cells = samples("u1", (20, 30))
    albers = "+proj=aea +lat_0=21 +lon_0=-95 +lat_1=30 +lat_2=44 +datum=NAD83"
    degrees = (5.5, 0.125, 0.0, 50.25, 0.0, -0.125)
    for transform, system in [
        (NORTH_UP, UTM),
        (TURNED, UTM),
        (NORTH_UP, albers),
        (NORTH_UP, "EPSG:2263"),
        (degrees, "EPSG:4326"),
    ]:
        for name, origin in [
            ("in.tif", "Area"),
            ("in.tif", "Point"),
            ("in.asc", "Area"),
        ]:
            if transform == TURNED and name == "in.asc":
                continue
            options = ["-mo", f"AREA_OR_POINT={origin}"]
            original = source(check, cells, transform, system, *options, name=name)
            case = f"{name} in {system} at {transform}, by {origin}"
            if out := convert(check, case, original, "tif"):
                lies_on(check, case, out, original)
            if out := convert(check, case, original, "tif", "--window", "3,5,10,7"):
                lies_on(check, f"a window of {case}", out, original, [3, 5, 10, 7])
            labels = check.path("labels.tif")
            if (
                check.run(case, "regions", original, "--of", ">99", "-o", labels)
                is not None
            ):
                same_place(
                    check, f"labels of {case}", gdal.Open(labels), gdal.Open(original)
                )


def outlines(check: Check) -> None:
    """Each outline must be valid, and cover the cells of its label and no others."""
    # Noise has every way in which regions and holes can touch at a corner.
    cells = (
        np.random.default_rng(1).choice(3, (60, 80), p=[0.3, 0.55, 0.15]).astype("u1")
    )
    transforms = [NORTH_UP, TURNED]
    for transform, conn, flags in product(transforms, "48", ([], ["--by-value"])):
        case = f"outlines at {transform} with {conn} neighbours {flags}"
        command = [
            "regions",
            source(check, cells, transform),
            "--conn",
            conn,
            *flags,
            "-o",
        ]
        path, labels = check.path("out.geojson"), check.path("labels.tif")
        if None in (check.run(case, *command, path), check.run(case, *command, labels)):
            continue
        json.loads(Path(path).read_text())
        shapes, want = ogr.Open(path), gdal.Open(labels)
        layer = shapes.GetLayer()
        invalid = [f["id"] for f in layer if not f.GetGeometryRef().IsValid()]
        check.expect(case, not invalid, f"these are not valid: {invalid}")
        system: osr.SpatialReference = layer.GetSpatialRef()
        check.expect(
            case, system.IsSame(want.GetSpatialRef()), f"they are in {system.GetName()}"
        )
        burnt = gdal.GetDriverByName("MEM").CreateCopy("", want)
        burnt.GetRasterBand(1).Fill(0)
        gdal.RasterizeLayer(burnt, [1], layer, options=["ATTRIBUTE=id"])
        check.same(case, burnt.ReadAsArray(), want.ReadAsArray())


if __name__ == "__main__":
    gdal.UseExceptions()
    main(values, pictures, no_data, places, outlines)
