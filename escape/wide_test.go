package escape_test

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

// drawWideRace returns a race in whole ticks on a map of many tiles, often with
// long corridors, and the cells that are open to people.
func drawWideRace(rng *rand.Rand, width, height int) (open, walkable *grid.Mask, o escape.Options) {
	kind := pick(rng, gen.Maze, gen.Maze, gen.Scattered, gen.Caves, gen.Open, gen.Noise)
	open = grid.NonZero(must(kind.Make(gen.Options{Width: 3 + rng.IntN(width), Height: 3 + rng.IntN(height), Seed: rng.Uint64()})))
	if rng.IntN(8) == 0 { // One corridor, in which the hazard visits more than half of all cells singly.
		open = testmaps.MaskOf(open.Width(), open.Height()|1, func(x, y int) bool {
			return y%2 == 0 || x == 0 && y%4 == 3 || x == open.Width()-1 && y%4 == 1
		})
	}
	o = escape.Options{Hazard: fewOf(rng, open, pick(rng, 0, 1, 2, 3, 40)), Pace: pick(rng, 1.0, 1, 2, 2, 3, 5, 300), Delay: pick(rng, 0.0, 0, 0, 30, -4)}
	if walkable = open; rng.IntN(4) == 0 {
		walkable = testmaps.MaskOf(open.Width(), open.Height(), func(x, y int) bool { return open.At(x, y) && rng.IntN(30) > 0 })
		o.Moves.Open = walkable
	}
	if rng.IntN(3) > 0 {
		o.Exits, o.Border = fewOf(rng, walkable, pick(rng, 4, 4, 60)), rng.IntN(4) == 0
	}
	return open, walkable, o
}

// withCostsOfOne changes nothing but the methods: all are then searches cell by cell.
func withCostsOfOne(open *grid.Mask, o escape.Options) escape.Options {
	o.Costs = grid.New[float64](open.Width(), open.Height())
	o.Costs.Cells = slices.Repeat([]float64{1}, len(o.Costs.Cells))
	return o
}

func TestWideMarginsMatchASimulationWithWaiting(t *testing.T) {
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 6))
		open, _, o := drawWideRace(rng, 30, 22)
		w, margins := newTwin(open, o), must(must(escape.NewRace(open, o)).Margins(t.Context()))
		for i := 0; i < len(w.cells); i += 1 + rng.IntN(40) {
			const long = 1e6 // before and after all that the hazard does
			p := w.cells[i]
			m := margins.At(p.X, p.Y)
			wait := int(max(-long, min(m, long)))
			if early, late := w.simulate(p, wait-1) < inf, w.simulate(p, wait) < inf; early != (m > -inf) || late != (m == inf) {
				t.Fatalf("seed %d: the margin of %v is %v, but out just before it is %v and at it %v", seed, p, m, early, late)
			}
		}
	}
}

func TestTilesMatchCells(t *testing.T) { testmaps.OnBothKernels(t, testTilesMatchCells) }

func testTilesMatchCells(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 3))
		open, walkable, o := drawWideRace(rng, 200, 130)
		if seed%5 == 0 {
			o.Moves.CellWidth, o.Moves.CellHeight = 0.25, 0.25
		} else if seed%5 == 1 { // as the plainest Time needs
			o.Pace, o.Delay = 1, 0
		}
		race := must(escape.NewRace(open, withCostsOfOne(open, o)))
		got, want := must(must(escape.NewRace(open, o)).Margins(t.Context())), must(race.Margins(t.Context()))
		for i, m := range want.Cells {
			if !sameMargin(got.Cells[i], m) {
				t.Fatalf("seed %d: the margin of cell %d is %v, want %v", seed, i, got.Cells[i], m)
			}
		}
		for try := 0; try < 8 && o.Pace == 1 && o.Delay == 0; try++ {
			if p := image.Pt(rng.IntN(open.Width()), rng.IntN(open.Height())); walkable.At(p.X, p.Y) {
				want := must(race.Quickest(t.Context(), []image.Point{p}))[0].Time
				if got := must(escape.Time(t.Context(), open, p, o)); got != want {
					t.Fatalf("seed %d: the time from %v is %v, want %v", seed, p, got, want)
				}
			}
		}
	}
}

