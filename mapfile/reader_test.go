package mapfile_test

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/mapfile"
)

func noise(t testing.TB, width, height int) *mapfile.Map {
	rng := rand.New(rand.NewPCG(7, 8))
	g := grid.New[uint16](width, height)
	for i := range g.Cells {
		g.Cells[i] = uint16(rng.IntN(60000))
	}
	m, err := mapfile.FromGrid(g, nil)
	check(t, err)
	return m
}

func fileOf(t testing.TB, name string, m *mapfile.Map) (path, content string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	check(t, mapfile.WriteFile(path, m, mapfile.Options{}))
	data, err := os.ReadFile(path)
	check(t, err)
	return path, string(data)
}

func bands(t *testing.T, r *mapfile.Reader, rows int) (cells []float64) {
	var band *mapfile.Map
	for {
		var err error
		if band, err = r.ReadBand(band, rows); err == io.EOF {
			return cells
		}
		check(t, err)
		cells = append(cells, band.Float64(nil).Cells...)
	}
}

func TestBandsWindowsAndRewindOnEveryFormat(t *testing.T) {
	m := noise(t, 400, 340)
	whole := m.Float64(nil)
	for _, name := range []string{"a.txt", "a.csv.gz", "a.tsv", "a.json", "a.asc.zst", "a.npy", "a.npy.gz", "a.pgm", "a.png", "a.tif", "a.TIF.gz"} {
		t.Run(name, func(t *testing.T) {
			path, content := fileOf(t, name, m)
			for _, window := range []image.Rectangle{image.Rect(0, 0, 400, 340), image.Rect(7, 300, 90, 333)} {
				var want []float64
				for y := window.Min.Y; y < window.Max.Y; y++ {
					want = append(want, whole.Row(y)[window.Min.X:window.Max.X]...)
				}
				// The limit is low enough for a pipe to spill into a temporary file.
				o := mapfile.Options{Window: window, MaxMemory: 2 << 20}
				fromFile, err := mapfile.Open(path, o)
				check(t, err)
				fromPipe, err := mapfile.NewReader(pipe(content), "-", o)
				check(t, err)
				for _, r := range []*mapfile.Reader{fromFile, fromPipe} {
					r.Keep()
					_, err := r.ReadBand(nil, 2)
					check(t, err)
					for _, rows := range []int{1, 77} {
						check(t, r.Rewind())
						equal(t, slices.Equal(bands(t, r, rows), want), true)
					}
					check(t, r.Close())
				}
			}
		})
	}
}

func TestPipeIsKeptOnlyOnRequest(t *testing.T) {
	_, content := fileOf(t, "a.pgm", noise(t, 300, 300))
	r, err := mapfile.NewReader(pipe(content), "-", mapfile.Options{})
	check(t, err)
	bands(t, r, 10)
	wantError(t, r.Rewind(), "a pipe cannot be read again")

	r, err = mapfile.NewReader(pipe(content), "-", mapfile.Options{})
	check(t, err)
	streamed, err := mapfile.ParseSelector(r, ">otsu")
	check(t, err)
	m, err := r.ReadAll()
	check(t, err)
	inMemory, err := mapfile.ParseSelector(m, ">otsu")
	check(t, err)
	equal(t, streamed.String(), inMemory.String())
	equal(t, m.Height, 300)
}

func TestSpoolLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	r, err := mapfile.NewReader(pipe(strings.Repeat("#.#.#.#\n", 1<<17)), "-", mapfile.Options{MaxMemory: 1 << 20})
	check(t, err)
	defer r.Close()
	left, _ := os.ReadDir(dir)
	equal(t, len(left), 0)
	equal(t, r.Height, 1<<17)
}

func TestRefusals(t *testing.T) {
	m := noise(t, 300, 300)
	path, _ := fileOf(t, "a.npy", m)
	_, err := mapfile.ReadFile(path, mapfile.Options{MaxMemory: 100_000})
	equal(t, errors.Is(err, mapfile.ErrTooLarge), true)
	for want, o := range map[string]mapfile.Options{
		"not a part of the map, which is 300×300": {Window: image.Rect(0, 0, 301, 5)},
		"no format called":                        {Format: "doc"},
		"cannot be negative":                      {Band: -1},
	} {
		_, err = mapfile.ReadFile(path, o)
		wantError(t, err, want)
	}
	_, err = mapfile.ReadFile(path+"x", mapfile.Options{})
	equal(t, errors.Is(err, os.ErrNotExist), true)
	_, err = mapfile.ReadFile(filepath.Dir(path), mapfile.Options{})
	wantError(t, err, filepath.Dir(path)+": ")

	for _, name := range []string{"a.txt.gz", "a.pgm.gz", "a.txt.zst", "a.npy.zst", "a.tif.gz"} {
		_, content := fileOf(t, name, m)
		flipped := []byte(content)
		flipped[len(flipped)-2]++
		for _, bad := range []string{content[:len(content)/2], content[:len(content)-1], content[:5], string(flipped)} {
			if _, err := mapfile.Read(pipe(bad), name, mapfile.Options{}); !errors.Is(err, mapfile.ErrBroken) {
				t.Errorf("%s of %d bytes: got %v", name, len(bad), err)
			}
		}
	}
}

func near(t *testing.T, m *mapfile.Map, cell image.Point, wantX, wantY float64) {
	t.Helper()
	if x, y := m.World.Centre(cell); math.Abs(x-wantX) > 1e-9 || math.Abs(y-wantY) > 1e-9 || m.World.Cell(x, y) != cell {
		t.Errorf("the centre of %v is %v, %v, which lies in %v; want %v, %v", cell, x, y, m.World.Cell(x, y), wantX, wantY)
	}
}

