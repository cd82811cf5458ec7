package main

import (
	"cmp"
	"context"
	"image"
	"math"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/grid"
)

func init() { register("breach", 1<<8, findDoors) }

func findDoors(c *call) (err error) {
	g := c.ground()
	usable := g.open(c)
	var doors []breach.Door
	if c.has("door") {
		if g.cost != nil {
			refuse("ValueError", "door goes with a map of bools; in one of numbers, every cell that costs something is a door")
		}
		cells := c.placeMask("door", g.shape, func() *grid.Mask { return c.withData(g.shape) })
		either := c.newMask(g.shape.width, g.shape.height)
		check(cmp.Or(either.Or(cells), either.Or(g.allowed)))
		doors, usable = []breach.Door{{Cells: cells, Cost: 1}}, func() *grid.Mask { return either }
	}
	from := c.placeList("places", g.shape, usable)
	o := breach.Options{Conn: c.conn(), Together: c.flag("together"), Heuristic: c.flag("heuristic"), Workers: c.workers()}
	if c.has("to") {
		if o.Together {
			refuse("ValueError", "to and together cannot both be given")
		}
		if o.To = c.placeList("to", g.shape, usable); len(o.To) == 0 {
			refuse("ValueError", "to has no cell that is open or a door")
		}
	}
	if g.shape.masked != nil {
		o.Walls = c.nonZero(g.shape.masked)
	}

	var plan *breach.Plan
	if o.MaxTotalMemory = c.memory.Left(); g.cost == nil {
		plan, err = breach.Doors(c.ctx, g.allowed, doors, from, o)
	} else {
		plan, err = g.cost.cells.(costBreacher).breach(c.ctx, from, o)
	}
	if err != nil {
		return err
	}
	if !plan.Found {
		plan.Cost, plan.LowerBound = math.Inf(1), math.Inf(1)
	}
	c.returnFlag("found", plan.Found)
	c.returnNumber("cost", plan.Cost)
	c.returnFlag("optimal", plan.Optimal)
	c.returnNumber("lower_bound", plan.LowerBound)
	c.returnInteger("groups", plan.Groups)
	c.returnPoints("doors", plan.Doors)
	c.returnPoints("cut_off", plan.CutOff)

	free := g.allowed
	if g.cost != nil {
		free = c.selected(g.cost, zeroCells)
	} else if doors != nil {
		check(free.AndNot(doors[0].Cells))
	}
	c.returnStretches(must(plan.Stretches(free, from, nil, o)))
	return nil
}

// returnStretches returns all their doors, all that they join, and how many of the two each has.
func (c *call) returnStretches(stretches []breach.Stretch) {
	var doors []image.Point
	var joins []int32
	var counts []int64
	for _, s := range stretches {
		doors, joins = append(doors, s.Doors...), append(joins, s.Joins...)
		counts = append(counts, int64(len(s.Doors)), int64(len(s.Joins)))
	}
	c.returnPoints("stretch_doors", doors)
	returnArray(c, "joins", joins)
	returnArray(c, "counts", counts, len(stretches), 2)
}

type costBreacher interface {
	breach(context.Context, []image.Point, breach.Options) (*breach.Plan, error)
}

func (v view[T]) breach(ctx context.Context, from []image.Point, o breach.Options) (*breach.Plan, error) {
	return breach.Costs(ctx, v.Grid, from, o)
}
