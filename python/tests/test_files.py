from pathlib import Path

import numpy as np
import pytest
from maps import INTEGERS, LAYOUTS
from numpy.testing import assert_array_equal
from skimage import io

from gridflood import read, write

A = np.arange(12).reshape(3, 4)
PLACE = (500000, 30, 0, 4100000, 0, -30)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("dtype", [*INTEGERS, "f4", ">f8"])
def test_others_read_the_same_cells_and_type(dtype):
    want = A.astype(np.dtype(dtype).newbyteorder("="))
    for layout in LAYOUTS:
        for name, load in [("a.npy", np.load), ("a.tif", io.imread)]:
            write(name, layout(A.astype(dtype)))
            assert_array_equal(load(name), want, strict=True)
            assert_array_equal(read(name).cells, want, strict=True)


@pytest.mark.parametrize("name", ["a.png", "a.pgm", "a.csv", "a.asc", "é.tif.gz"])
def test_round_trip(name, tmp_path):
    for a in (A[::-1], A > 5):
        write(tmp_path / name, a)
        assert_array_equal(read(name).cells, a)


def test_many_bands():
    a = np.random.default_rng(1).integers(0, 9, (3000, 1500), "u1")[:, :-1]
    write("a.tif", a)
    assert_array_equal(read("a.tif").cells, a)


def test_place_and_window():
    write("a.tif", A, transform=PLACE, epsg=32633, unit="metre")
    write("b.asc", A, like="a.tif")
    assert read("b.asc").transform == PLACE
    part = read("a.tif", window=(1, 2, 3, 4))
    assert_array_equal(part.cells, A[1:3, 2:4])
    assert part.transform == (500060, 30, 0, 4099970, 0, -30)
    assert (part.epsg, part.unit, part.nodata) == (32633, "metre", None)


def test_no_data():
    masked = np.ma.masked_equal(A, 5)
    write("a.tif", masked, nodata=-1)
    back = read("a.tif")
    assert (back.cells.tolist(), back.nodata) == (masked.tolist(), -1)
    assert read("a.tif", nodata=7).cells.count() == 10
    assert read("a.tif", of="<7").cells.sum() == 6
    for a, nodata in [(masked * 0.5, None), (masked > 3, 255)]:
        write("a.tif", a, nodata=nodata)
        assert read("a.tif").cells.tolist() == a.tolist()


def test_text(tmp_path):
    (tmp_path / "a.csv").write_text("A title\nwall;sea\nsea;sea\n")
    words = read("a.csv", skip_rows=1, separator="semicolon").cells
    assert words.tolist() == [["wall", "sea"], ["sea", "sea"]]


def test_advice_names_keywords():
    io.imsave("a.tif", np.zeros((2, 5, 6), "u1"), check_contrast=False)
    with pytest.warns(UserWarning, match="page="):
        read("a.tif")
    assert read("a.tif", page=2).cells.shape == (5, 6)


def test_bad_input(tmp_path):
    write("a.tif", A)
    (tmp_path / "cut.tif").write_bytes((tmp_path / "a.tif").read_bytes()[:20])
    for call, error, message in [
        (lambda: read("none.tif"), FileNotFoundError, "none.tif"),
        (lambda: read("cut.tif"), ValueError, "cut.tif"),
        (lambda: read("a.tif", page=0), ValueError, "from 1"),
        (lambda: read("a.tif", window=(0, 0, 0, 0)), ValueError, "empty"),
        (lambda: read("a.tif", window=(0, 0, 4, 3)), ValueError, "window"),
        (lambda: write("no/b.tif", A), FileNotFoundError, "b.tif"),
        (lambda: write("b.doc", A), ValueError, "b.doc"),
        (lambda: write("b.png", A - 1), ValueError, "b.png"),
        (lambda: write("b.tif", A[:0]), ValueError, "b.tif"),
        (lambda: write("b.tif", A.T, like="a.tif"), ValueError, r"has \(3, 4\)"),
        (lambda: write("b.tif", A, epsg=4326), ValueError, "transform"),
        (lambda: write("b.tif", np.ma.masked_equal(A, 5)), ValueError, "nodata"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert sorted(p.name for p in tmp_path.iterdir()) == ["a.tif", "cut.tif"]


def test_a_tiled_map_is_read_by_layer():
    Path("level.tmx").write_text(
        '<map width="2" height="1" tilewidth="8" tileheight="8">'
        '<layer name="Ground"><data encoding="csv">1,2147483650</data></layer>'
        '<objectgroup><object name="Hero" x="12" y="4"/></objectgroup></map>'
    )
    assert read("level.tmx", layer="Ground").cells.tolist() == [[1, 2]]
    assert read("level.tmx", layer="Hero").cells.tolist() == [[0, 1]]