func rosMap(t *testing.T, picture string, settings ...string) (*mapfile.Map, string, error) {
	lines := map[string]string{"image": "map.img", "resolution": "1", "origin": "[10, 20, 0]", "negate": "0", "occupied_thresh": "0.65", "free_thresh": "0.196"}
	for i := 0; i < len(settings); i += 2 {
		lines[settings[i]] = settings[i+1]
	}
	var yaml strings.Builder
	for key, value := range lines {
		fmt.Fprintf(&yaml, "%s: %s\n", key, value)
	}
	o, heard := listen(mapfile.Options{})
	m, err := mapfile.ReadFile(save(t, "map.yaml", yaml.String(), "map.img", picture), o)
	return m, heard.String(), err
}

func TestROS(t *testing.T) {
	const greys = "P2 3 1 255 0 205 254 "
	for _, c := range []struct {
		picture       string
		settings      []string
		want, warning string
	}{
		{greys, nil, "occupied unknown free", ""},
		{greys, []string{"free_thresh", "0.25"}, "occupied free free", "makes grey 205 free"},
		{greys, []string{"negate", "true"}, "free occupied occupied", ""},
		{greys, []string{"mode", "scale", "free_thresh", "0", "occupied_thresh", "1.0"}, "occupied 20 free", ""},
		{"P2 3 1 255 0 50 101 ", []string{"mode", "raw"}, "free 50 unknown", ""},
		{greys, []string{"image", "/gone/robot/map.img"}, "occupied unknown free", "is not there"},
		{greys, []string{"image", "gone.pgm"}, "!gone.pgm", ""},
		{greys, []string{"image", "map.yaml"}, "!no picture", ""},
		{greys, []string{"origin", "[1, 2]"}, "!three numbers", ""},
		{greys, []string{"origin", "[1, 2"}, "!broken ROS map", ""},
		{greys, []string{"resolution", "0"}, "!above 0", ""},
		{greys, []string{"free_thresh", "low"}, "!free_thresh needs a number", ""},
		{greys, []string{"mode", "binary"}, "!not trinary", ""},
		{greys[:16], nil, "!its image", ""},
	} {
		m, heard, err := rosMap(t, c.picture, c.settings...)
		if c.want[0] == '!' {
			wantError(t, err, c.want[1:])
			continue
		}
		check(t, err)
		equal(t, draw(m), c.want)
		if !strings.Contains(heard, c.warning) || c.warning == "" && heard != "" {
			t.Errorf("%v: heard %q", c.settings, heard)
		}
	}
	m, _, err := rosMap(t, greys)
	check(t, err)
	equal(t, selected(t, m, "free,unknown"), "011")
	equal(t, testmaps.Drawing(maskOf(t, m.DefaultSelector(), m)), "001")
	_, saved := fileOf(t, "a.pgm", m)
	equal(t, draw(parse(t, saved)), "0 205 254")
}

func TestROSOrigin(t *testing.T) {
	m, _, err := rosMap(t, "P2 1 2 255 0 0 ")
	check(t, err)
	near(t, m, image.Pt(0, 0), 10.5, 21.5)
	m, _, err = rosMap(t, "P2 1 2 255 0 0 ", "origin", fmt.Sprintf("[10, 20, %v]", math.Pi/2))
	check(t, err)
	near(t, m, image.Pt(0, 0), 8.5, 20.5)
}

func TestPlaceOfAGrid(t *testing.T) {
	const prj = `PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984",UNIT["Degree",0.017]],UNIT["Meter",1.0]]`
	path := save(t, "a.asc", "ncols 3\nnrows 2\nxllcenter 101\nyllcorner 200\ndx 2\ndy 3\nnan 1 1\n0 0 0\n", "a.prj", prj)
	m := load(t, path)
	set := find(t, m, maskOf(t, m.DefaultSelector(), m), false, grid.Four)
	equal(t, fmt.Sprint(set.Len(), float64(set.Stats()[0].Area)*m.World.CellArea()), "1 12")
	near(t, m, image.Pt(0, 0), 101, 204.5)

	for _, name := range []string{"b.asc", "b.tif", "b.png"} {
		copied, _ := fileOf(t, name, m)
		part, err := mapfile.ReadFile(copied, mapfile.Options{Window: image.Rect(1, 1, 3, 2)})
		check(t, err)
		near(t, part, image.Pt(0, 0), 103, 201.5)
		equal(t, fmt.Sprint(name, part.World.Unit(), part.World.EPSG()), name+"metre32633")
	}
	near(t, load(t, save(t, "a.pgm", "P2 1 1 255 0 ", "a.pmw", "2\n0\n0\n-3\n101\n204.5\n")), image.Pt(0, 0), 101, 204.5)
}

func TestFortranOrder(t *testing.T) {
	const header = "{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }\n"
	equal(t, draw(parse(t, "\x93NUMPY\x01\x00"+string(rune(len(header)))+"\x00"+header+"\x01\x02\x03\x04\x05\x06")), "1 3 5/2 4 6")
}

func TestPaletteJoinsByIndexAndTrueColourByColour(t *testing.T) {
	m := parse(t, paletted(t, white, red, red))
	equal(t, find(t, m, maskOf(t, m.DefaultSelector(), m), true, grid.Four).Len(), 2)
	equal(t, selected(t, m, "#ff0000"), "011")

	sameBrightness := red
	sameBrightness.B = 1
	m = parse(t, trueColour(t, red, sameBrightness))
	equal(t, find(t, m, maskOf(t, m.DefaultSelector(), m), true, grid.Four).Len(), 2)
	equal(t, mapfile.ValueOf(&m.Header, m.Classes().(*grid.Grid[uint32]).At(1, 0)).Text, "#ff0001")
	look, _ := m.Colour(0, 0)
	equal(t, look, red)
}
