package travel_test

import (
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

// gap is the straight way between two cells, which may cross a wrapped edge.
func (m plainMap) gap(a, b image.Point) float64 {
	dx, dy := max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)
	if m.o.Wrap&region.WrapX != 0 {
		dx = min(dx, m.cost.Width-dx)
	}
	if m.o.Wrap&region.WrapY != 0 {
		dy = min(dy, m.cost.Height-dy)
	}
	return m.span(image.Point{}, image.Pt(dx, dy))
}

func (m plainMap) anywhere(rng *rand.Rand) image.Point {
	return image.Pt(rng.IntN(m.cost.Width), rng.IntN(m.cost.Height))
}

func TestSnapTakesTheFirstOfTheNearest(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 4))
	for i := range 3000 {
		c := drawField(rng, func() float64 { return 1 })
		c.o.Wrap = region.Wrap(oneOf(rng, 0, rng.IntN(4)))
		open, p := testmaps.Random(rng, c.cost.Width, c.cost.Height, oneOf(rng, 0.002, 0.05, 0.5)), c.anywhere(rng)
		radius := oneOf(rng, 0, 1, math.Inf(1), c.gap(p, c.anywhere(rng)))
		want, least := p, math.Inf(1)
		for cell := range open.Cells() {
			if gap := c.gap(p, cell); (gap < radius || near(gap, radius)) && gap < least && !near(gap, least) {
				want, least = cell, gap
			}
		}
		if got, found, err := travel.Snap(open, p, radius, c.o); err != nil || got != want || found == math.IsInf(least, 1) {
			t.Fatalf("map %d: %v within %v gives %v, %v, %v, and not %v", i, p, radius, got, found, err, want)
		}
	}
}

func TestClosestEndsAtTheCheapestOfTheNearest(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 5))
	for i := range 600 {
		c := drawField(rng, func() float64 { return oneOf(rng, 1, 1, 3, math.Inf(1)) })
		if c.o.Max, c.o.Wrap = nil, region.Wrap(oneOf(rng, 0, rng.IntN(4))); rng.IntN(4) == 0 {
			c.link(rng)
		}
		var to []image.Point
		for range oneOf(rng, 1, 3, 20) {
			to = append(to, c.anywhere(rng))
		}
		field, least, want := c.search(c.from), math.Inf(1), math.Inf(1)
		gapOf := func(p image.Point) float64 {
			gap := math.Inf(1)
			for _, goal := range to {
				gap = min(gap, c.gap(p, goal))
			}
			return gap
		}
		for k, r := range field.Cells {
			if gap := gapOf(image.Pt(k%field.Width, k/field.Width)); math.IsInf(r.cost, 1) {
			} else if near(gap, least) {
				want = min(want, r.cost)
			} else if gap < least {
				least, want = gap, r.cost
			}
		}
		route := must(travel.FindClosest(t.Context(), c.cost, c.from, to, c.o))
		if !near(route.Cost, want) || len(route.Cells) > 0 && !near(gapOf(route.Cells[len(route.Cells)-1]), least) {
			t.Fatalf("map %d: %v costs %v, but one that ends %v from a goal costs %v", i, route.Cells, route.Cost, least, want)
		}
	}
}

func TestAvoidWallsFollowsItsFormula(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 6))
	for i := range 300 {
		c := drawField(rng, func() float64 { return oneOf(rng, 0, 1, 1, 2, 3, 4, 5, 6, math.NaN()) })
		radius, strength := oneOf(rng, 0, 1, 2.5, 40), oneOf(rng, 0, 4, 0.5)
		got := must(travel.AvoidWalls(t.Context(), c.cost, radius, strength, c.o))
		for range 10 {
			p, d := c.anywhere(rng), math.Inf(1)
			for k := range got.Cells {
				if wall := image.Pt(k%got.Width, k/got.Width); !c.open(wall) {
					d = min(d, c.span(p, wall))
				}
			}
			want := c.cost.At(p.X, p.Y)
			if d == 0 {
				want = math.Inf(1)
			} else if d < radius {
				want *= 1 + strength*(1-d/radius)
			}
			if !near(got.At(p.X, p.Y), want) {
				t.Fatalf("map %d: %v costs %v, and not %v", i, p, got.At(p.X, p.Y), want)
			}
		}
	}
}
