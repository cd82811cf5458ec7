import nibabel
import numpy as np
import pytest
import tifffile
from maps import INTEGERS
from numpy.testing import assert_allclose, assert_array_equal

from gridflood import read, write

V = np.arange(5 * 6 * 7, dtype="u1").reshape(5, 6, 7) // 2
HYPER = np.arange(2 * 5 * 3 * 6 * 7, dtype="u2").reshape(2, 5, 3, 6, 7)  # TZCYX
TURNED = np.array([[0, -2, 0, 9], [1.5, 0, 0, -4], [0, 0, -3, 7], [0, 0, 0, 1]])


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load_nifti(name):
    return np.array(nibabel.load(name).dataobj.get_unscaled()).T


@pytest.mark.parametrize("dtype", [*INTEGERS, "f4", "f8"])
@pytest.mark.parametrize(
    ("name", "load"),
    [
        ("a.npy", np.load),
        ("a.tif", tifffile.imread),
        ("a.nii", load_nifti),
        ("a.nii.gz", load_nifti),
    ],
)
def test_others_read_what_is_written(dtype, name, load):
    for a in (V.astype(dtype), V.astype(dtype).T, V.astype(dtype)[::2, 1:, :3]):
        write(name, a)
        assert_array_equal(load(name), a)
        assert_array_equal(read(name, volume=True).cells, a)


def test_tifffile_reads_tiles_and_the_spacing():
    a = np.random.default_rng(1).integers(0, 3, (3, 300, 2100), "u1")
    write("a.tif", a, spacing=(2, 0.25, 0.65), unit="micrometre")
    with tifffile.TiffFile("a.tif") as file:
        assert_array_equal(file.asarray(), a)
        assert (file.series[0].axes, file.pages[0].is_tiled) == ("ZYX", True)
        assert file.imagej_metadata["spacing"] == 2
        assert file.imagej_metadata["unit"] == "micron"
        assert_allclose(file.pages[0].resolution, (1 / 0.65, 4))
    back = read("a.tif", volume=True)
    assert (back.spacing, back.unit) == ((2, 0.25, 0.65), "micrometre")


@pytest.mark.parametrize("kind", [nibabel.Nifti1Image, nibabel.Nifti2Image])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("codes", [(1, 0), (0, 4), (1, 2), (0, 0)])
def test_an_affine_is_kept(kind, order, codes):
    image = kind(V.T, None, kind.header_class(endianness=order), dtype="i2")
    image.set_qform(TURNED, codes[0])
    image.set_sform(TURNED + np.eye(4, k=3), codes[1])
    image.header.set_xyzt_units("mm")
    image.to_filename("a.nii.gz")
    before = nibabel.load("a.nii.gz")
    ours = read("a.nii.gz")
    assert_array_equal(ours.cells, V)
    assert (ours.spacing, ours.unit) == ((3, 2, 1.5), "millimetre")
    if any(codes):
        assert_allclose(ours.affine, before.affine, atol=1e-3)
    write("b.nii", ours.cells > 9, like="a.nii.gz")
    after = nibabel.load("b.nii")
    assert_allclose(after.affine, before.affine, atol=1e-3)
    assert (after.header["qform_code"], after.header["sform_code"]) == codes
    assert after.header.get_xyzt_units()[0] == "mm"
    assert after.header.get_zooms() == (1.5, 2, 3)


def test_a_window_moves_the_affine():
    write("a.nii", V, affine=TURNED)
    part = read("a.nii", window=(1, 2, 3, 4, 5, 7))
    assert_array_equal(part.cells, V[1:4, 2:5, 3:7])
    assert_allclose(part.affine, nibabel.load("a.nii").slicer[3:, 2:, 1:].affine)


def test_times_and_slices_of_a_nifti():
    nibabel.Nifti1Image(HYPER[:, :, 0].T, TURNED).to_filename("a.nii")
    assert_array_equal(read("a.nii", time=2).cells, HYPER[1, :, 0])
    assert_array_equal(read("a.nii", time=2, page=3).cells, HYPER[1, 2, 0])
    with pytest.warns(UserWarning, match="2 times.*time="):
        read("a.nii")


