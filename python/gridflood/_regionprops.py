"""Measuring the regions of a label image."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Array, cell_size, cells, numbers
from ._library import call

_INTENSITIES = ("intensity_mean", "intensity_min", "intensity_max")
_PROPERTIES = ("label", "area", "bbox", "centroid", *_INTENSITIES)
# scikit-image still takes these older names.
_RENAMED = {f"{name}_intensity": f"intensity_{name}" for name in ("mean", "min", "max")}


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
        Any of label, area, bbox, centroid, intensity_mean, intensity_min and
        intensity_max.
    spacing
        The length of a cell along each axis. It scales area and centroid.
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
    labels = cells("labels", labels)
    if labels.dtype.kind not in "iu" and labels.size:
        raise TypeError(
            f"labels must be integers, not {labels.dtype}; label() makes them of a mask"
        )
    asked = [properties] if isinstance(properties, str) else list(properties)
    names = {key: _RENAMED.get(key, key) for key in asked}
    for name in names.values():
        if name not in _PROPERTIES:
            raise ValueError(f"{name!r} is none of {', '.join(_PROPERTIES)}")
        if name in _INTENSITIES and intensity_image is None:
            raise ValueError(f"{name} needs an intensity_image")
    sides = cell_size(spacing, labels.ndim)

    def measure(image: Array | None) -> dict[str, Array]:
        image = None if image is None else cells("intensity_image", image)
        return call(
            "regionprops", labels=labels, intensity_image=image, workers=workers
        )

    if intensity_image is None or set(_INTENSITIES).isdisjoint(names.values()):
        found = measure(None)
    elif (image := numbers("intensity_image", intensity_image)).ndim <= labels.ndim:
        found = measure(image)
    else:
        channels = [measure(channel) for channel in np.moveaxis(image, -1, 0)]
        if not channels:
            raise ValueError("intensity_image has no channels")
        found = channels[0]
        found |= {n: np.stack([c[n] for c in channels], 1) for n in _INTENSITIES}

    if found["label"].max(initial=0) <= np.iinfo(np.int64).max:
        found["label"] = found["label"].astype(np.int64)
    if labels.ndim == 1:
        found["bbox"] = found["bbox"][:, 1::2]
        found["centroid"] = found["centroid"][:, 1:]
    if sides is not None:
        found["area"] *= sides.prod()
        found["centroid"] *= sides

    table = {}
    for key, name in names.items():
        if found[name].ndim == 1:
            table[key] = found[name]
        else:
            table |= {f"{key}-{i}": c.copy() for i, c in enumerate(found[name].T)}
    return table
