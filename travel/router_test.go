package travel_test

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

// checkQueries compares a router's answers from c.from with the twin's. If
// shortest is set, a route must also be the shortest of the cheapest.
func checkQueries(t *testing.T, rng *rand.Rand, c drawnField, shortest bool) {
	t.Helper()
	if c.o.Max != nil {
		c.o.Max = new(*c.o.Max * (1 + 1e-13)) // The twin's sums round otherwise.
	}
	router, err := travel.NewCostRouter(c.cost, c.o)
	if err != nil {
		t.Fatal(err)
	}
	checkRouter(t, rng, router, c, shortest)
}

func checkRouter(t *testing.T, rng *rand.Rand, router *travel.Router, c drawnField, shortest bool) {
	t.Helper()
	best := c.search(c.from)
	var err error
	var path []image.Point
	for range 12 {
		var to []image.Point
		want := plainRoute{cost: math.Inf(1)}
		for range oneOf(rng, 1, 1, 1, 3, 30) {
			if p := image.Pt(rng.IntN(best.Width), rng.IntN(best.Height)); c.open(p) {
				to = append(to, p)
				if r := best.At(p.X, p.Y); (plainHeap{r, want}).Less(0, 1) {
					want = r
				}
			}
		}
		var cost float64
		path, cost, err = router.Path(t.Context(), path, c.from, to)
		if err != nil || !almostEqual(cost, want.cost) || (len(path) == 0) != math.IsInf(cost, 1) {
			t.Fatalf("%+v, %v to %v: cost %v by %v (%v), want %v", c.o, c.from, to, cost, path, err, want.cost)
		}
		if alone, err := router.Cost(t.Context(), c.from, to); err != nil || alone != cost {
			t.Fatalf("%+v, %v to %v: Cost gives %v (%v), and Path %v", c.o, c.from, to, alone, err, cost)
		}
		if len(path) == 0 {
			continue
		}
		walked, err := c.walk(path)
		if err != nil || !almostEqual(walked.cost, cost) || !slices.Contains(c.from, path[0]) || !slices.Contains(to, walked.end) {
			t.Fatalf("%+v, %v to %v: %v costs %v (%v), not %v", c.o, c.from, to, path, walked.cost, err, cost)
		}
		if shortest && !almostEqual(walked.length, want.length) {
			t.Fatalf("%+v: %v is %v long, want %v", c.o, path, walked.length, want.length)
		}
	}
}

func TestRoutesOnUniformGroundMatchTwin(t *testing.T) {
	for seed := range uint64(1500) {
		rng := rand.New(rand.NewPCG(seed, 11))
		cost := oneOf(rng, 1, 1, 2.5, 0)
		c := drawField(rng, func() float64 { return cost })
		if seed%2 == 0 { // Jumps have the most cases.
			c.o.Conn, c.o.Diagonal = grid.Eight, 0
		}
		checkQueries(t, rng, c, true)
	}
}

func TestRoutesOverCostsMatchTwin(t *testing.T) {
	for seed := range uint64(600) {
		rng := rand.New(rand.NewPCG(seed, 12))
		checkQueries(t, rng, drawField(rng, oneOf(rng,
			func() float64 { return oneOf(rng, 1, 1, 1, 2, 9, math.NaN(), math.Inf(1)) },
			func() float64 { return float64(rng.IntN(3)) },
			func() float64 { return 1 + rng.Float64()/8 },
			func() float64 { return math.Pow(10, 12*rng.Float64()-6) },
		)), false)
	}
}

func TestRoutesDoNotWanderOnFreeGround(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 13))
		c := drawField(rng, func() float64 { return oneOf(rng, 0.0, 0, 0, 0, 1) })
		c.o.Diagonal, c.o.CellWidth, c.o.CellHeight = 1.5, 2, 2 // Sums are exact, so ties are.
		checkQueries(t, rng, c, true)
	}
}