// Only a large map is painted by a second worker.
func TestMarginsDoNotDependOnWorkers(t *testing.T) {
	for _, kind := range []gen.Kind{gen.Caves, gen.Maze} {
		open := grid.NonZero(must(kind.Make(gen.Options{Width: 700, Height: 601, Seed: 1})))
		o := escape.Options{Hazard: maskOf(open, openCells(open, 1, 2)), Pace: 2, Exits: maskOf(open, openCells(open, 2, 5))}
		o.Moves.Workers = 1
		want := must(must(escape.NewRace(open, o)).Margins(t.Context()))

		ctx, cancel := context.WithCancel(t.Context())
		o.Moves.Workers, o.Progress = 3, func(stage string, _, _ int) {
			if stage == "margins" {
				cancel()
			}
		}
		race := must(escape.NewRace(open, o))
		if _, err := race.Margins(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: cancelling gave the error %v", kind.Name, err)
		}
		cancel()
		if !slices.EqualFunc(must(race.Margins(t.Context())).Cells, want.Cells, sameMargin) {
			t.Errorf("%s: the margins differ", kind.Name)
		}
	}
}

func sameMargin(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

// compareWithFields checks a crowd's routes against those found with costs, and
// returns the stages of the work.
func compareWithFields(t *testing.T, open *grid.Mask, o escape.Options, people []image.Point) (stages map[string]bool) {
	t.Helper()
	withCosts, stages := must(escape.NewRace(open, withCostsOfOne(open, o))), map[string]bool{}
	o.Progress = func(stage string, _, _ int) { stages[stage] = true }
	for _, routes := range []func(*escape.Race, context.Context, []image.Point) ([]escape.Route, error){(*escape.Race).Quickest, (*escape.Race).Safest} {
		want := must(routes(withCosts, t.Context(), people))
		for i, got := range must(routes(must(escape.NewRace(open, o)), t.Context(), people)) {
			if got.Found != want[i].Found || !near(got.Time, want[i].Time) || !near(got.Margin, want[i].Margin) {
				t.Fatalf("from %v: time %v and margin %v, want %v and %v", people[i], got.Time, got.Margin, want[i].Time, want[i].Margin)
			}
		}
	}
	return stages
}

func TestOneSearchServesACrowd(t *testing.T) {
	for seed := range uint64(80) {
		rng := rand.New(rand.NewPCG(seed, 7))
		open, walkable, o := drawWideRace(rng, 70, 50)
		if walkable.Count() == 0 {
			continue
		}
		o.Pace = pick(rng, 1, 2, 0.8, 1.5, 3.3)
		o.Moves.Conn, o.Moves.Corners, o.Moves.Diagonal = grid.Conn(seed%2), travel.Corners(rng.IntN(3)), pick(rng, 0, 0, 0.7, 1, 1.4, 1.5, 2)
		size := pick(rng, [2]float64{}, [2]float64{0.05, 0.05}, [2]float64{2, 3})
		o.Moves.CellWidth, o.Moves.CellHeight = size[0], size[1]
		if rng.IntN(5) == 0 {
			o.Hazard, o.Pace, o.Delay, o.Arrival = nil, 0, 0, gridOf(rng, open, inf, inf, inf, 0, 9, 20.5, 33, 70)
		}
		t.Run("", func(t *testing.T) {
			if stages := compareWithFields(t, open, o, openCells(walkable, seed, 300)); stages["trade-offs"] && stages["ways out"] {
				t.Error("some people were left for an exit field")
			}
		})
	}
}

// Each exit off a corridor is safer than the one before, so a cell has as many
// ways as there are exits ahead.
func TestExitFieldsServeThoseLeftByTooManyWays(t *testing.T) {
	const length = 400
	open := testmaps.MaskOf(length, 2, func(x, y int) bool { return y == 0 || x >= length/2 && x%2 == 0 })
	o := escape.Options{Exits: testmaps.MaskOf(length, 2, func(x, y int) bool { return y == 1 && open.At(x, y) }), Arrival: grid.New[float64](length, 2)}
	for x := range length {
		o.Arrival.Set(x, 0, inf)
		o.Arrival.Set(x, 1, float64(3*x))
	}
	if stages := compareWithFields(t, open, o, openCells(open, 1, 20)); !stages["trade-offs"] || !stages["ways out"] {
		t.Errorf("the stages are %v, want both trade-offs and an exit field", stages)
	}
}
