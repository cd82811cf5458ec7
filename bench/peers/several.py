"""The loop that makes one table of a folder of masks."""

import csv
from pathlib import Path

import numpy as np
from PIL import Image
from skimage import measure

from peer import Array, Request, serve


def table_of_files(request: Request) -> Array:
    paths = Path(request.args["list"]).read_text().splitlines()
    properties = ("label", "area", "bbox", "centroid")

    def run() -> list[Array]:
        areas = []
        with Path(request.args["table"]).open("w", newline="") as file:
            table = csv.writer(file)
            for path in paths:
                with Image.open(path) as image:
                    labels = measure.label(np.asarray(image) != 0, connectivity=2)
                columns = measure.regionprops_table(labels, properties=properties)
                rows = zip(*columns.values(), strict=True)
                table.writerows((path, *row) for row in rows)
                areas.append(columns["area"])
        return areas

    return np.concatenate(request.time(run)).astype(np.uint32)[np.newaxis]


if __name__ == "__main__":
    serve(table_of_files)
