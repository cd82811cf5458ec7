package escape_test

import (
	"cmp"
	"context"
	"image"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// fewOf returns up to n cells of m.
func fewOf(rng *rand.Rand, m *grid.Mask, n int) *grid.Mask {
	few := grid.NewMask(m.Width(), m.Height())
	for range n {
		x, y := rng.IntN(m.Width()), rng.IntN(m.Height())
		few.Set(x, y, m.At(x, y))
	}
	return few
}

func gridOf(rng *rand.Rand, like *grid.Mask, values ...float64) *grid.Grid[float64] {
	g := grid.New[float64](like.Width()+rng.IntN(2), like.Height())
	g.Width = like.Width()
	for i := range g.Cells {
		g.Cells[i] = pick(rng, values...)
	}
	return g
}

// drawRace returns a race in which, if whole is set, all times are whole numbers.
// On earth it may wrap, and have row sizes and heights. Links, if any, have some of those costs.
func drawRace(rng *rand.Rand, side int, whole, onEarth bool, links ...float64) *twin {
	open := testmaps.Random(rng, 1+rng.IntN(side), 1+rng.IntN(side), pick(rng, 0.6, 0.75, 0.9, 1))
	o := escape.Options{Moves: travel.Options{
		Conn: pick(rng, grid.Four, grid.Eight), Rule: pick(rng, travel.Mean, travel.Enter),
		Corners: travel.Corners(rng.IntN(3)), Diagonal: pick(rng, 1.0, 2, 3), Workers: rng.IntN(3),
	}}
	costs, times := []float64{1, 1, 1, 3, 5, 1, 1, 3, inf, math.NaN()}, []float64{inf, math.NaN(), -2, 0, 3, 7, 9, 12, 15, 20, 21, 30}
	o.Hazard, o.Pace, o.Delay = fewOf(rng, open, rng.IntN(4)), pick(rng, 0.0, 1, 2, 3, 7), pick(rng, 0.0, 0, 2, 9, -1)
	if !whole {
		o.Moves.Diagonal = pick(rng, 0, 0, 0, 0.7, 1, 1.5, 2.5)
		size := pick(rng, [2]float64{}, [2]float64{}, [2]float64{0.05, 0.05}, [2]float64{2, 3})
		o.Moves.CellWidth, o.Moves.CellHeight = size[0], size[1]
		o.Pace, o.Delay = pick(rng, 1, 1, 2, 0.5, 1.5, 3.3), pick(rng, 0, 0, 0.1, 4, -0.15)
		costs = append(costs, pick(rng, 0, 0.25, 0.125), pick(rng, 0, 2.0, 100))
		if rng.IntN(3) == 0 { // Sums of these tie only but for rounding.
			costs = []float64{0.1, 0.1, 0.2, 0.3, 1.3, inf}
		}
	}
	if rng.IntN(4) == 0 {
		o.Hazard, o.Pace, o.Delay, o.Arrival = nil, 0, 0, gridOf(rng, open, times...)
	}
	if rng.IntN(3) == 0 {
		o.Costs = gridOf(rng, open, costs...)
	}
	if rng.IntN(4) == 0 {
		o.Moves.Open = testmaps.Random(rng, open.Width(), open.Height(), 0.9)
	}
	if onEarth {
		o.Moves.Wrap = region.Wrap(rng.IntN(4))
		if !whole && rng.IntN(2) == 0 {
			o.Moves.CellWidth, o.Moves.CellHeight, o.Moves.RowSizes = 0, 0, testmaps.RowSizes(rng, open.Height())
		}
		if !whole && rng.IntN(2) == 0 {
			o.Moves.Elevation = testmaps.Heights(rng, open.Width(), open.Height(), 0.4*cmp.Or(o.Moves.CellWidth, 1))
		}
	}
	if len(links) > 0 {
		anywhere := func() image.Point { return image.Pt(rng.IntN(open.Width()), rng.IntN(open.Height())) }
		for range pick(rng, 1, 2, 5, 70) { // The steps of so many take more than a byte.
			o.Moves.Links = append(o.Moves.Links, travel.Link{From: anywhere(), To: anywhere(), Cost: pick(rng, links...)})
		}
	}
	t := newTwin(open, o)
	if rng.IntN(2) == 0 {
		walkable := testmaps.MaskOf(open.Width(), open.Height(), func(x, y int) bool { return t.walkable(image.Pt(x, y)) })
		t.Exits, t.Border = fewOf(rng, walkable, 1+rng.IntN(4)), rng.IntN(4) == 0
	}
	return t
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRoutesMatchASimulationWithWaiting(t *testing.T) {
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 1))
		w := drawRace(rng, 11, true, seed >= 300)
		race := must(escape.NewRace(w.open, w.Options))
		quickest, safest := must(race.Quickest(t.Context(), w.cells)), must(race.Safest(t.Context(), w.cells))
		for i := 0; i < len(w.cells); i += 1 + rng.IntN(12) {
			p := w.cells[i]
			const early, late = -5000, 5000 // before and after all that the hazard does
			// firstWait returns the least wait with which the person takes over so long.
			firstWait := func(over float64) float64 {
				slow := func(wait int) bool { time := w.simulate(p, wait); return time == inf || time > over }
				if slow(early) {
					return -inf
				} else if !slow(late) {
					return inf
				}
				low, high := early, late
				for low+1 < high {
					if middle := (low + high) >> 1; slow(middle) {
						high = middle
					} else {
						low = middle
					}
				}
				return float64(high)
			}
			time, best := w.simulate(p, 0), firstWait(inf)
			wantQuickest, wantSafest := outcome{time, firstWait(time)}, outcome{inf, best}
			if best > 0 {
				wantSafest.time = w.simulate(p, int(min(best-1, late)))
			}
			if err := w.check(quickest[i], p, wantQuickest); err != nil {
				t.Fatalf("seed %d, quickest: %v", seed, err)
			}
			if err := w.check(safest[i], p, wantSafest); err != nil {
				t.Fatalf("seed %d, safest: %v", seed, err)
			}
		}
	}
}