// On maps this large, A* to a far goal gives way to a whole field.
func TestLongRoutesOverCostsMatchTwin(t *testing.T) {
	for seed := range uint64(16) {
		rng := rand.New(rand.NewPCG(seed, 16))
		c := drawnField{plainMap: plainMap{cost: grid.New[float64](130, 70)}, from: []image.Point{{0, 0}, {9, 69}}}
		least := int(seed % 2)
		for i := range c.cost.Cells {
			c.cost.Cells[i] = float64(least + rng.IntN(4))
		}
		c.o = travel.Options{
			Conn: grid.Conn(rng.IntN(2)), Rule: travel.Rule(rng.IntN(2)), Diagonal: 1.5,
			Open: testmaps.Random(rng, 130, 70, 0.9), Max: oneOf(rng, nil, new(float64(60+100*least))),
			Nearest: true, Groups: []int32{0}, // They play no part.
		}
		for _, p := range c.from {
			c.o.Open.Set(p.X, p.Y, true)
		}
		checkQueries(t, rng, c, least == 0)
	}
}

func TestMemoryOfARouteAcrossAMap(t *testing.T) {
	const side = 300
	rng := rand.New(rand.NewPCG(1, 17))
	from, to := []image.Point{{0, 0}}, []image.Point{{side - 1, side - 1}}
	for least, mostBytes := range []float64{55, 20} { // by A* over free ground, and off a field
		cost := grid.New[uint8](side, side)
		for i := range cost.Cells {
			cost.Cells[i] = uint8(least + rng.IntN(100))
		}
		router, err := travel.NewCostRouter(cost, travel.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var path []image.Point
		query := func() { path, _, err = router.Path(t.Context(), path, from, to) }
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		query()
		runtime.ReadMemStats(&after)
		if perCell := float64(after.TotalAlloc-before.TotalAlloc) / (side * side); err != nil || perCell > mostBytes {
			t.Errorf("costs from %d: %.1f bytes a cell (%v)", least, perCell, err)
		}
		if n := testing.AllocsPerRun(2, query); n != 0 {
			t.Errorf("costs from %d: the same query again allocates %v times", least, n)
		}
	}
}

// Wide maps with few walls make scans cross words and sweeps break off.
func TestLongJumpsMatchTwin(t *testing.T) {
	for seed := range uint64(16) {
		rng := rand.New(rand.NewPCG(seed, 14))
		w, h := oneOf(rng, 64, 127, 128, 190), oneOf(rng, 63, 64, 128, 129)
		c := drawnField{plainMap: plainMap{cost: &grid.Grid[float64]{Cells: slices.Repeat([]float64{1}, w*h), Width: w, Height: h, Stride: w}}}
		c.o = travel.Options{Conn: grid.Conn(min(seed%4, 1)), Corners: travel.Corners(seed % 3), Open: testmaps.Random(rng, w, h, 0.998)}
		c.from = []image.Point{{rng.IntN(w), rng.IntN(h)}}
		c.o.Open.Set(c.from[0].X, c.from[0].Y, true)
		checkQueries(t, rng, c, true)
	}
}

func TestRouterOnKnownFaults(t *testing.T) {
	eight := func(c travel.Corners) travel.Options { return travel.Options{Conn: grid.Eight, Corners: c} }
	enter := travel.Options{Rule: travel.Enter}
	for _, c := range []struct {
		costs    string
		o        travel.Options
		from, to image.Point
		want     float64
		cells    int
	}{
		{"1#/#1", eight(travel.CutNever), image.Pt(0, 0), image.Pt(1, 1), math.Inf(1), 0},
		{"1#/#1", eight(travel.CutOne), image.Pt(0, 0), image.Pt(1, 1), math.Inf(1), 0},
		{"1#/#1", eight(travel.CutAlways), image.Pt(0, 0), image.Pt(1, 1), math.Sqrt2, 2},
		{"1#/11", eight(travel.CutNever), image.Pt(0, 0), image.Pt(1, 1), 2, 3},
		{"1#/11", eight(travel.CutOne), image.Pt(0, 0), image.Pt(1, 1), math.Sqrt2, 2},
		{"101", enter, image.Pt(0, 0), image.Pt(2, 0), 1, 3},
		{"149", travel.Options{}, image.Pt(2, 0), image.Pt(0, 0), 9, 3},
		{"149", enter, image.Pt(0, 0), image.Pt(2, 0), 13, 3},
		{"149", enter, image.Pt(2, 0), image.Pt(0, 0), 5, 3},
		{"149", travel.Options{Max: new(9.0)}, image.Pt(0, 0), image.Pt(2, 0), 9, 3},
		{"149", travel.Options{Max: new(8.999999999)}, image.Pt(0, 0), image.Pt(2, 0), math.Inf(1), 0},
		{"000/000/000", eight(travel.CutNever), image.Pt(0, 1), image.Pt(2, 1), 0, 3},
		{"7", enter, image.Pt(0, 0), image.Pt(0, 0), 0, 1},
	} {
		costs := testmaps.Text(c.costs)
		for i := range costs.Cells {
			costs.Cells[i] -= '0'
		}
		c.o.Open = testmaps.Mask(c.costs, "0123456789")
		router, err := travel.NewCostRouter(costs, c.o)
		if err != nil {
			t.Fatal(err)
		}
		path, cost, err := router.Path(t.Context(), nil, []image.Point{c.from}, []image.Point{c.to})
		if err != nil || cost != c.want || len(path) != c.cells {
			t.Errorf("%s: cost %v by %v (%v), want %v by %d cells", c.costs, cost, path, err, c.want, c.cells)
		}
	}
}

func TestRouterRefusesBadArguments(t *testing.T) {
	router, err := travel.NewRouter(testmaps.Mask("..#", "."), travel.Options{})
	if err != nil {
		t.Fatal(err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	ask := func(ctx context.Context, r *travel.Router, from, to int) error {
		_, err := r.Cost(ctx, []image.Point{{from, 0}}, []image.Point{{to, 0}})
		return err
	}
	prepare := func(cost float64, o travel.Options) error {
		_, err := travel.NewCostRouter(&grid.Grid[float64]{Cells: []float64{1, cost}, Width: 2, Height: 1, Stride: 2}, o)
		return err
	}
	_, nilMask := travel.NewRouter(nil, travel.Options{})
	for want, err := range map[string]error{
		"start at 2,0 is on a closed cell":         ask(t.Context(), router, 2, 0),
		"goal at 3,0 is off the map, which is 3×1": ask(t.Context(), router, 0, 3),
		"not from NewRouter":                       ask(t.Context(), new(travel.Router), 0, 0),
		"cell 1,0 has a negative cost":             prepare(-1, travel.Options{}),
		"could overflow":                           prepare(1e308, travel.Options{}),
		"2×1 but the mask of open cells is 1×1":    prepare(1, travel.Options{Open: grid.NewMask(1, 1)}),
		"the cap, -1, is not a number from 0 up":   prepare(1, travel.Options{Max: new(-1.0)}),
		"the mask of open cells is nil":            nilMask,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
	if err := ask(cancelled, router, 0, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled query gave the error %v", err)
	}
}

func TestRouterIsSharedAndAllocatesNothing(t *testing.T) {
	open := testmaps.Random(rand.New(rand.NewPCG(1, 15)), 100, 80, 0.9)
	from, to := []image.Point{{2, 3}}, []image.Point{{97, 70}, {50, 79}}
	for _, p := range append(from, to...) {
		open.Set(p.X, p.Y, true)
	}
	for _, diagonal := range []float64{0, 1} { // jumps, and A*
		router, err := travel.NewRouter(open, travel.Options{Conn: grid.Eight, Diagonal: diagonal})
		if err != nil {
			t.Fatal(err)
		}
		ctx := t.Context()
		want, _, err := router.Path(ctx, nil, from, to)
		if err != nil || len(want) == 0 {
			t.Fatalf("no route (%v)", err)
		}
		buffer := slices.Clone(want)
		if n := testing.AllocsPerRun(10, func() { buffer, _, err = router.Path(ctx, buffer, from, to) }); n != 0 || err != nil {
			t.Errorf("a query allocates %v times (%v)", n, err)
		}
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				for range 30 {
					if got, _, err := router.Path(ctx, nil, from, to); err != nil || !slices.Equal(got, want) {
						t.Errorf("got %v (%v), want %v", got, err, want)
					}
				}
			})
		}
		wg.Wait()
	}
}
