package main

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register(harness.Job{Name: "passages", Order: 212, Title: "Cost fields of mazes", Run: runPassages,
		About: "`travel.Costs` from a corner of passages one cell wide, whose cells cost from 1 to 10, with fresh memory for the result. Walls are closed, or where they are dear, cost 10⁹. " +
			"The peer is Dijkstra's algorithm on `std::priority_queue` (-O2) with reused buffers. Cells must agree to 12 digits."})
}

// spiral returns one passage that winds from 1,1 to the centre.
func spiral(side int) *grid.Grid[uint8] {
	cells, p, way := grid.New[uint8](side, side), image.Pt(1, 1), image.Pt(1, 0)
	for turns := 0; turns < 2; {
		cells.Set(p.X, p.Y, 1)
		if ahead := p.Add(way.Mul(2)); ahead.In(cells.Bounds().Inset(1)) && cells.At(ahead.X, ahead.Y) == 0 {
			cells.Set(p.X+way.X, p.Y+way.Y, 1)
			p, turns = ahead, 0
		} else {
			way, turns = image.Pt(-way.Y, way.X), turns+1
		}
	}
	return cells
}

func runPassages(r *harness.Run) {
	closed := r.Compare(harness.Comparison{Title: sized("Cost field of passages", r.Side), Peer: "C++ Dijkstra", Target: 1, Worst: 1})
	dear := r.Compare(harness.Comparison{Title: sized("Cost field of passages between dear walls", r.Scale(1024)), Peer: "C++ Dijkstra"})
	race := func(table *harness.Comparison, name string, cells *grid.Grid[uint8], wall float64) {
		costs, from, rng := grid.New[float64](cells.Width, cells.Height), image.Pt(-1, -1), rand.New(rand.NewPCG(1, 1))
		for i, open := range cells.Cells {
			if costs.Cells[i] = float64(1 + rng.IntN(10)); open == 0 {
				costs.Cells[i] = wall
			} else if from.X < 0 {
				from = image.Pt(i%cells.Width, i/cells.Width)
			}
		}
		for _, rule := range []struct {
			name       string
			neighbours int
			options    travel.Options
		}{{", 4 neighbours", 4, travel.Options{Rule: travel.Enter}}, {", 8 neighbours", 8, travel.Options{Conn: grid.Eight}}} {
			if !r.Wants(name + rule.name) {
				continue
			}
			var field *travel.Field[float64]
			ours := r.Time(func() (err error) {
				field, err = travel.Costs(costs, []image.Point{from}, rule.options)
				return err
			})
			peer := r.CPP("dijkstra.cpp", harness.Args{"costs": harness.Save(r, costs), "x": from.X, "y": from.Y, "neighbours": rule.neighbours})
			harness.Close(r, name, field.Grid(), harness.Answer[float64](r, peer), 1e-12)
			table.Add(name+rule.name, ours, peer.Time)
		}
	}
	r.OneThread(func() {
		race(closed, "maze", r.Map(gen.Maze, gen.Options{Seed: 1}), math.Inf(1))
		race(closed, "spiral", spiral(r.Side), math.Inf(1))
		side := r.Scale(1024)
		race(dear, "maze", r.Map(gen.Maze, gen.Options{Width: side, Height: side, Seed: 1}), 1e9)
		race(dear, "spiral", spiral(side), 1e9)
	})
}
