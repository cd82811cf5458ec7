package main

import (
	"context"
	"image"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register("cost_matrix", 1<<8, costMatrix) // Its work grows with the places too.
	register("corridor", briefSearch, corridor)
}

type costSummer interface {
	matrix(ctx context.Context, places []image.Point, o travel.Options) (*grid.Grid[float64], error)
	corridor(ctx context.Context, from, to []image.Point, o travel.Options) (*grid.Grid[float64], error)
}

func (v view[T]) matrix(ctx context.Context, places []image.Point, o travel.Options) (*grid.Grid[float64], error) {
	return travel.Matrix(ctx, v.Grid, places, o)
}

func (v view[T]) corridor(ctx context.Context, from, to []image.Point, o travel.Options) (*grid.Grid[float64], error) {
	return travel.Corridor(ctx, v.Grid, from, to, o)
}

// summer returns the costs, or no grid if every cell costs the same.
func (g *ground) summer() costSummer {
	if g.cost == nil {
		return view[float64]{}
	}
	return g.cost.cells.(costSummer)
}

func costMatrix(c *call) error {
	g := c.ground()
	o := c.moves(g)
	places, groups := c.numberedPlaces("places", g, o)
	o.Groups, o.Max, o.MaxMemory = groups, c.limit(), c.memory.Left()
	matrix := must(g.summer().matrix(c.ctx, places, o))
	returnArray(c, "matrix", matrix.Cells, matrix.Height, matrix.Width)
	return nil
}

func corridor(c *call) error {
	g := c.ground()
	o := c.moves(g)
	from, to := c.placeList("start", g.shape, g.open(c)), c.placeList("goal", g.shape, g.open(c))
	o.Max, o.MaxMemory = c.limit(), c.memory.Left()
	convert(gridOf[float64](c.array("out")), must(g.summer().corridor(c.ctx, from, to, o)))
	return nil
}
