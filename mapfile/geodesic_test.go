package mapfile

import (
	"math"
	"testing"
)

// The figures are pyproj's: along the middle parallel, along a meridian, and of the cell's polygon.
func TestGeodesicSizes(t *testing.T) {
	for _, c := range []struct{ top, step, width, height, area float64 }{
		{61, 1, 54955.860962, 111420.727870, 6123140878.696},
		{0.001, 0.0003, 33.395847234, 33.172282747, 1107.8164870},
		{-79.5, 0.25, 5028.1916952, 27914.341779, 140358543.66},
	} {
		w, _ := NewWorld([6]float64{7, c.step, 0, c.top + c.step, 0, -c.step}, "degree", 4326)
		sizes, err := w.Geodesic(2)
		if err != nil {
			t.Fatal(err)
		}
		got := sizes(1)
		if off := max(math.Abs(got.Width/c.width-1), math.Abs(got.Height/c.height-1), math.Abs(got.Area/c.area-1)); !(off < 1e-7) || got.Top != sizes(0).Bottom {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestGeodesicNeedsParallels(t *testing.T) {
	for unit, transform := range map[string][6]float64{"metre": {0, 1, 0, 0, 0, -1}, "": {0, 30, 0, 5e6, 0, -30}, "degree": {0, 1, 0.1, 0, 0, -1}} {
		w, _ := NewWorld(transform, unit, 0)
		if _, err := w.Geodesic(9); err == nil {
			t.Errorf("%v in %q: no error", transform, unit)
		}
	}
}
