package travel_test

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestChangedRoutersMatchTwinOnAFreshMap(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 167))
		usual := oneOf(rng, 1, 1, 1, 2.5, 0)
		c := drawField(rng, oneOf(rng, func() float64 { return usual }, func() float64 { return usual }, func() float64 { return oneOf(rng, 1, 2, 9, math.NaN()) }))
		if c.o.Max = nil; seed%2 == 0 {
			c.o.Conn, c.o.Diagonal = grid.Eight, 0
		}
		if seed%3 == 0 {
			c.link(rng)
		}
		if seed%11 == 0 {
			c.roughen(rng)
			c.o.Elevation = nil
		}
		given := *c.cost
		given.Cells = slices.Clone(given.Cells)
		c.o.Open = testmaps.MaskOf(c.cost.Width, c.cost.Height, func(x, y int) bool { return c.open(image.Pt(x, y)) })
		router := must(travel.NewCostRouter(&given, c.o))
		if !slices.ContainsFunc(given.Cells, func(cost float64) bool { return cost != 1 }) {
			router = must(travel.NewRouter(c.o.Open, c.o))
		}
		repriced, doors := rng.IntN(2) == 0, c.someOpen(rng, 4)
		for range 6 {
			for range 1 + rng.IntN(oneOf(rng, 2, 30)) {
				p := image.Pt(rng.IntN(c.cost.Width), rng.IntN(c.cost.Height))
				if len(doors) > 0 && rng.IntN(3) > 0 {
					p = oneOf(rng, doors...)
				}
				var err error
				open := rng.IntN(2) == 0 && c.cost.At(p.X, p.Y) >= 0
				if repriced && rng.IntN(2) == 0 {
					cost := oneOf(rng, usual, usual, usual, 0.5, 7, 30, math.Inf(1))
					if err, open = router.SetCost(p, cost), cost < math.Inf(1); open {
						c.cost.Set(p.X, p.Y, cost)
					}
				} else {
					err = router.SetOpen(p, open)
				}
				if c.o.Open.Set(p.X, p.Y, open); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
			if err := router.Expect(t.Context(), oneOf(rng, 0, 0, math.MaxInt)); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			c.from = c.someOpen(rng, 2)
			checkRouter(t, rng, router, c, false)
		}
	}
}

func TestLandmarksKeepRoutesOptimal(t *testing.T) {
	for seed := range uint64(700) {
		rng := rand.New(rand.NewPCG(seed, 168))
		c := drawField(rng, oneOf(rng,
			func() float64 { return 1 },
			func() float64 { return 1e-200 },
			func() float64 { return 1 + 9*rng.Float64() },
			func() float64 { return math.Pow(10, 12*rng.Float64()-6) },
		))
		if c.o.Max != nil {
			c.o.Max = new(*c.o.Max * 1.0001)
		}
		if seed%3 == 0 {
			c.link(rng)
		}
		router := must(travel.NewCostRouter(c.cost, c.o))
		if err := router.Expect(t.Context(), math.MaxInt); err != nil {
			t.Fatal(err)
		}
		checkRouter(t, rng, router, c, false)
	}
}

func TestRouterRefusesBadChanges(t *testing.T) {
	cost := &grid.Grid[float64]{Cells: []float64{1, math.NaN(), 1, 1}, Width: 4, Height: 1, Stride: 4}
	heights := &grid.Grid[float64]{Cells: []float64{0, 0, 0, math.NaN()}, Width: 4, Height: 1, Stride: 4}
	router := must(travel.NewCostRouter(cost, travel.Options{Elevation: heights}))
	small := must(travel.NewRouter(grid.NewMask(300, 300), travel.Options{MaxMemory: 400_000}))
	for want, err := range map[string]error{
		"at 4,0 is off the map":        router.SetOpen(image.Pt(4, 0), false),
		"give it a finite cost":        router.SetOpen(image.Pt(1, 0), true),
		"with no height":               router.SetCost(image.Pt(3, 0), 1),
		"cell 1,0 has a negative cost": router.SetCost(image.Pt(1, 0), -1),
		"could overflow":               router.SetCost(image.Pt(1, 0), 1e308),
		"not from NewRouter":           new(travel.Router).SetOpen(image.Point{}, true),
		"the router's costs":           small.SetCost(image.Point{}, 2),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want %q", err, want)
		}
	}
	if got := must(router.Cost(t.Context(), sourcesAt(0, 0), sourcesAt(2, 0))); !math.IsInf(got, 1) {
		t.Errorf("after changes that failed, a route costs %v", got)
	}
	if err := router.SetCost(image.Pt(1, 0), 5); err != nil || !math.IsNaN(cost.Cells[1]) {
		t.Errorf("the caller's cost became %v (%v)", cost.Cells[1], err)
	}
}

func TestLandmarksKeepToLimits(t *testing.T) {
	open := testmaps.Random(rand.New(rand.NewPCG(1, 169)), 200, 200, 1)
	for _, limit := range []int64{travel.RouterBytes(200, 200, 2, travel.Options{}), 0} {
		router := must(travel.NewRouter(open, travel.Options{MaxMemory: limit}))
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if err := router.Expect(ended, math.MaxInt); !errors.Is(err, context.Canceled) {
			t.Errorf("a cancelled preparation gave the error %v", err)
		}
		if err := router.Expect(t.Context(), math.MaxInt); err != nil || must(router.Cost(t.Context(), sourcesAt(0, 0), sourcesAt(199, 199))) != 398 {
			t.Errorf("within %d bytes: %v", limit, err)
		}
	}
}

func TestDoorsMoveAmongQueriesAndAllocateNothing(t *testing.T) {
	router := must(travel.NewRouter(testmaps.Mask("..#../..#../.....", "."), travel.Options{}))
	ctx, from, to, door := t.Context(), sourcesAt(0, 0), sourcesAt(4, 0), image.Pt(2, 0)
	swing := func() {
		for _, open := range [...]bool{true, false} {
			err := router.SetOpen(door, open)
			if cost := must(router.Cost(ctx, from, to)); err != nil || cost != 4 && cost != 8 {
				t.Errorf("the route costs %v (%v)", cost, err)
			}
		}
	}
	if n := testing.AllocsPerRun(5, swing); n != 0 {
		t.Errorf("a change and a query allocate %v times", n)
	}
	var wg sync.WaitGroup
	for range 4 {
		wg.Go(func() {
			for range 200 {
				swing()
			}
		})
	}
	wg.Wait()
}
