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

func costDistance(c *call) error {
	if a := c.mapOrVolume("cost"); c.axes == 3 {
		return volumeSteps(c, a)
	}
	g := c.ground()
	o, nearest := c.moves(g), c.arrayLike("nearest", g.shape)
	o.Max, o.Nearest = c.limit(), nearest != nil
	var from []image.Point
	if o.Nearest {
		from, o.Groups = c.numberedPlaces("sources", g, o)
	} else {
		from = c.placeList("sources", g.shape, g.open(c))
	}
	if c.has("initial") { // The search of a chunk starts from the distances on its rim.
		o.Initial = gridOf[float64](c.array("initial")).Cells
	}

	search := searchers.Get().(*travel.Searcher)
	field := c.searchField(search, g, from, o)
	if nearest != nil {
		nearest.cells.(interface{ copyNearest(*grid.Grid[int32]) }).copyNearest(field.Nearest())
	}
	if search.Reuse(nil); g.shape.size() <= briefSearch {
		searchers.Put(search)
	}
	return nil
}

// searchField computes a field into the argument "out".
func (c *call) searchField(search *travel.Searcher, g *ground, from []image.Point, o travel.Options) *travel.Field[float64] {
	search.Reuse(gridOf[float64](c.array("out")).Cells)
	if o.MaxMemory = c.memory.Left(); g.cost == nil {
		return must(search.Lengths(c.ctx, g.allowed, from, o))
	}
	return must(g.cost.cells.(costSearcher).searchCosts(c.ctx, search, from, o))
}

// numberedPlaces reads places, and numbers the patches of a mask.
func (c *call) numberedPlaces(name string, g *ground, o travel.Options) (cells []image.Point, groups []int32) {
	p := c.places(name, g.shape, g.open(c))
	if p.mask == nil {
		return p.points, nil
	}
	var patches travel.Sources
	o.MaxMemory = c.memory.Left()
	check(patches.AddPatches(p.mask, o))
	return patches.Cells, patches.Groups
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