@pytest.mark.parametrize(
    ("axes", "style"),
    [
        ("TZCYX", {"imagej": True}),
        ("TZCYX", {"imagej": True, "truncate": True}),
        ("TZCYX", {"ome": True}),
        ("CTZYX", {"ome": True, "compression": "zlib"}),
        ("ZCTYX", {"ome": True, "bigtiff": True}),
        ("ZTCYX", {}),
    ],
)
def test_one_channel_and_one_time_of_a_hyperstack(axes, style):
    a = HYPER.transpose(["TZCYX".index(axis) for axis in axes])
    tifffile.imwrite(
        "a.tif", a, photometric="minisblack", metadata={"axes": axes}, **style
    )
    for t, c in np.ndindex(2, 3):
        ours = read("a.tif", volume=True, time=t + 1, band=c + 1)
        assert_array_equal(ours.cells, HYPER[t, :, c])
    with pytest.warns(UserWarning, match="3 channels.*band="):
        read("a.tif", volume=True, time=1)
    with pytest.raises(ValueError, match="no time 3"):
        read("a.tif", volume=True, time=3, band=1)


@pytest.mark.parametrize(
    "style",
    [
        {},
        {"imagej": True},
        {"ome": True},
        {"metadata": None},
        {"truncate": True},
        {"tile": (16, 16), "byteorder": ">"},
        {"imagej": True, "metadata": {"axes": "TYX"}},
    ],
)
def test_a_stack_however_it_is_saved(style):
    tifffile.imwrite("a.tif", V, **style)
    assert_array_equal(read("a.tif", volume=True).cells, V)


def test_three_slices_saved_as_planes_of_colour():
    tifffile.imwrite("a.tif", V[:3], photometric="rgb", planarconfig="separate")
    assert_array_equal(read("a.tif", volume=True).cells, V[:3])


def test_the_spacing_of_ome_and_imagej():
    sizes = {"PhysicalSizeX": 0.5, "PhysicalSizeY": 0.25, "PhysicalSizeZ": 2000}
    sizes |= {"PhysicalSizeZUnit": "nm", "axes": "ZYX"}
    tifffile.imwrite("ome.tif", V, ome=True, metadata=sizes)
    notes = {"spacing": 2, "unit": "um", "axes": "ZYX"}
    tifffile.imwrite("ij.tif", V, imagej=True, resolution=(2, 4), metadata=notes)
    for name in ("ome.tif", "ij.tif"):
        ours = read(name, volume=True)
        assert_allclose(ours.spacing, (2, 0.25, 0.5))
        assert ours.unit == "micrometre"


def test_fortran_order_and_the_hint():
    np.save("a.npy", np.asfortranarray(HYPER[0, :, 0]))
    assert_array_equal(read("a.npy", volume=True).cells, HYPER[0, :, 0])
    with pytest.warns(UserWarning, match="volume=True"):
        read("a.npy")


def test_a_folder_and_masked_cells(tmp_path):
    for z, cells in enumerate(V):
        write(f"z{z + 8}.tif", cells, nodata=3)
    ours = read(tmp_path, volume=True).cells
    assert_array_equal(ours.data, V)
    assert_array_equal(ours.mask, V == 3)


@pytest.mark.parametrize(
    ("name", "a", "keywords", "cause"),
    [
        ("a.png", V, {}, "cannot hold a volume"),
        ("a.nii", V[:0], {}, "no cells"),
        ("a.nii", V[0], {"spacing": 1}, "for a volume"),
        ("a.nii", V, {"spacing": 1, "affine": TURNED}, "has one"),
        ("a.nii", V, {"affine": np.eye(3)}, "4 by 4"),
        ("a.nii", V, {"affine": np.diag([1, 0, 1, 1])}, "some volume"),
        ("a.nii", np.zeros((1, 1, 40000)), {}, "at most 32767"),
        ("a.nii", V[1:], {"like": "like.nii"}, r"\(4, 6, 7\).*\(5, 6, 7\)"),
    ],
)
def test_refusals(name, a, keywords, cause):
    write("like.nii", V)
    with pytest.raises(ValueError, match=cause):
        write(name, a, **keywords)
