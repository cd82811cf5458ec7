package basemap

import (
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

func TestLooks(t *testing.T) {
	var none color.NRGBA
	first, second, third := render.Distinct(0), render.Distinct(1), render.Distinct(2)
	low, middle, high := render.Shade(0), render.Shade(127.0/255), render.Shade(1)
	for _, c := range []struct {
		name, file   string
		alone, under []color.NRGBA
		key          string
	}{
		{"pen.txt", "#.oov", []color.NRGBA{black, white, first, first, second}, []color.NRGBA{black, white, white, white, white}, "'#' '.' o v"},
		{"plan.txt", "W F F", []color.NRGBA{first, white, white}, []color.NRGBA{white, white, white}, "F W"},
		{"mask.csv", "0,7,NaN", []color.NRGBA{black, white, none}, []color.NRGBA{black, white, none}, "0 7"},
		{"negative.csv", "0,-1", []color.NRGBA{black, white}, []color.NRGBA{black, white}, "-1 0"},
		{"classes.csv", "10,20,30", []color.NRGBA{first, second, third}, []color.NRGBA{low, middle, high}, "10 20 30"},
		{"heights.csv", "0.5,1,1.5,NaN", []color.NRGBA{low, middle, high, none}, []color.NRGBA{low, middle, high, none}, ""},
		{"deep.pgm", "P2 2 1 65535 0 9", []color.NRGBA{black, white}, []color.NRGBA{black, white}, "0 9"},
		{"grey.pgm", "P2 1 1 255 99", []color.NRGBA{{99, 99, 99, 255}}, []color.NRGBA{{99, 99, 99, 255}}, ""},
		{"mask.pgm", "P2 2 1 255 0 1", []color.NRGBA{black, white}, []color.NRGBA{black, white}, "0 1"},
	} {
		m, err := mapfile.Read(strings.NewReader(c.file+"\n"), c.name, mapfile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		alone := Alone(m)
		if got := firstRow(alone, m); !slices.Equal(got, c.alone) {
			t.Errorf("%s alone: got %v, want %v", c.name, got, c.alone)
		}
		if got := firstRow(Under(m), m); !slices.Equal(got, c.under) {
			t.Errorf("%s under an answer: got %v, want %v", c.name, got, c.under)
		}
		var names []string
		for _, swatch := range alone.Key {
			names = append(names, swatch.Name)
		}
		if slices.Sort(names); strings.Join(names, " ") != c.key {
			t.Errorf("%s: the key is %q, want %s", c.name, names, c.key)
		}
	}
}

func firstRow(base render.Base, m *mapfile.Map) (row []color.NRGBA) {
	for x := range m.Width {
		row = append(row, base.Colour(x, 0))
	}
	return row
}

func TestExtremeValuesStayOnTheRamp(t *testing.T) {
	cells := []float64{math.Inf(-1), -math.MaxFloat64, math.MaxFloat64, math.Inf(1)}
	m, err := mapfile.FromGrid(&grid.Grid[float64]{Cells: cells, Width: 4, Height: 1, Stride: 4}, nil)
	if err != nil {
		t.Fatal(err)
	}
	want := []color.NRGBA{render.Shade(0), render.Shade(0), render.Shade(1), render.Shade(1)}
	if got := firstRow(Under(m), m); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
