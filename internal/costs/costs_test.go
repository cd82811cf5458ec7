package costs

import (
	"errors"
	"image"
	"math"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestCheck(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		third, longest, least, most float64
		open                        int64 // 0 if the third cell is refused
	}{
		{7, 1, 2, 7, 2}, {0, 1, 0, 2, 2}, {inf, 1, 2, 2, 1}, {math.NaN(), 1, 2, 2, 1},
		{1e250, 1, 2, 1e250, 2}, {1e308, 0, 2, 1e308, 2},
		{third: 1e308, longest: 1}, {third: 1e290, longest: 1e30}, {third: -1}, {third: -inf},
	} {
		open := grid.NewMask(3, 1)
		open.Set(0, 0, true)
		open.Set(2, 0, true)
		least, most, err := Check(t.Context(), open, &grid.Grid[float64]{Cells: []float64{2, -5, c.third}, Width: 3, Height: 1, Stride: 3}, c.longest)
		if c.open == 0 {
			if cell, ok := errors.AsType[*grid.CellError](err); !ok || cell.Cell != image.Pt(2, 0) || !errors.Is(err, grid.ErrCost) {
				t.Errorf("%+v: the error is %v", c, err)
			}
		} else if err != nil || least != c.least || most != c.most || open.Count() != c.open {
			t.Errorf("%+v: %d cells cost from %v to %v (%v)", c, open.Count(), least, most, err)
		}
	}
}
