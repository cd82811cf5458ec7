package main

import (
	"context"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/costs"
	"github.com/gridflood/gridflood/travel"
)

// ground is a map of costs, or of open cells, or both.
type ground struct {
	// shape is the array that others must be like.
	shape *array
	// cost is nil if every cell costs the same.
	cost *array
	// allowed is nil if only their costs close cells.
	allowed *grid.Mask
	// known is what open has returned.
	known *grid.Mask
}

// ground reads the argument "cost", which is numbers, or bools for open ground.
func (c *call) ground() *ground {
	a := c.array("cost")
	if a.isBool() {
		return &ground{shape: a, allowed: c.nonZero(a)}
	}
	g := &ground{shape: a, cost: a}
	if a.masked != nil {
		g.allowed = c.nonZero(a.masked)
		g.allowed.Invert()
	}
	return g
}

// open returns a function that gives the cells that are allowed and have a finite
// cost. That takes a pass over the costs, which most calls do not need.
func (g *ground) open(c *call) func() *grid.Mask {
	return func() *grid.Mask {
		if g.cost == nil {
			return g.allowed
		}
		if g.known == nil {
			open := c.newMask(g.shape.width, g.shape.height)
			if open.Invert(); g.allowed != nil {
				check(open.And(g.allowed))
			}
			check(g.cost.cells.(costCloser).closeInfinite(c.ctx, open))
			g.known = open
		}
		return g.known
	}
}

type costCloser interface {
	closeInfinite(context.Context, *grid.Mask) error
}

func (v view[T]) closeInfinite(ctx context.Context, open *grid.Mask) error {
	_, _, err := costs.Check(ctx, open, v.Grid, 0)
	return err
}

// moves reads the keywords that say how one moves. A clearance closes cells of g.
func (c *call) moves(g *ground) travel.Options {
	o := travel.Options{
		Conn: c.conn(), Workers: c.workers(), Diagonal: c.positive("diagonal"),
		Rule: travel.Rule(c.choice("rule", "mean", "enter")),
	}
	if c.has("cut_corners") {
		o.Corners = travel.Corners(c.choice("cut_corners", "never", "one", "always"))
	}
	if spacing := c.array("spacing"); spacing != nil {
		sides := gridOf[float64](spacing).Cells
		o.CellHeight, o.CellWidth = sides[0], sides[len(sides)-1]
	}
	if radius := c.number("clearance"); radius != 0 {
		open := g.open(c)()
		o.MaxMemory = c.memory.Left()
		g.allowed = must(travel.Clearance(open, radius, o))
		g.known = g.allowed
	}
	o.Open = g.allowed
	return o
}
