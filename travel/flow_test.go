package travel_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

// checkFlow walks from some cells as the field says, by the twin's rules.
func checkFlow[T grid.Number](t *testing.T, rng *rand.Rand, c drawnField, f *travel.Field[T], err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	best := c.search(c.from)
	var route []image.Point
	for range 20 {
		p, want := image.Pt(rng.IntN(best.Width+2)-1, rng.IntN(best.Height+2)-1), math.Inf(1)
		if p.In(best.Bounds()) {
			want = best.At(p.X, p.Y).cost
		}
		route = f.Follow(route, p)
		if next, ok := f.Next(p); ok != (len(route) > 1) || ok && next != route[1] || !ok && next != p || (len(route) == 0) != math.IsInf(want, 1) {
			t.Fatalf("%+v: after %v, at %v, comes %v (%v), on the route %v", c.o, p, want, next, ok, route)
		}
		if len(route) == 0 {
			continue
		}
		if r, err := c.walk(route); err != nil || route[0] != p || !almostEqual(r.cost, want) || !slices.Contains(c.from, r.end) {
			t.Fatalf("%+v: %v costs %v, want %v (%v)", c.o, route, r.cost, want, err)
		}
		if n := testing.AllocsPerRun(1, func() { f.Next(p); route = f.Follow(route, p) }); n != 0 {
			t.Fatalf("following a field allocates %v times", n)
		}
	}
}

func TestFlowFieldsMatchTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(16, 6))
	var s travel.Searcher
	for range 250 {
		c := oneOf(rng, drawLinked, drawEarth)(rng)
		c.o.Toward = true
		f, err := s.Costs(t.Context(), c.cost, c.from, c.o)
		checkFlow(t, rng, c, f, err)

		c = drawField(rng, levelOrClosed(rng))
		steps, err := s.Steps(t.Context(), c.mask(), c.from, c.o)
		c.o.Diagonal, c.o.CellWidth, c.o.CellHeight = 1, 1, 1
		checkFlow(t, rng, c, steps, err)
	}
}
