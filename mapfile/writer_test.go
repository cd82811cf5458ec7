package mapfile_test

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile"
)

func withNoData(t *testing.T, m *mapfile.Map, value float64) *mapfile.Map {
	check(t, m.SetNoData(value))
	return m
}

func TestWhatEachFormatMakesOfAMap(t *testing.T) {
	inf := math.Inf(1)
	// Each want is the type and the cells that are read back, or "!" and a part
	// of the error. After a "+" comes a part of the warning.
	for _, c := range []struct {
		m    *mapfile.Map
		want map[string]string
	}{
		{rowOf[uint32](t, 0, 255), map[string]string{".npy": "uint8 0 255", ".tif": "uint8 0 255", ".png": "uint8 0 255", ".txt": "uint8 0 255", ".asc": "uint8 0 255"}},
		{rowOf[uint32](t, 0, 256), map[string]string{".npy": "uint16 0 256", ".pgm": "uint16 0 256", ".pbm": "!.pgm"}},
		{rowOf[uint32](t, 0, 65536), map[string]string{".tif": "uint32 0 65536", ".png": "!.png cannot hold values from 0 to 65536; write .tif", ".pgm": "!.npy"}},
		{rowOf(t, -1, 2), map[string]string{".npy": "int16 -1 2", ".png": "!cannot hold values from -1 to 2"}},
		{rowOf[int64](t, math.MinInt64, math.MaxInt64), map[string]string{".npy": "int64 -9223372036854775808 9223372036854775807", ".csv": "int64 -9223372036854775808 9223372036854775807"}},
		{rowOf[int64](t, 1<<53-1, 1<<53+1), map[string]string{".asc": "!the 9007199254740993 of cell 1,0 exactly; write .tif"}},
		{rowOf[int64](t, 1-1<<53, 1<<53-1), map[string]string{".asc": "int64 -9007199254740991 9007199254740991"}},
		{withNoData(t, rowOf[int32](t, 0, 7, -1), -1), map[string]string{
			".npy": "int16 0 7 -1", ".tif": "int16 0 7 ?", ".asc": "int16 0 7 ?", ".csv": "float32 0 7 ?", ".json": "float32 0 7 ?", ".png": "uint8 0 7 ?", ".pgm": "!cells without data",
		}},
		{withNoData(t, rowOf[int32](t, 255, -1), -1), map[string]string{".png": "uint16 255 ?"}},
		{withNoData(t, rowOf[int32](t, 0, 7), -1), map[string]string{".pgm": "uint8 0 7", ".tif": "uint8 0 7"}},
		{withNoData(t, rowOf(t, 0, 1.5, inf), inf), map[string]string{".npy": "float64 0 1.5 inf", ".tif": "float64 0 1.5 ?", ".asc": "float64 0 1.5 ?", ".txt": "float64 0 1.5 ?", ".png": "!fractions"}},
		{withNoData(t, rowOf(t, 0, 2, inf), inf), map[string]string{".png": "uint8 0 2 ?", ".npy": "float64 0 2 inf"}},
		{rowOf(t, -9999, math.NaN()), map[string]string{".asc": "float64 -9999 ?"}},
		{rowOf(t, 1, inf), map[string]string{".asc": "!infinity", ".csv": "float64 1 inf", ".json": "float64 1 inf", ".png": "!cannot hold"}},
		{rowOf[float32](t, 0.1, 1e-9), map[string]string{".tsv": "float64 0.1 1e-09", ".tif": "float32 0.1 1e-09"}},
		{parse(t, "ncols 2\nnrows 1\nNODATA_value -9999\n11 95"), map[string]string{".tif": "int16 11 95", ".png": "uint8 11 95"}},
		{parse(t, "ncols 2\nnrows 1\nNODATA_value -9999\n11 -9999"), map[string]string{".npy": "int16 11 -9999+they hold -9999", ".png": "uint8 11 ?"}},
		{parse(t, "10.0\n11.0\n"), map[string]string{".txt": "uint8 10/11", ".csv": "uint8 10/11"}},
		{parse(t, "#.\n..\n"), map[string]string{".png": "uint8 0 255/255 255+walls are written as 0", ".npy": "uint8 0 1/1 1+walls", ".csv": "uint8 # ./. .", ".json": "uint8 #./..", ".map": "uint8 @./.."}},
		{parse(t, "#.o\n"), map[string]string{".tif": "!write .txt or .csv", ".map": "!write .txt"}},
		{parse(t, "# ,\"\n#'.#\n"), map[string]string{".csv": "uint8 # ∅ , \"/# ' . #"}},
		{parse(t, trueColour(t, red, transparent)), map[string]string{".png": "uint8 #ff0000 ?", ".tif": "uint8 #ff0000 ?", ".csv": "float32 76 ?+brightness", ".asc": "int16 76 ?+brightness"}},
		{parse(t, paletted(t, white, red)), map[string]string{".png": "uint8 0 1", ".npy": "uint8 0 1", ".pgm": "uint8 0 1+not its colours", ".ppm": "uint8 #ffffff #ff0000+not its indices"}},
		{rowOf(t, 1), map[string]string{".jpg": "!.png", "": "!extension"}},
	} {
		for extension, want := range c.want {
			want, warning, _ := strings.Cut(want, "+")
			path := filepath.Join(t.TempDir(), "out"+extension)
			o, heard := listen(mapfile.Options{})
			err := mapfile.WriteFile(path, c.m, o)
			if want[0] == '!' {
				wantError(t, err, want[1:])
				left, _ := os.ReadDir(filepath.Dir(path))
				equal(t, len(left), 0)
				continue
			}
			check(t, err)
			back := load(t, path)
			if got := back.Type() + " " + draw(back); got != want || !strings.Contains(heard.String(), warning) || warning == "" && heard.Len() > 0 {
				t.Errorf("%s as %s: got %s and %q, want %s and %q", draw(c.m), extension, got, heard, want, warning)
			}
		}
	}
}

