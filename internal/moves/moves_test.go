package moves

import (
	"image"
	"math"
	"testing"

	"github.com/gridflood/gridflood/grid"
)

func TestOppositeDirections(t *testing.T) {
	seen := map[[2]int]bool{{0, 0}: true}
	for d := range 8 {
		dx, dy := Delta(d)
		bx, by := Delta(d ^ 1)
		if dx != -bx || dy != -by || seen[[2]int{dx, dy}] || (dx != 0 && dy != 0) != (d >= 4) {
			t.Errorf("direction %d is %d,%d and its opposite %d,%d", d, dx, dy, bx, by)
		}
		seen[[2]int{dx, dy}] = true
	}
}

func TestEveryNeighbourhood(t *testing.T) {
	for _, conn := range []grid.Conn{grid.Four, grid.Eight} {
		for corners := range 3 {
			s, err := New(conn, corners, 0, 0, 0)
			if err != nil {
				t.Fatal(err)
			}
			for around := range 256 {
				open := grid.NewMask(3, 3)
				for d := range 8 {
					dx, dy := Delta(d)
					open.Set(1+dx, 1+dy, around>>d&1 != 0)
				}
				var want uint8
				for d := range s.Count {
					dx, dy := Delta(d)
					if open.At(1+dx, 1+dy) && (d < 4 || s.Cuts(open.At(1+dx, 1), open.At(1, 1+dy))) {
						want |= 1 << d
					}
				}
				if got := (&Ground{Set: s, Surface: Surface{Width: 3, Height: 3}}).From(image.Pt(1, 1), open.At); got != want {
					t.Fatalf("%+v, open %08b: got %08b, want %08b", s, around, got, want)
				}
			}
		}
	}
}

func TestLengths(t *testing.T) {
	for _, c := range []struct{ diagonal, w, h, want float64 }{
		{0, 0, 0, math.Sqrt2}, {1, 0, 0, 1}, {1.5, 2, 2, 3}, {0, 3, 4, 5},
	} {
		if s, err := New(grid.Eight, 0, c.diagonal, c.w, c.h); err != nil || s.Length[SouthEast] != c.want {
			t.Errorf("%+v: got %v, %v", c, s.Length, err)
		}
	}
	for _, bad := range []float64{-1, math.NaN(), math.Inf(1)} {
		if _, err := New(grid.Eight, 0, bad, 1, 1); err == nil {
			t.Errorf("a diagonal of %v was accepted", bad)
		}
	}
}
