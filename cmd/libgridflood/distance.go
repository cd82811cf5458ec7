package main

import (
	"context"
	"image"
	"slices"
	"sync"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/travel"
)

func init() { register("cost_distance", briefSearch, costDistance) }

func costDistance(c *call) (err error) {
	g := c.ground()
	o, nearest := c.moves(g), c.arrayLike("nearest", g.shape)
	if c.has("max") {
		o.Max = new(c.number("max"))
		if c.has("spacing") {
			*o.Max *= 1 + 1e-12 // Three steps of 0.05 add up to a little more than 0.15.
		}
	}
	var from []image.Point
	if nearest == nil {
		from = c.placeList("sources", g.shape, g.open(c))
	} else if p := c.places("sources", g.shape, g.open(c)); p.mask == nil {
		from, o.Nearest = p.points, true
	} else {
		var patches travel.Sources
		o.MaxMemory = c.memory.Left()
		check(patches.AddPatches(p.mask, o))
		from, o.Groups, o.Nearest = patches.Cells, patches.Groups, true
	}

	search := searchers.Get().(*travel.Searcher)
	var field *travel.Field[float64]
	search.Reuse(gridOf[float64](c.array("out")).Cells)
	if o.MaxMemory = c.memory.Left(); g.cost == nil {
		field, err = search.Lengths(c.ctx, g.allowed, from, o)
	} else {
		field, err = g.cost.cells.(costSearcher).searchCosts(c.ctx, search, from, o)
	}
	if err == nil && nearest != nil {
		nearest.cells.(interface{ copyNearest(*grid.Grid[int32]) }).copyNearest(field.Nearest())
	}
	if search.Reuse(nil); g.shape.size() <= briefSearch {
		searchers.Put(search)
	}
	return err
}

// searchers saves a small map the time of making scratch memory.
var searchers = sync.Pool{New: func() any { return new(travel.Searcher) }}

type costSearcher interface {
	searchCosts(context.Context, *travel.Searcher, []image.Point, travel.Options) (*travel.Field[float64], error)
}

func (v view[T]) searchCosts(ctx context.Context, s *travel.Searcher, from []image.Point, o travel.Options) (*travel.Field[float64], error) {
	return travel.SearchCosts(ctx, s, v.Grid, from, o)
}

func (v view[T]) copyNearest(numbers *grid.Grid[int32]) {
	if len(numbers.Cells) > 0 {
		checkHolds[T]("nearest", int(slices.Max(numbers.Cells)), "sources")
	}
	convert(v.Grid, numbers)
}
