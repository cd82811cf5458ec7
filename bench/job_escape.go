package main

import (
	"fmt"
	"image"
	"math/rand/v2"

	"github.com/gridflood/gridflood/bench/internal/harness"
	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register(harness.Job{Name: "escape", Order: 510, Title: "Escapes", Run: runEscape,
		About: "No other tool gives these answers, so times are set against Gridflood's own step field of the same map, from the hazard's source near the centre. " +
			"The exits are the border and 8 doors at random. The margin map's time includes the spreading of the hazard, packing and fresh memory. " +
			"On each map one margin is checked by routing a person who waits that long."})
}

// A hazardCase is a map with a hazard near its centre, and some doors.
type hazardCase struct {
	*stepCase
	reached []image.Point // a sample of the cells that the hazard reaches
	options escape.Options
}

const crowdSize = 10000

func newHazardCase(r *harness.Run, kind gen.Kind, side int) *hazardCase {
	c := &hazardCase{stepCase: newStepCase(r, kind, side, 1)}
	field, err := travel.Steps(grid.NonZero(c.cells), c.from, travel.Options{})
	r.Check(err)
	for rng := rand.New(rand.NewPCG(1, 1)); len(c.reached) < crowdSize; {
		if x, y := rng.IntN(side), rng.IntN(side); field.Grid().At(x, y) >= 0 {
			c.reached = append(c.reached, image.Pt(x, y))
		}
	}
	c.options = escape.Options{Hazard: grid.NewMask(side, side), Exits: grid.NewMask(side, side), Border: true}
	c.options.Hazard.Set(c.from[0].X, c.from[0].Y, true)
	for _, p := range c.reached[:8] {
		c.options.Exits.Set(p.X, p.Y, true)
	}
	return c
}

func (c *hazardCase) race(r *harness.Run) *escape.Race {
	race, err := escape.NewRace(grid.NonZero(c.cells), c.options)
	r.Check(err)
	return race
}

func runEscape(r *harness.Run) {
	const peer = "step field"
	margins := r.Compare(harness.Comparison{Title: "Margin map", Peer: peer, AtMost: 4})
	slower := r.Compare(harness.Comparison{Title: "Margin map, the hazard at half the people's speed", Peer: peer, AtMost: 4})
	for _, kind := range stepMaps {
		if !r.Wants(kind.Name) {
			continue
		}
		c := newHazardCase(r, kind, r.Side)
		for i, table := range []*harness.Comparison{margins, slower} {
			c.options.Pace = float64(i + 1)
			var values *grid.Grid[float64]
			for range r.Threads() {
				table.Add(kind.Name, r.Time(func() (err error) {
					values, err = c.race(r).Margins(r.Context())
					return err
				}), r.Time(c.search))
			}
			c.checkMargin(r, values, c.reached[len(c.reached)-1])
		}
	}
	if r.Wants("crowd") {
		runCrowds(r)
	}
}

// checkMargin has a person at p wait just short of the margin, and then all of it.
func (c *hazardCase) checkMargin(r *harness.Run, margins *grid.Grid[float64], p image.Point) {
	for _, early := range []float64{1, 0} {
		o := c.options
		o.Delay = early - margins.At(p.X, p.Y)
		race, err := escape.NewRace(grid.NonZero(c.cells), o)
		r.Check(err)
		routes, err := race.Quickest(r.Context(), []image.Point{p})
		r.Check(err)
		if routes[0].Margin != early {
			r.Failf("%v has the margin %v, but waiting for %v less leaves %v", p, margins.At(p.X, p.Y), early, routes[0].Margin)
		}
	}
}

func runCrowds(r *harness.Run) {
	side := r.Scale(1000)
	table := r.Table(fmt.Sprintf("Routes for %d people on %d×%[2]d, on all cores", crowdSize, side), "Map", "Hazard's pace", "Quickest", "Safest", "One step field")
	for _, kind := range []gen.Kind{gen.Open, gen.Scattered, gen.Caves} {
		c := newHazardCase(r, kind, side)
		for _, c.options.Pace = range []float64{1, 2} {
			quickest := r.Time(func() error { _, err := c.race(r).Quickest(r.Context(), c.reached); return err })
			safest := r.Time(func() error { _, err := c.race(r).Safest(r.Context(), c.reached); return err })
			table.Row(kind.Name, c.options.Pace, quickest, safest, r.Time(c.search))
		}
	}
}