func TestWriterKeepsTheOldFileUntilCommit(t *testing.T) {
	h := mapfile.HeaderOf[uint32](2, 2, nil)
	for want, c := range map[string]struct {
		values *mapfile.Range
		bands  []*mapfile.Map
	}{
		"only 1 of its 2 rows":          {nil, []*mapfile.Map{rowOf[uint32](t, 1, 2)}},
		"more rows came":                {nil, []*mapfile.Map{rowOf[uint32](t, 1, 2), rowOf[uint32](t, 1, 2), rowOf[uint32](t, 1, 2)}},
		"differs from the header":       {nil, []*mapfile.Map{rowOf[uint16](t, 1, 2)}},
		"hold the 70000 of cell 1,1":    {nil, []*mapfile.Map{rowOf[uint32](t, 1, 2), rowOf[uint32](t, 3, 70000)}},
		"cannot hold the 256 of cell 0": {&mapfile.Range{Greatest: 9}, []*mapfile.Map{rowOf[uint32](t, 256, 2)}},
	} {
		path := save(t, "out.png", "old")
		w, err := mapfile.Create(path, h, c.values, mapfile.Options{})
		check(t, err)
		for _, band := range c.bands {
			w.Write(band) // An error stays until Commit.
		}
		wantError(t, w.Commit(), want)
		content, _ := os.ReadFile(path)
		left, _ := os.ReadDir(filepath.Dir(path))
		equal(t, string(content), "old")
		equal(t, len(left), 1)
	}
}

func TestWriteToAStream(t *testing.T) {
	m := noise(t, 30, 20)
	for _, format := range []string{"", "tiff", ".png", "npy", "CSV"} {
		equal(t, draw(parse(t, printed(t, format, m))), draw(m))
	}
}

func TestRotatedMapIsRefusedAsESRIASCII(t *testing.T) {
	m, _, err := rosMap(t, "P2 1 1 255 0 ", "origin", "[0, 0, 1]")
	check(t, err)
	wantError(t, mapfile.WriteFile(filepath.Join(t.TempDir(), "a.asc"), m, mapfile.Options{}), "write .tif")
}

func TestPlaceOfAnEarlierFileIsRemoved(t *testing.T) {
	path, _ := fileOf(t, "a.png", parse(t, "ncols 1\nnrows 1\nxllcorner 5\nyllcorner 5\ncellsize 1\n1"))
	equal(t, load(t, path).World != nil, true)
	check(t, mapfile.WriteFile(path, rowOf(t, 1), mapfile.Options{}))
	equal(t, load(t, path).World, nil)
}

func TestAWideRowIsWrittenWithinTheLimitOrRefused(t *testing.T) {
	m := rowOf(t, make([]uint16, 1<<20)...)
	for _, format := range []string{"tif", "png"} {
		wantError(t, mapfile.Write(io.Discard, format, m, mapfile.Options{MaxMemory: 4 << 20}), "writing a row of 1048576 cells")
		check(t, mapfile.Write(io.Discard, format, m, mapfile.Options{MaxMemory: 50 << 20}))
	}
}
