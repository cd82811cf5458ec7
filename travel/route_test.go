package travel_test

import (
	"errors"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

// checkRoute compares FindRoute with the twin, whose answer from c.from is best.
func checkRoute(t *testing.T, c drawnField, best *grid.Grid[plainRoute], to []image.Point, shortest bool) {
	t.Helper()
	want := plainRoute{cost: math.Inf(1)}
	for _, p := range to {
		if r := best.At(p.X, p.Y); (plainHeap{r, want}).Less(0, 1) {
			want = r
		}
	}
	r, err := travel.FindRoute(t.Context(), c.cost, c.from, to, c.o)
	if err != nil || !almostEqual(r.Cost, want.cost) || (len(r.Cells) == 0) != math.IsInf(r.Cost, 1) {
		t.Fatalf("%+v, %v to %v: cost %v by %v (%v), want %v", c.o, c.from, to, r.Cost, r.Cells, err, want.cost)
	}
	var walked plainRoute
	count := 0
	for p, cost := range r.RunningCost() {
		count++
		if walked, err = c.walk(r.Cells[:count]); err != nil || p != walked.end || !almostEqual(cost, walked.cost) {
			t.Fatalf("%+v: %v costs %v (%v), not %v", c.o, r.Cells[:count], walked.cost, err, cost)
		}
	}
	if count != len(r.Cells) || count > 0 && (!slices.Contains(c.from, r.Cells[0]) || !slices.Contains(to, walked.end)) {
		t.Fatalf("%v does not lead from %v to %v", r.Cells, c.from, to)
	}
	if shortest && count > 0 && !almostEqual(walked.length, want.length) {
		t.Fatalf("%+v: %v is %v long, want %v", c.o, r.Cells, walked.length, want.length)
	}
}

func TestFindRouteMatchesTwin(t *testing.T) {
	for seed := range uint64(600) {
		rng := rand.New(rand.NewPCG(seed, 18))
		c := drawField(rng, []func() float64{
			func() float64 { return oneOf(rng, 1, 1, 1, 2, 9, math.NaN(), math.Inf(1)) },
			func() float64 { return oneOf(rng, 1e-30, 1e-30, 1) }, // Steps are lost to rounding.
			func() float64 { return oneOf(rng, 0.0, 0, 0, 1) },
		}[seed%3])
		c.o.Diagonal, c.o.CellWidth, c.o.CellHeight = 1.5, 2, 2 // Sums are exact, so ties are.
		var to []image.Point
		for range oneOf(rng, 1, 1, 3, 30) {
			if p := image.Pt(rng.IntN(c.cost.Width), rng.IntN(c.cost.Height)); c.open(p) {
				to = append(to, p)
			}
		}
		checkRoute(t, c, c.search(c.from), to, seed%3 == 2)
	}
}

// Near goals on larger maps are found in a box, which walls and free ground make
// the search outgrow.
func TestRoutesInBoxesMatchTwin(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 19))
		size := [][2]int{{300, 280}, {300, 280}, {5, 3000}, {3000, 5}}[seed%4]
		free := oneOf(rng, 0, 0.3, 0.5)
		c := speckled(rng, size[0], size[1], 1, free, oneOf(rng, 0, 0.2, 0.35))
		start := image.Pt(rng.IntN(size[0]), rng.IntN(size[1]))
		c.cost.Set(start.X, start.Y, 1)
		c.from, c.o = []image.Point{start}, travel.Options{Conn: grid.Conn(rng.IntN(2)), Rule: travel.Rule(rng.IntN(2)), Corners: travel.Corners(rng.IntN(3)), Diagonal: 1.5}
		for y, wall := 0, oneOf(rng, 0, 20, 60); y < size[1]; y++ {
			if p := image.Pt(start.X+2, y); c.open(p) && max(y-start.Y, start.Y-y) < wall && size[1] > 5 {
				c.cost.Set(p.X, p.Y, 1e4)
			}
		}
		best := c.search(c.from)
		for range 40 {
			reach := oneOf(rng, 4, 10, 40)
			if p := start.Add(image.Pt(rng.IntN(2*reach)-reach, rng.IntN(2*reach)-reach)); c.open(p) {
				checkRoute(t, c, best, []image.Point{p}, free > 0)
			}
		}
	}
}

func TestFindRouteOnAMask(t *testing.T) {
	o := travel.Options{Open: testmaps.Mask(".#.#./...#.", "."), CellHeight: 3}
	r, err := travel.FindRoute[float64](t.Context(), nil, sourcesAt(0, 0), sourcesAt(4, 0, 2, 0), o)
	want := map[image.Point]float64{{0, 0}: 0, {0, 1}: 3, {1, 1}: 4, {2, 1}: 5, {2, 0}: 8}
	if got := maps.Collect(r.RunningCost()); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
	for goal, want := range map[image.Point]error{{1, 0}: grid.ErrClosed, {5, 0}: grid.ErrOffMap} {
		for _, cost := range []*grid.Grid[float64]{nil, grid.New[float64](5, 2)} {
			_, err := travel.FindRoute(t.Context(), cost, sourcesAt(0, 0), []image.Point{goal}, o)
			if e, ok := errors.AsType[*grid.CellError](err); !ok || e.Cell != goal || !errors.Is(err, want) {
				t.Errorf("the goal %v gives the error %v", goal, err)
			}
		}
	}
}

func TestRoutesIgnoreWorkers(t *testing.T) {
	for _, free := range []float64{0, 0.3} {
		c := speckled(rand.New(rand.NewPCG(1, 20)), 770, 520, 1, free, 0.1)
		find := func(workers int) []image.Point {
			r, err := travel.FindRoute(t.Context(), c.cost, sourcesAt(769, 519), c.from, travel.Options{Conn: grid.Eight, Workers: workers})
			if err != nil || len(r.Cells) == 0 {
				t.Fatalf("no route (%v)", err)
			}
			return r.Cells
		}
		if !slices.Equal(find(1), find(3)) {
			t.Error("three workers give another route")
		}
	}
}

func TestSourcesAreNumberedByPatch(t *testing.T) {
	for conn, want := range map[grid.Conn][]int32{grid.Four: {1, 1, 2, 3, 3, 4, 5}, grid.Eight: {1, 1, 2, 2, 2, 2, 3}} {
		var s travel.Sources
		s.Add(sourcesAt(9, 9, 8, 8)...)
		err := s.AddPatches(testmaps.Mask("x.xx/.x..", "x"), travel.Options{Conn: conn})
		s.Add(image.Pt(7, 7))
		if err != nil || !slices.Equal(s.Groups, want) || !slices.Equal(s.Cells, sourcesAt(9, 9, 8, 8, 0, 0, 2, 0, 3, 0, 1, 1, 7, 7)) {
			t.Errorf("%v are numbered %v (%v), want %v", s.Cells, s.Groups, err, want)
		}
	}
}
