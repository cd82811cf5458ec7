"""Check the commands on volumes against SciPy and scikit-image.

nibabel and tifffile write the inputs, and read the outputs back.
"""

import json
from itertools import product
from typing import Any

import nibabel
import numpy as np
import tifffile
from scipy import ndimage
from skimage import graph, measure

from common import Array, Check, main

SPACING = (3.0, 2.0, 1.5)  # z, y, x
AFFINE = np.array([[0, -2, 0, 9], [1.5, 0, 0, -4], [0, 0, -3, 7], [0, 0, 0, 1]])
RANKS = {"6": 1, "18": 2, "26": 3}
FORMATS = ["tif", "nii.gz", "npy"]


def classes(shape: tuple[int, ...], count: int) -> Array:
    """Return patches of the values from 0 to below count, with some specks."""
    smooth = ndimage.gaussian_filter(np.random.default_rng(1).random(shape), 0.7)
    steps = np.quantile(smooth, np.linspace(0, 1, count + 1)[1:-1])
    return np.asarray(np.digitize(smooth, steps), "u1")


def save(check: Check, name: str, cells: Array) -> str:
    path = check.path(name)
    if name.endswith(".tif"):
        notes = {"axes": "ZYX", "spacing": SPACING[0], "unit": "mm"}
        sizes = (1 / SPACING[2], 1 / SPACING[1])
        tifffile.imwrite(path, cells, imagej=True, resolution=sizes, metadata=notes)
    elif name.endswith(".npy"):
        np.save(path, cells)
    else:
        nibabel.Nifti1Image(cells.T, AFFINE).to_filename(path)
    return path


def load(path: str) -> Array:
    if path.endswith(".tif"):
        return np.asarray(tifffile.imread(path))
    if path.endswith(".npy"):
        return np.asarray(np.load(path))
    return np.asarray(nibabel.Nifti1Image.from_filename(path).dataobj).T


def answer(check: Check, case: str, *args: str) -> Any:
    return json.loads(check.run(case, *args, "--volume", "--json") or "null")


def close(check: Check, case: str, got: Any, want: Any) -> None:
    agrees = np.shape(got) == np.shape(want) and np.allclose(got, want, atol=1e-5)
    check.expect(case, agrees, f"got {np.ravel(got)[:6]}, want {np.ravel(want)[:6]}")


def labels(check: Check) -> None:
    shapes = [(9, 13, 67), (2, 1, 130), (40, 3, 2)]
    for shape, conn, kind in product(shapes, RANKS, FORMATS):
        cells, out = classes(shape, 3), check.path(f"out.{kind}")
        case = f"{shape} as {kind}, {conn} neighbours"
        command = [save(check, f"in.{kind}", cells), "--conn", conn, "-o", out]
        around = ndimage.generate_binary_structure(3, RANKS[conn])
        if answer(check, case, "regions", *command, "--of", "2"):
            check.same(case, load(out), ndimage.label(cells == 2, around)[0])
        if answer(check, case, "regions", *command, "--by-value", "--of", ">0"):
            check.same(case, load(out), measure.label(cells, connectivity=RANKS[conn]))
        if answer(check, case, "fill", *command, "--with", "1"):
            check.same(case, load(out) > 0, ndimage.binary_fill_holes(cells, around))


def measures(check: Check) -> None:
    ids = measure.label(classes((12, 20, 31), 4) == 3).astype("u2") * 3
    stain = classes(ids.shape, 200)
    flags = ["--labels", "--shape", "--world", "--measure", save(check, "b.tif", stain)]
    ours = answer(check, "measures", "regions", save(check, "a.tif", ids), *flags)
    theirs = measure.regionprops(ids, stain, spacing=SPACING)
    for got, want in zip(ours["regions"], theirs, strict=True):
        case, world = f"label {want.label}", got["world"]
        close(check, case, [got["id"], world["area"]], [want.label, want.area])
        close(check, case, got["box"], np.reshape(want.bbox, (2, 3))[:, ::-1].ravel())
        centre = np.add(want.centroid, np.divide(SPACING, 2))
        close(check, case, world["centroid"][::-1], centre)
        close(check, case, got["measure"]["mean"], want.intensity_mean)
        close(check, case, got["shape"]["axis_major_length"], want.axis_major_length)
        faces = [np.diff(np.pad(want.image, 1), axis=i).sum() for i in range(3)]
        surface = np.dot(faces, np.prod(SPACING) / SPACING)
        close(
            check, case, [got["perimeter"], world["perimeter"]], [sum(faces), surface]
        )


def distances(check: Check) -> None:
    cells = classes((11, 17, 23), 5)
    steps = graph.MCP(np.where(cells > 0, 1.0, -1.0), fully_connected=False)
    walked = steps.find_costs(np.argwhere(cells == 4))[0] - 1
    for kind in FORMATS[:2]:
        out = check.path(f"out.{kind}")
        command = ["distance", save(check, f"in.{kind}", cells), "--from", "=4"]
        if answer(check, kind, *command, "--euclidean", "--world", "-o", out):
            straight = ndimage.distance_transform_edt(cells != 4, SPACING)
            close(check, f"straight lines in {kind}", load(out), straight)
        if answer(check, kind, *command, "-o", out):
            check.same(f"steps in {kind}", load(out), np.nan_to_num(walked, posinf=-1))


def places(check: Check) -> None:
    cells = classes((6, 7, 8), 3)
    nifti, stack = save(check, "in.nii", cells), save(check, "in.tif", cells)
    jobs = ["regions", "fill", "fill --by-value", "distance --from border", "info"]
    for job in jobs:
        outputs = ["-o", check.path("out.nii"), "-o", check.path("out.tif")]
        for source in (stack, nifti):
            answer(check, job, *job.split(), source, *outputs)
            image = nibabel.Nifti1Image.from_filename(outputs[1])
            close(check, job, image.header.get_zooms()[::-1], SPACING)
            with tifffile.TiffFile(outputs[3]) as file:
                depth = (file.imagej_metadata or {})["spacing"]
                sizes = np.reciprocal(file.pages.first.resolution)
            close(check, job, [depth, *sizes[::-1]], SPACING)
        close(check, f"the affine after {job}", image.affine, AFFINE)


if __name__ == "__main__":
    main(labels, measures, distances, places)
