package mapfile_test

import (
	"bytes"
	"errors"
	"io"
	"math"
	"path/filepath"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

func errorOf[T any](_ T, err error) error { return err }

func TestSourcesThatHoldNothing(t *testing.T) {
	var o mapfile.Options
	for want, sources := range map[string][]mapfile.Source{
		"the map is nil": {nil, (*mapfile.Map)(nil), (*mapfile.Reader)(nil)},
		"not from Open":  {new(mapfile.Reader)},
	} {
		for _, src := range sources {
			wantError(t, mapfile.Write(io.Discard, "npy", src, o), want)
			wantError(t, mapfile.WriteFile(filepath.Join(t.TempDir(), "a.npy"), src, o), want)
			wantError(t, errorOf(mapfile.Summarize(src)), want)
			wantError(t, errorOf(mapfile.ParseSelector(src, ">otsu")), want)
			wantError(t, errorOf(mapfile.NewFill(src, "")), want)
		}
	}
}

func TestZeroReaderAndWriter(t *testing.T) {
	var r mapfile.Reader
	r.Keep()
	for _, err := range []error{errorOf(r.ReadAll()), errorOf(r.ReadBand(nil, 1)), r.Rewind(), r.Close()} {
		wantError(t, err, "not from Open")
	}
	var w mapfile.Writer
	wantError(t, w.Write(new(mapfile.Map)), "not from Create")
	wantError(t, w.Commit(), "not from Create")
}

func TestSizesThatCouldNotBeReadBack(t *testing.T) {
	start := func(format string, width, height int) error {
		return errorOf(mapfile.NewWriter(io.Discard, format, mapfile.HeaderOf[uint8](width, height, nil), nil, mapfile.Options{}))
	}
	for _, format := range []string{"text", "csv", "json", "asc", "png", "pgm", "tif"} {
		wantError(t, start(format, 0, 3), "cannot hold a map of 0×3 cells; .npy can")
		wantError(t, start(format, 3, -1), "is negative")
		if math.MaxInt > math.MaxInt32 {
			wantError(t, start(format, math.MaxInt, 3), "has a side above")
		}
	}
}

func TestVeryManyRowsWithoutCellsAreRefused(t *testing.T) {
	for rows, want := range map[int]error{3: nil, 2_000_000_000: mapfile.ErrUnsupported} {
		m, err := mapfile.FromGrid(&grid.Grid[uint8]{Height: 3}, nil)
		check(t, err)
		var file bytes.Buffer
		check(t, mapfile.Write(&file, "npy", m, mapfile.Options{}))
		content := file.Bytes()
		if rows != 3 {
			content = bytes.Replace(content, []byte("(3, 0), }         "), []byte("(2000000000, 0), }"), 1)
		}
		if _, err := mapfile.Read(bytes.NewReader(content), "map", mapfile.Options{}); !errors.Is(err, want) {
			t.Errorf("%d rows gave the error %v, want %v", rows, err, want)
		}
	}
}

func TestNewWorldRefusesWhatNoFileWouldKeep(t *testing.T) {
	transform := [6]float64{0, 1, 0, 0, 0, -1}
	wantError(t, errorOf(mapfile.NewWorld(transform, "degrees", 4326)), `the unit "degrees" is not`)
	wantError(t, errorOf(mapfile.NewWorld(transform, "metre", -1)), "is negative")
}
