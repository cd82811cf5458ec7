package travel_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

func TestClearanceMatchesEveryPairOfCells(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 16))
		w, h := rng.IntN(oneOf(rng, 9, 140)), rng.IntN(24)
		open := testmaps.Random(rng, w, h, oneOf(rng, 0.9, 0.99, 0.998, 1))
		o := travel.Options{CellWidth: oneOf(rng, 1, 1, 0.25, 3), CellHeight: oneOf(rng, 1, 1, 0.5, 2), Open: testmaps.Random(rng, w, h, 0.999)}
		radius := oneOf(rng, 0, 1, 1.5, 2, 5, 13, 20*rng.Float64(), 90, math.Inf(1))
		isOpen := func(x, y int) bool { return open.At(x, y) && o.Open.At(x, y) }
		want := testmaps.MaskOf(w, h, isOpen)
		for wall := range w * h {
			for cell := 0; cell < w*h && !isOpen(wall%w, wall/w); cell++ {
				if dx, dy := float64(cell%w-wall%w)*o.CellWidth, float64(cell/w-wall/w)*o.CellHeight; dx*dx+dy*dy < radius*radius {
					want.Set(cell%w, cell/w, false)
				}
			}
		}
		got, err := travel.Clearance(open, radius, o)
		if err != nil || testmaps.Drawing(got) != testmaps.Drawing(want) || got.Count() != want.Count() {
			t.Fatalf("seed %d, radius %v (%v):\ngot  %s\nwant %s", seed, radius, err, testmaps.Drawing(got), testmaps.Drawing(want))
		}
	}
}

func TestClearanceKeepsACellAtTheRadius(t *testing.T) {
	got, err := travel.Clearance(testmaps.Mask("#....", "."), 2.1, travel.Options{CellWidth: 0.7})
	if err != nil || testmaps.Drawing(got) != "00011" {
		t.Errorf("got %s (%v), want 00011", testmaps.Drawing(got), err)
	}
}

func TestClearanceRefusesBadRadii(t *testing.T) {
	for _, radius := range []float64{-1, math.NaN()} {
		if _, err := travel.Clearance(grid.NewMask(2, 2), radius, travel.Options{}); err == nil {
			t.Errorf("the radius %v is accepted", radius)
		}
	}
}

func TestClearanceNeedsAFlatMap(t *testing.T) {
	if _, err := travel.Clearance(grid.NewMask(3, 3), 1, travel.Options{Wrap: region.WrapX}); err == nil {
		t.Error("a wrapped edge was ignored")
	}
}
