package region_test

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
)

// Each case in this file stands for a kind of fault that labellers are known for.

func TestKnownCounts(t *testing.T) {
	ones := func(drawing string) *grid.Mask { return testmaps.Mask(drawing, "1") }
	for _, c := range []struct {
		kind        string
		mask        *grid.Mask
		wrap        region.Wrap
		four, eight int
	}{
		{"more labels than 16 bits hold", ones(strings.Repeat("10", 65535) + "1"), 0, 65536, 65536},
		{"one row", ones("1010101"), 0, 4, 4},
		{"one column", ones("1/0/1/0/1/0/1"), 0, 4, 4},
		{"seams between workers", ones("101/101/101/101/111"), 0, 1, 1},
		{"no columns", grid.NewMask(0, 4), 0, 0, 0},
		{"no rows", grid.NewMask(4, 0), region.WrapY, 0, 0},
		{"a diagonal across seams", ones("0001/0010/0100/1000"), 0, 4, 1},
		{"many regions", testmaps.MaskOf(1000, 1000, func(x, y int) bool { return (x+y)%2 == 0 }), 0, 500000, 1},
		{"opposite corners", ones("0001/0000/1000"), 0, 2, 2},
		{"opposite corners of a torus", ones("0001/0000/1000"), region.WrapX | region.WrapY, 2, 1},
	} {
		for workers := 1; workers <= 8; workers++ {
			for conn, want := range []int{c.four, c.eight} {
				o := region.Options{Conn: grid.Conn(conn), Wrap: c.wrap, Workers: workers}
				set := must(region.Find(c.mask, o))
				var area int64
				for _, s := range set.Stats() {
					area += s.Area
				}
				if set.Len() != want || area != c.mask.Count() {
					t.Errorf("%s, %+v: %d regions of area %d, want %d of %d", c.kind, o, set.Len(), area, want, c.mask.Count())
				}
			}
		}
	}
}

func TestCentroidOfALongRow(t *testing.T) {
	s := must(region.Find(testmaps.Mask(strings.Repeat("1", 70000), "1"), region.Options{})).Stats()[0]
	if s.Centroid.X != 34999.5 || s.Centroid.Y != 0 {
		t.Errorf("centroid %v", s.Centroid)
	}
}

func TestNumberingIsRowByRow(t *testing.T) {
	if s := must(region.Find(testmaps.Mask("001/100", "1"), region.Options{})).Stats()[0]; s.First != image.Pt(2, 0) {
		t.Errorf("region 1 starts at %v", s.First)
	}
}

func TestZeroAndNaNAreNoValues(t *testing.T) {
	values := &grid.Grid[float64]{Cells: []float64{0, 3, 5, math.NaN(), 5}, Width: 5, Height: 1, Stride: 5}
	m := testmaps.Mask("01101", "1")
	plain, byValue := must(region.Find(m, region.Options{})), must(region.FindByValue(values, m, region.Options{}))
	if plain.Len() != 2 || byValue.Len() != 3 {
		t.Errorf("%d regions and %d by value, want 2 and 3", plain.Len(), byValue.Len())
	}
}

func TestKnownHoles(t *testing.T) {
	for _, c := range []struct {
		solid string
		conn  grid.Conn
		want  string
	}{
		{"010/101/010", grid.Four, "010/111/010"},
		{"010/101/010", grid.Eight, "010/101/010"},
		{"101/111", grid.Four, "101/111"},
		{"", grid.Four, ""},
	} {
		if got := testmaps.Drawing(must(region.FillHoles(testmaps.Mask(c.solid, "1"), region.Options{Conn: c.conn}))); got != c.want {
			t.Errorf("%s with conn %d fills to %s, want %s", c.solid, c.conn, got, c.want)
		}
	}
}
