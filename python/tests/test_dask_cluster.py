"""From Zarr to Zarr on worker processes, which listen on loopback alone."""

import os
import re
import signal
from pathlib import Path

import dask.array as da
import distributed
import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

import gridflood


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            # Even with no dashboard the scheduler serves HTTP, by default on port 8787.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("workers"),
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def both_workers(client):
    client.wait_for_workers(2, timeout=120)


def smooth(shape):
    field = ndimage.gaussian_filter(np.random.default_rng(1).random(shape), 1.2)
    return (field - field.min()) / np.ptp(field)


def stored(path, a, chunks):
    da.from_array(a, chunks).to_zarr(str(path))
    return da.from_zarr(str(path))


def through_zarr(path, a):
    a.to_zarr(str(path))
    return da.from_zarr(str(path)).compute()


def nuclei(image):
    mask = gridflood.fill_holes(image > 0.56)
    return gridflood.label(gridflood.remove_small(mask, 5))


def travel(image):
    return gridflood.cost_distance(image / image.max(), [(3, 4), (150, 20)], 2)


@pytest.mark.parametrize(("shape", "chunks"), [((200, 170), 48), ((30, 40, 50), 18)])
def test_regions(tmp_path, shape, chunks):
    image = smooth(shape)
    expected, expected_count = nuclei(image)
    lazy = stored(tmp_path / "image", image, chunks)
    labels, count = nuclei(lazy)
    np.testing.assert_array_equal(through_zarr(tmp_path / "labels", labels), expected)
    assert int(count) == expected_count > 10

    labels = da.from_zarr(str(tmp_path / "labels"))
    properties = ["label", "area", "bbox", "centroid", "intensity_mean"]
    pd.testing.assert_frame_equal(
        gridflood.regionprops_table(labels, lazy, properties).compute(),
        pd.DataFrame(gridflood.regionprops_table(expected, image, properties)),
        rtol=1e-13,
    )
    np.testing.assert_array_equal(
        through_zarr(tmp_path / "large", gridflood.remove_small(labels, 30)),
        gridflood.remove_small(expected, 30),
    )


def test_cost_distance(tmp_path):
    image = smooth((200, 170))
    field = travel(stored(tmp_path / "image", image, 48))
    np.testing.assert_array_equal(
        through_zarr(tmp_path / "field", field), travel(image)
    )


@pytest.mark.parametrize("job", [lambda image: nuclei(image)[0], travel])
def test_persisted_chunks_outlive_their_array(job):
    image = smooth((160, 90))
    lazy = job(da.from_array(image, 50).map_blocks(np.copy).persist())
    np.testing.assert_array_equal(lazy.compute(), job(image))


# Each job has read all 20 chunks before the read that is fatal, so results are lost.
@pytest.mark.parametrize(
    ("job", "fatal"),
    [
        (lambda image: nuclei(image)[0], 50),
        (lambda cost: gridflood.cost_distance(cost, (3, 4), 2), 30),
    ],
)
def test_a_worker_is_killed_midway(tmp_path, client, job, fatal):
    reads = tmp_path / "reads"
    reads.mkdir()

    def read(chunk):
        number = len(os.listdir(reads))
        try:
            (reads / str(number)).touch(exist_ok=False)
        except FileExistsError:
            return chunk
        if number == fatal:
            os.kill(os.getpid(), signal.SIGKILL)
        return chunk

    image = smooth((200, 170))
    lazy = stored(tmp_path / "image", image, 48).map_blocks(read, meta=image[:0, :0])
    before = set(client.run(os.getpid).values())
    np.testing.assert_array_equal(through_zarr(tmp_path / "out", job(lazy)), job(image))
    client.wait_for_workers(2, timeout=120)
    assert len(before - set(client.run(os.getpid).values())) == 1


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:rioxarray")
def test_the_docs_run(tmp_path, monkeypatch, client):
    monkeypatch.chdir(tmp_path)
    client.run(os.chdir, tmp_path)
    text = (Path(__file__).parents[2] / "docs" / "dask.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102
