package main

import (
	"fmt"
	"image"
	"math"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register(harness.Job{Name: "steps", Order: 200, Title: "Step fields", Run: runSteps,
		About: "`travel.Steps` with 4 neighbours from a cell near the centre, packing and fresh memory for the result included. " +
			"The peer is a queue search on a flat, padded array in C++ (-O2) with reused buffers; it has one thread. Every cell must be equal."})
}

var stepMaps = []gen.Kind{gen.Open, gen.Scattered, gen.Caves, gen.Maze}

func runSteps(r *harness.Run) {
	const peerName = "C++ queue"
	large := r.Compare(harness.Comparison{Title: "Step field", Peer: peerName, Target: 2.5, Worst: 1, Headline: "Step field"})
	portable := r.Compare(harness.Comparison{Title: "Step field, portable kernels", Peer: peerName})
	other := r.Compare(harness.Comparison{Title: "Step field, other sizes and another seed", Peer: peerName})
	growth := fieldGrowthTable(r)
	for _, kind := range stepMaps {
		if !r.Wants(kind.Name) {
			continue
		}
		c := newStepCase(r, kind, r.Side, 1)
		peer := c.peer(r)
		for range r.Threads() {
			large.Add(kind.Name, c.time(r), peer)
		}
		r.OneThread(func() {
			r.Portably(func() { portable.Add(kind.Name, c.time(r), peer) })
			tenth := newStepCase(r, kind, tenthSide(r), 1)
			growth.Row(kind.Name, perCell(r.Peak(c.search), r.Side), harness.Times(harness.Ratio(r.Time(c.search), r.Time(tenth.search))))
			for _, side := range []int{64, 512, r.Scale(3000)} {
				c := newStepCase(r, kind, side, 2)
				peer := c.peer(r)
				other.Add(fmt.Sprintf("%s, %d×%[2]d", kind.Name, side), c.time(r), peer)
			}
		})
	}
}

func fieldGrowthTable(r *harness.Run) *harness.Table {
	return r.Table("Memory and growth", "Case", "Peak bytes a cell, with the result", "Time at ten times the cells")
}

// tenthSide is the side of a map with a tenth of a large one's cells.
func tenthSide(r *harness.Run) int { return int(math.Round(float64(r.Side) / math.Sqrt(10))) }

func perCell(bytes int64, side int) string {
	return fmt.Sprintf("%.1f", float64(bytes)/float64(side*side))
}

type stepCase struct {
	cells *grid.Grid[uint8]
	from  []image.Point
	want  *grid.Grid[int32]
}

// newStepCase starts at the first cell from the centre on that reaches a
// quarter of the map, so that a pocket is never what is timed.
func newStepCase(r *harness.Run, kind gen.Kind, side int, seed uint64) *stepCase {
	c := &stepCase{cells: r.Map(kind, gen.Options{Width: side, Height: side, Seed: seed})}
	open := grid.NonZero(c.cells)
	for i := side/2*side + side/2; i < side*side; i++ {
		if c.cells.Cells[i] == 0 {
			continue
		}
		c.from = []image.Point{{i % side, i / side}}
		field, err := travel.Steps(open, c.from, travel.Options{})
		r.Check(err)
		reached := 0
		for _, steps := range field.Grid().Cells {
			if steps >= 0 {
				reached++
			}
		}
		if reached >= side*side/4 {
			return c
		}
	}
	r.Failf("no cell reaches a quarter of the %s map", kind.Name)
	return nil
}

func (c *stepCase) peer(r *harness.Run) time.Duration {
	peer := r.CPP("steps.cpp", harness.Args{"map": harness.Save(r, c.cells), "x": c.from[0].X, "y": c.from[0].Y})
	c.want = harness.Answer[int32](r, peer)
	return peer.Time
}

func (c *stepCase) search() error {
	_, err := travel.Steps(grid.NonZero(c.cells), c.from, travel.Options{})
	return err
}

// time checks our answer against the peer's, and times it.
func (c *stepCase) time(r *harness.Run) time.Duration {
	field, err := travel.Steps(grid.NonZero(c.cells), c.from, travel.Options{})
	r.Check(err)
	harness.Same(r, "steps", field.Grid(), c.want)
	return r.Time(c.search)
}
