package mapfile_test

import (
	"bytes"
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

var turned = [3][4]float64{{0, -2, 0, 9}, {1.5, 0, 0, -4}, {0, 0, -3, 7}}

func volumeOf(t testing.TB, rng *rand.Rand, width, height, depth int) (*mapfile.Map, *grid.Grid[float32]) {
	cells := grid.New[float32](width, height*depth)
	for i := range cells.Cells {
		cells.Cells[i] = float32(rng.IntN(1000))
	}
	world, err := mapfile.NewVolumeWorld(turned, "mm")
	check(t, err)
	m, err := mapfile.FromGrid(cells, world)
	check(t, err)
	check(t, m.SetDepth(depth))
	return m, cells
}

// Any part of a volume, in bands of any height and twice over, has the cells that were written.
func TestVolumesRoundTrip(t *testing.T) {
	rng, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	span := func(side int) (from, to int) {
		if from = rng.IntN(side); rng.IntN(2) == 0 {
			return 0, side
		}
		return from, from + 1 + rng.IntN(side-from)
	}
	for range 60 {
		width, height, depth := pick(rng, 1, 3, 65, 700), pick(rng, 1, 2, 7, 101), pick(rng, 1, 2, 5)
		m, cells := volumeOf(t, rng, width, height, depth)
		path := filepath.Join(dir, pick(rng, "a.tif", "a.npy", "a.nii", "a.nii.gz", "a.npy.zst", "a.tif.gz"))
		check(t, mapfile.WriteFile(path, m, mapfile.Options{}))
		x0, x1 := span(width)
		y0, y1 := span(height)
		z0, z1 := span(depth)
		var want []float32
		for z := z0; z < z1; z++ {
			for y := y0; y < y1; y++ {
				want = append(want, cells.Row(z*height + y)[x0:x1]...)
			}
		}
		r, err := mapfile.Open(path, mapfile.Options{Volume: true, Window: image.Rect(x0, y0, x1, y1), Slices: [2]int{z0, z1}})
		check(t, err)
		equal(t, [3]int{r.Width, r.SliceHeight(), r.Depth}, [3]int{x1 - x0, y1 - y0, z1 - z0})
		if r.Format != "npy" {
			equal(t, r.World.CellVolume(), 9)
		}
		if r.Format == "nifti" {
			equal(t, r.World.VolumePoint(0, 0, 0), m.World.VolumePoint(float64(x0), float64(y0), float64(z0)))
		}
		for _, rows := range []int{1 + rng.IntN(2*height), r.SliceHeight()} {
			var got []float32
			for band, err := r.ReadBand(nil, rows); err != io.EOF; band, err = r.ReadBand(band, rows) {
				check(t, err)
				got = append(got, band.Samples().(*grid.Grid[float32]).Cells...)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s of %d×%d×%d differs in bands of %d", path, width, height, depth, rows)
			}
			check(t, r.Rewind())
		}
		check(t, r.Close())
	}
}

func TestVolumeCellInvertsThePoint(t *testing.T) {
	sheared := [3][4]float64{{0, -2, 1, 9}, {1.5, 0, 0, -4}, {0, 0, -3, 7}}
	w, err := mapfile.NewVolumeWorld(sheared, "")
	check(t, err)
	equal(t, w.VolumeCell(w.VolumePoint(3.4, -0.6, 7.5)), [3]int{3, -1, 8})
	equal(t, w.CellVolume(), 9)
}

func TestCellSizeOfAVolume(t *testing.T) {
	m, _ := volumeOf(t, rand.New(rand.NewPCG(1, 1)), 2, 2, 2)
	file := printed(t, "nifti", m)
	for size, want := range map[mapfile.CellSize][3][4]float64{
		{Width: 1}:                      {{0, -1, 0, 9}, {1, 0, 0, -4}, {0, 0, -1, 7}},
		{Width: 1, Height: 4}:           {{0, -4, 0, 9}, {1, 0, 0, -4}, {0, 0, -3, 7}},
		{Width: 1, Height: 4, Depth: 6}: {{0, -4, 0, 9}, {1, 0, 0, -4}, {0, 0, -6, 7}},
	} {
		sized, err := mapfile.Read(pipe(file), "a", mapfile.Options{CellSize: &size})
		check(t, err)
		equal(t, sized.World.Affine(), want)
	}
	_, err := mapfile.Read(pipe("1 2"), "a", mapfile.Options{Volume: true, CellSize: &mapfile.CellSize{Width: 1, Height: 2}})
	wantError(t, err, "one size or three")
}

func TestFolderOfSlices(t *testing.T) {
	read := func(files ...string) (string, string, error) {
		o, heard := listen(mapfile.Options{Volume: true})
		m, err := mapfile.ReadFile(filepath.Dir(save(t, files...)), o)
		if err != nil {
			return "", "", err
		}
		return draw(m), heard.String(), nil
	}
	for want, files := range map[string][]string{
		"1 2/3 4/300 -1/0.5 ?": {"z10.csv", "300,-1", "Z2.csv", "3,4", "z01.csv", "1,2", "z10b.csv", "0.5,NaN", ".z3.csv", "9,9", "scan.log", "x"},
		"#./o#/.x":             {"1.txt", "#.", "2.txt", "o#", "3.txt", ".x"},
	} {
		got, heard, err := read(files...)
		check(t, err)
		equal(t, got+heard, want)
	}
	_, heard, err := read("a1.pgm", "P2 1 1 255 1 ", "a2.pgm", "P2 1 1 255 2 ", "notes.txt", "taken on Monday")
	check(t, err)
	wantError(t, errors.New(heard[:max(len(heard)-1, 0)]), "1 of other formats are left out")
	for cause, files := range map[string][]string{
		"b.csv is 3×1 of uint8, and a.csv is 2×1": {"a.csv", "1,2", "b.csv", "1,2,3"},
		"b.pgm is 1×1 of uint16 grey":             {"a.pgm", "P2 1 1 255 1 ", "b.pgm", "P2 1 1 65535 1 "},
		"b.txt is 2×1 of uint8, and a.txt":        {"a.txt", "#.", "b.txt", "1 2"},
		"b.pgm: broken":                           {"a.pgm", "P2 1 1 255 1 ", "b.pgm", "P2 1 1 255 "},
		"no file whose extension":                 {"a.log", "1"},
	} {
		_, _, err := read(files...)
		wantError(t, err, cause)
	}
	_, err = mapfile.Open(t.TempDir(), mapfile.Options{})
	wantError(t, err, "Options.Volume reads its files")
}

func TestCutVolumesAreRefused(t *testing.T) {
	m, _ := volumeOf(t, rand.New(rand.NewPCG(1, 1)), 2, 2, 3)
	for _, format := range []string{"nifti", "tiff", "npy"} {
		file := printed(t, format, m)
		for cut := 1; cut < len(file); cut++ {
			for _, from := range []io.Reader{pipe(file[:cut]), bytes.NewReader([]byte(file[:cut]))} {
				if _, err := mapfile.Read(from, "a", mapfile.Options{Volume: true, Format: format}); !errors.Is(err, mapfile.ErrBroken) {
					t.Fatalf("%s cut at %d: %v", format, cut, err)
				}
			}
		}
	}
}

// FuzzVolume checks that a volume is refused in one line, or keeps its cells through NIfTI and TIFF.
func FuzzVolume(f *testing.F) {
	m, _ := volumeOf(f, rand.New(rand.NewPCG(1, 1)), 2, 2, 4)
	for _, format := range []string{"nifti", "tiff", "npy"} {
		f.Add(printed(f, format, m), uint8(0))
	}
	f.Fuzz(func(t *testing.T, content string, choice uint8) {
		o := mapfile.Options{Volume: true, Time: int(choice & 3), Band: int(choice >> 6), MaxMemory: 4 << 20, Workers: 1, Warnings: func(line string) { checkLine(t, line) }}
		m, err := mapfile.Read(pipe(content), "a", o)
		if err != nil {
			checkLine(t, err.Error())
			return
		}
		equal(t, m.Depth*m.SliceHeight(), m.Height)
		for _, format := range []string{"nifti", "tiff"} {
			var file bytes.Buffer
			if _, hasNoData := m.NoData(); m.Kind != mapfile.Numbers || hasNoData || mapfile.Write(&file, format, m, mapfile.Options{}) != nil {
				continue
			}
			back, err := mapfile.Read(&file, "b", mapfile.Options{Volume: true})
			check(t, err)
			equal(t, back.Depth, m.Depth)
			equal(t, draw(back), draw(m))
		}
	})
}
