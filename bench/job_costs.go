package main

import (
	"fmt"
	"image"
	"time"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register(harness.Job{Name: "costs", Order: 210, Title: "Cost fields", Run: runCosts,
		About: "`travel.Costs` from the centre of smooth terrain with costs from 1 to 100, held as float64, fresh memory for the result included. " +
			"scikit-image has one thread, and its `find_costs` is timed without the building of its searcher. Cells must agree to 12 digits."})
}

// costRule is a way to move, and the peer that matches it.
type costRule struct {
	name, peer, function string
	options              travel.Options
	target               float64
}

func runCosts(r *harness.Run) {
	for _, rule := range []costRule{
		{"4 neighbours, enter", "scikit-image MCP", "enter4", travel.Options{Rule: travel.Enter}, 20},
		{"8 neighbours, mean", "scikit-image MCP_Geometric", "mean8", travel.Options{Conn: grid.Eight}, 10},
	} {
		if r.Wants(rule.name) {
			runCostRule(r, rule)
		}
	}
}

func runCostRule(r *harness.Run, rule costRule) {
	title := "Cost field, " + rule.name
	large := r.Compare(harness.Comparison{Title: title, Peer: rule.peer, Target: rule.target, Headline: title})
	other := r.Compare(harness.Comparison{Title: title + ": portable kernels, other sizes and another seed", Peer: rule.peer})
	c := newCostCase(r, rule, r.Side, 1)
	peer := c.peer(r)
	for range r.Threads() {
		large.Add("terrain", c.time(r), peer.Time)
	}
	r.OneThread(func() {
		r.Portably(func() { other.Add("portable", c.time(r), peer.Time) })
		for _, side := range []int{64, 512, r.Scale(1500)} {
			c := newCostCase(r, rule, side, 2)
			peer := c.peer(r)
			other.Add(fmt.Sprintf("%d×%[1]d", side), c.time(r), peer.Time)
		}
		peak, tenth := r.Peak(c.search), newCostCase(r, rule, tenthSide(r), 1)
		fieldGrowthTable(r).Row(rule.name, perCell(peak, r.Side), harness.Times(harness.Ratio(r.Time(c.search), r.Time(tenth.search))))
		r.Note("The whole process of %s peaks at %s bytes a cell.", rule.peer, perCell(peer.Peak, r.Side))
		r.Target(title+", bytes a cell", "at most 16", perCell(peak, r.Side), peak <= 16*int64(r.Side)*int64(r.Side))
	})
}

type costCase struct {
	rule        costRule
	costs, want *grid.Grid[float64]
	from        []image.Point
}

func newCostCase(r *harness.Run, rule costRule, side int, seed uint64) *costCase {
	c := &costCase{rule: rule, costs: grid.New[float64](side, side), from: []image.Point{{side / 2, side / 2}}}
	for i, cost := range r.Map(gen.Terrain, gen.Options{Width: side, Height: side, Seed: seed}).Cells {
		c.costs.Cells[i] = float64(cost)
	}
	return c
}

func (c *costCase) peer(r *harness.Run) harness.Peer {
	peer := r.Python("costs.py", c.rule.function, harness.Args{"costs": harness.Save(r, c.costs), "x": c.from[0].X, "y": c.from[0].Y})
	c.want = harness.Answer[float64](r, peer)
	return peer
}

func (c *costCase) search() error {
	_, err := travel.Costs(c.costs, c.from, c.rule.options)
	return err
}

// time checks our answer against the peer's, and times it.
func (c *costCase) time(r *harness.Run) time.Duration {
	field, err := travel.Costs(c.costs, c.from, c.rule.options)
	r.Check(err)
	harness.Close(r, c.rule.name, field.Grid(), c.want, 1e-12)
	return r.Time(c.search)
}
