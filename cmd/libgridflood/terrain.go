package main

import (
	"context"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/costs"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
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
	// elevation is what heights has returned.
	elevation *grid.Grid[float64]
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
			open := c.fullMask(g.shape)
			if g.allowed != nil {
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

// heights reads the argument "elevation", or returns nil. The first call closes the
// cells that have no height.
func (g *ground) heights(c *call) *grid.Grid[float64] {
	if g.elevation != nil || !c.has("elevation") {
		return g.elevation
	}
	g.elevation = c.floats(c.arrayLike("elevation", g.shape))
	if g.known = nil; g.allowed == nil {
		g.allowed = c.fullMask(g.shape)
	}
	moves.CloseVoids(g.allowed, g.elevation)
	return g.elevation
}

// rowSizes reads the argument "geodesic".
func (c *call) rowSizes(on *array, wrap region.Wrap) grid.RowSizes {
	transform := c.array("geodesic")
	switch {
	case transform.width != 6 || transform.height != 1:
		refuse("ValueError", "geodesic must be the map's transform in degrees: six numbers, in GDAL's order")
	case c.has("spacing"):
		refuse("ValueError", "geodesic cannot be given with spacing, since it sets the size of each cell")
	case wrap&region.WrapY != 0:
		refuse("ValueError", "with geodesic only the last axis can wrap, since the north of the earth does not touch the south")
	}
	world := must(mapfile.NewWorld([6]float64(c.floats(transform).Cells), "degree", 0))
	if !c.has("rows") {
		return must(world.Geodesic(on.height))
	}
	// The map is a chunk of one of so many rows. Its halo, if past those, is closed.
	rows, first := c.integer("rows"), c.integer("first_row")
	sizes := must(world.Geodesic(rows))
	return func(y int) grid.CellSize { return sizes(min(max(first+y, 0), rows-1)) }
}

// limit reads the argument "max".
func (c *call) limit() *float64 {
	switch {
	case !c.has("max"):
		return nil
	case c.has("spacing"):
		return new(c.number("max") * (1 + 1e-12)) // Three steps of 0.05 add up to a little more than 0.15.
	}
	return new(c.number("max"))
}

// moves reads the keywords that say how one moves. A clearance, or a lack of
// height, closes cells of g.
func (c *call) moves(g *ground) travel.Options {
	o := travel.Options{
		Conn: c.conn(), Workers: c.workers(), Diagonal: c.positive("diagonal"),
		Rule: travel.Rule(c.choice("rule", "mean", "enter")), Wrap: region.Wrap(c.integer("wrap")),
	}
	if c.has("cut_corners") {
		o.Corners = travel.Corners(c.choice("cut_corners", "never", "one", "always"))
	}
	if spacing := c.array("spacing"); spacing != nil {
		sides := gridOf[float64](spacing).Cells
		o.CellHeight, o.CellWidth = sides[0], sides[len(sides)-1]
	}
	if c.has("geodesic") {
		o.RowSizes = c.rowSizes(g.shape, o.Wrap)
	}
	if o.Elevation = g.heights(c); o.Elevation != nil && !c.has("spacing") && o.RowSizes == nil {
		refuse("ValueError", "elevation needs the size of a cell in metres: give spacing or geodesic")
	}
	if avoid := c.array("avoid_walls"); avoid != nil {
		o.Open, o.MaxMemory = g.allowed, c.memory.Left()
		numbers := gridOf[float64](avoid).Cells
		dearer := must(g.router().avoidWalls(c.ctx, numbers[0], numbers[1], o))
		check(c.memory.Take("the costs near walls", 8*int64(len(dearer.Cells))))
		g.cost = &array{cells: view[float64]{dearer}}
	}
	if radius := c.number("clearance"); radius != 0 {
		if o.Wrap != 0 || o.RowSizes != nil {
			refuse("ValueError", "clearance cannot be given with wrap or geodesic, since its disc needs a flat and bounded map")
		}
		open := g.open(c)()
		o.MaxMemory = c.memory.Left()
		g.allowed = must(travel.Clearance(open, radius, o))
		g.known = g.allowed
	}
	o.Open, o.Links = g.allowed, c.links(g)
	return o
}
