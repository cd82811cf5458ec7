"""Measuring the regions of a label image."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cell_size, cells, numbers
from ._chunked import or_chunked
from ._labels import as_ids, label_image
from ._library import call

_INTENSITIES = ("intensity_mean", "intensity_min", "intensity_max")
_AXES = ("axis_major_length", "axis_minor_length")
_SHAPES = (
    *(*_AXES, "orientation", "eccentricity"),
    *("area_convex", "solidity", "euler_number", "perimeter_crofton", "circularity"),
)
_SIZES = ("num_pixels", "area", "area_bbox", "extent", "equivalent_diameter_area")
_PROPERTIES = ("label", "bbox", "centroid", *_SIZES, *_SHAPES, *_INTENSITIES)
# scikit-image still takes these older names.
_RENAMED = {f"{name}_intensity": f"intensity_{name}" for name in ("mean", "min", "max")}
_RENAMED |= {
    f"{name}_axis_length": f"axis_{name}_length" for name in ("major", "minor")
}
_RENAMED |= {f"{name}_area": f"area_{name}" for name in ("bbox", "convex")}
_RENAMED |= {"equivalent_diameter": "equivalent_diameter_area"}


@or_chunked
def regionprops_table(
    labels: ArrayLike,
    intensity_image: ArrayLike | None = None,
    properties: Iterable[str] = ("label", "bbox"),
    *,
    spacing: ArrayLike | None = None,
    workers: int | None = None,
) -> dict[str, Array]:
    """Measure each label, as `skimage.measure.regionprops_table` does.

    Parameters
    ----------
    labels
        Integers. Each value but 0 is one region, connected or not.
    intensity_image
        Numbers of the same shape, or with a last axis of channels. NaN and masked
        cells are left out.
    properties
        Any of label, bbox and centroid; num_pixels, area, area_bbox, extent and
        equivalent_diameter_area; intensity_mean, intensity_min and intensity_max.
        With two or three axes, also axis_major_length and axis_minor_length. With
        two, also orientation, eccentricity, area_convex, solidity, euler_number,
        perimeter_crofton, and circularity, which is 4π * area / perimeter_crofton**2.
    spacing
        The length of a cell along each axis. Areas, lengths, angles and the centroid
        are then in its units. Cells need not be square, even for the perimeter.
    workers
        The most threads to use. None is all cores.

    Returns
    -------
    Columns by name, with a row for each label in rising order.

    Examples
    --------
    >>> labels = [[7, 7, 0], [0, 0, 40], [7, 0, 40]]
    >>> table = gridflood.regionprops_table(labels, properties=["label", "area"])
    >>> table
    {'label': array([ 7, 40]), 'area': array([3., 2.])}
    """
    labels = label_image(labels)
    asked = [properties] if isinstance(properties, str) else list(properties)
    names = {key: _RENAMED.get(key, key) for key in asked}
    for name in names.values():
        if name not in _PROPERTIES:
            raise ValueError(f"{name!r} is none of {', '.join(_PROPERTIES)}")
        if name in _INTENSITIES and intensity_image is None:
            raise ValueError(f"{name} needs an intensity_image")
        if name in _SHAPES and labels.ndim not in ((2, 3) if name in _AXES else (2,)):
            raise ValueError(f"{name} needs labels of two axes, not {labels.ndim}")
    sides = cell_size(spacing, labels.ndim)
    sides = np.ones(labels.ndim) if sides is None else sides
    if not ((sides > 1e-50) & (sides < 1e50)).all():
        raise ValueError(f"spacing must be between 1e-50 and 1e50: {spacing!r}")
    has_shapes = not set(_SHAPES).isdisjoint(names.values())

    def measure(image: Array | None, *, shapes: bool = has_shapes) -> dict[str, Array]:
        return call(
            "regionprops",
            labels=labels,
            intensity_image=None if image is None else cells("intensity_image", image),
            spacing=sides if shapes else None,
            workers=workers,
        )

    if intensity_image is None or set(_INTENSITIES).isdisjoint(names.values()):
        found = measure(None)
    elif (image := numbers("intensity_image", intensity_image)).ndim <= labels.ndim:
        found = measure(image)
    else:
        channels = [
            measure(channel, shapes=has_shapes and i == 0)
            for i, channel in enumerate(np.moveaxis(image, -1, 0))
        ]
        if not channels:
            raise ValueError("intensity_image has no channels")
        found = channels[0]
        found |= {n: np.stack([c[n] for c in channels], 1) for n in _INTENSITIES}

    found["label"] = as_ids(found["label"])
    if labels.ndim == 1:
        found["bbox"] = found["bbox"][:, 1::2]
        found["centroid"] = found["centroid"][:, 1:]
    if has_shapes:
        found |= zip(_SHAPES, found["shapes"], strict=False)
    if "euler_number" in found:
        found["euler_number"] = found["euler_number"].astype(np.int64)
    return tabulate(found, names, sides)


def tabulate(
    found: dict[str, Array], names: dict[str, str], sides: Array
) -> dict[str, Array]:
    """Return the columns that were asked for, from measures in cells."""
    found = found | _sizes(found["num_pixels"], found["bbox"], sides)
    found["centroid"] = found["centroid"] * sides
    table = {}
    for key, name in names.items():
        if found[name].ndim == 1:
            table[key] = found[name]
        else:
            table |= {f"{key}-{i}": c.copy() for i, c in enumerate(found[name].T)}
    return table


def _sizes(count: Array, bbox: Array, sides: Array) -> dict[str, Array]:
    axes = len(sides)
    area = count * sides.prod()
    area_bbox = ((bbox[:, axes:] - bbox[:, :axes]) * sides).prod(1)
    return {
        "area": area,
        "area_bbox": area_bbox,
        "extent": area / area_bbox,
        "equivalent_diameter_area": (2 * axes * area / np.pi) ** (1 / axes),
    }