func TestAnswersMatchATrialOfEveryRoute(t *testing.T) {
	for seed := range uint64(1400) {
		rng := rand.New(rand.NewPCG(seed, 2))
		var links []float64
		if seed >= 1100 {
			links = []float64{0, 0.3, 1, 1, 4, 11}
		}
		w := drawRace(rng, pick(rng, 6, 12, 22), seed%4 == 0, seed >= 700 && seed < 1150, links...)
		outcomes, race := w.outcomes(), must(escape.NewRace(w.open, w.Options))
		people := w.cells
		if seed%3 == 0 && len(people) > 0 { // A few people take another course than a crowd.
			people = []image.Point{pick(rng, people...), pick(rng, people...)}
		}
		quickest, safest := must(race.Quickest(t.Context(), people)), must(race.Safest(t.Context(), people))
		for i, p := range people {
			wantQuickest, wantSafest := choose(outcomes[p])
			if err := w.check(quickest[i], p, wantQuickest); err != nil {
				t.Fatalf("seed %d, quickest: %v", seed, err)
			}
			if err := w.check(safest[i], p, wantSafest); err != nil {
				t.Fatalf("seed %d, safest: %v", seed, err)
			}
			if i < 2 {
				if time := must(escape.Time(t.Context(), w.open, p, w.Options)); !near(time, wantQuickest.time) {
					t.Fatalf("seed %d: the time from %v is %v, want %v", seed, p, time, wantQuickest.time)
				}
			}
		}
		margins, arrival := must(race.Margins(t.Context())), must(race.Arrival(t.Context()))
		for p, hazard := range w.hazard {
			if got := arrival.At(p.X, p.Y); !near(got, hazard) {
				t.Fatalf("seed %d: the hazard reaches %v at %v, want %v", seed, p, got, hazard)
			}
			_, want := choose(outcomes[p])
			got := margins.At(p.X, p.Y)
			if w.walkable(p) && (!near(got, want.margin) || got > 0 != (want.time < inf)) || !w.walkable(p) && !math.IsNaN(got) {
				t.Fatalf("seed %d: the margin of %v is %v, want %v", seed, p, got, want.margin)
			}
		}
	}
}

// With costs, a crowd on a wide map is parted into many groups, each with its own exit field.
func TestPeopleFareInACrowdAsAlone(t *testing.T) {
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 5))
		open := testmaps.Random(rng, 70, 50, pick(rng, 1, 0.85))
		o := escape.Options{Moves: travel.Options{Conn: grid.Conn(seed % 2)}, Hazard: fewOf(rng, open, 3), Pace: pick(rng, 1, 1.5, 2, 3)}
		if seed%3 > 0 {
			o.Exits = fewOf(rng, open, 4)
		}
		race, people := must(escape.NewRace(open, withCostsOfOne(open, o))), openCells(open, seed, 1200)
		for _, routes := range []func(context.Context, []image.Point) ([]escape.Route, error){race.Quickest, race.Safest} {
			crowd := must(routes(t.Context(), people))
			for i := 0; i < len(people); i += 37 {
				if alone := must(routes(t.Context(), people[i:i+1]))[0]; !near(crowd[i].Time, alone.Time) || !near(crowd[i].Margin, alone.Margin) {
					t.Fatalf("seed %d, from %v: time %v and margin %v, but alone %v and %v", seed, people[i], crowd[i].Time, crowd[i].Margin, alone.Time, alone.Margin)
				}
			}
		}
	}
}
