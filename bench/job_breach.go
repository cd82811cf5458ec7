package main

import (
	"fmt"
	"image"
	"math/rand/v2"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register(harness.Job{Name: "breach", Order: 400, Title: "Breach", Run: runBreach,
		About: "`breach.Costs` on smooth costs of 1 to 100, so that every cell is a door, with places at random. No peer answers this question, so the yardstick is one cost field of the same map by `travel.Costs`. The doors are checked to join the places. The search uses one thread."})
	register(harness.Job{Name: "breach-gap", Order: 410, Title: "How good breach's heuristic is", Run: runBreachGap,
		About: "Places at random are joined together. With 9 places the heuristic is forced, and compared with the exact answer. With more, the optimum is unknown, and lies between the heuristic's cost and its lower bound. Figures are the mean over the maps, with the worst in brackets. They are the same on every machine."})
}

func randomPlaces(seed uint64, side, count int) []image.Point {
	rng, places := rand.New(rand.NewPCG(seed, uint64(count))), make([]image.Point, count)
	for i := range places {
		places[i] = image.Pt(rng.IntN(side), rng.IntN(side))
	}
	return places
}

// checkJoined ends the job unless the plan's doors join the places.
func checkJoined(r *harness.Run, cost *grid.Grid[uint8], places []image.Point, o breach.Options, plan *breach.Plan) {
	open, paid := grid.NonZero(cost), 0.0
	open.Invert()
	for _, p := range plan.Doors {
		open.Set(p.X, p.Y, true)
		paid += float64(cost.At(p.X, p.Y))
	}
	set, err := region.Find(open, region.Options{})
	r.Check(err)
	labels, stats := grid.New[uint32](cost.Width, cost.Height), set.Stats()
	r.Check(set.Paint(labels))
	for _, p := range places {
		id := labels.At(p.X, p.Y)
		if id == 0 || o.Together && id != labels.At(places[0].X, places[0].Y) || !o.Together && stats[id-1].Enclosed {
			r.Failf("the doors leave out the place %v", p)
		}
	}
	if paid != plan.Cost || plan.LowerBound > paid {
		r.Failf("the doors cost %v, but the plan says %v, and at least %v", paid, plan.Cost, plan.LowerBound)
	}
}

func runBreach(r *harness.Run) {
	side := r.Scale(1000)
	var peak int64
	r.OneThread(func() {
		for _, c := range []struct {
			groups, maps int
			fields       float64
		}{{5, 3, 80}, {200, 1, 40}} {
			table := r.Compare(harness.Comparison{Title: sized(fmt.Sprintf("Breach with %d groups", c.groups), side), Peer: "a cost field", AtMost: c.fields})
			for seed := range uint64(c.maps) {
				cost, places := r.Map(gen.Terrain, gen.Options{Width: side, Height: side, Seed: seed + 1}), randomPlaces(seed, side, c.groups)
				field := func() error {
					_, err := travel.Costs(cost, places[:1], travel.Options{})
					return err
				}
				for i, goal := range []string{"to the border", "together"} {
					name, o := fmt.Sprintf("map %d, %s", seed+1, goal), breach.Options{Together: i == 1}
					if !r.Wants(name) {
						continue
					}
					var plan *breach.Plan
					solve := func() (err error) {
						plan, err = breach.Costs(r.Context(), cost, places, o)
						return err
					}
					// The short yardstick is timed twice, lest a slow moment flatter us.
					before, ours, after := r.Time(field), r.Time(solve), r.Time(field)
					table.Add(name, ours, min(before, after))
					checkJoined(r, cost, places, o, plan)
					if c.groups == 5 {
						if peak = max(peak, r.Peak(solve)); !plan.Optimal {
							r.Failf("%s: the answer is not exact", name)
						}
					}
				}
			}
		}
	})
	r.Target("Peak memory of breach with 5 groups", "under 1 GB", harness.Bytes(peak), peak < 1e9)
}

// excess sums up how far some numbers lie above others.
type excess struct {
	sum, worst float64
	count      int
}

func (e *excess) add(above, base float64) {
	percent := 100 * (above/base - 1)
	e.sum, e.worst, e.count = e.sum+percent, max(e.worst, percent), e.count+1
}

func (e excess) String() string {
	return fmt.Sprintf("%.2f%% (%.2f%%)", e.sum/float64(e.count), e.worst)
}

func runBreachGap(r *harness.Run) {
	for _, size := range []struct{ side, maps int }{{r.Scale(200), 10}, {r.Scale(600), 2}} {
		table := r.Table(sized(fmt.Sprintf("%d maps of each kind", size.maps), size.side), "Costs",
			"9 places: cost above the optimum", "Optimum above the bound", "200 places: cost above the bound")
		for _, kind := range []struct {
			name string
			gen.Kind
			gen.Options
		}{
			{"smooth, 1 to 100", gen.Terrain, gen.Options{Grain: size.side / 8}},
			{"1 everywhere", gen.Open, gen.Options{}},
			{"rooms in rock of cost 1", gen.Blobs, gen.Options{Grain: 8, Density: 0.7}},
		} {
			if !r.Wants(kind.name) {
				continue
			}
			var few, bound, many excess
			for seed := range uint64(size.maps) {
				kind.Width, kind.Height, kind.Seed = size.side, size.side, seed
				cost := r.Map(kind.Kind, kind.Options)
				solve := func(count int, heuristic bool) *breach.Plan {
					places, o := randomPlaces(seed, size.side, count), breach.Options{Together: true, Heuristic: heuristic}
					plan, err := breach.Costs(r.Context(), cost, places, o)
					r.Check(err)
					checkJoined(r, cost, places, o, plan)
					return plan
				}
				exact, forced, large := solve(9, false), solve(9, true), solve(200, false)
				if !exact.Optimal || forced.LowerBound > exact.Cost || exact.Cost > forced.Cost {
					r.Failf("%s: the optimum, %v, is not proved, or not from %v to %v", kind.name, exact.Cost, forced.LowerBound, forced.Cost)
				}
				few.add(forced.Cost, exact.Cost)
				bound.add(exact.Cost, forced.LowerBound)
				many.add(large.Cost, large.LowerBound)
			}
			table.Row(kind.name, few, bound, many)
		}
	}
}
