package travel

import (
	"context"
	"image"
	"iter"

	"github.com/gridflood/gridflood/grid"
)

// Route is the answer of [FindRoute].
type Route struct {
	// Cells runs from a start to a goal, both included. It is empty if there is
	// no route. Where it crosses a wrapped edge, the next cell is on the opposite one,
	// and where it takes a link, at the other end of that. With [Options.AnyAngle] it has
	// only the ends and turns.
	Cells []image.Point
	// Cost is the route's cost, or +Inf if there is none.
	Cost float64

	terrain *terrain
}

// FindRoute returns the cheapest route from any cell of from to any cell of to:
// the shortest path, or least-cost path. Costs mean what they do to [Costs]. If
// cost is nil, the map is [Options.Open] and a route costs its length. Where
// some ground is free, the route is the shortest of the cheapest.
//
// Over costs, its time and memory follow the ground that is nearer than the goal,
// beside one look at each cost and a bit for each cell.
//
// For many queries on one map, use a [Router].
func FindRoute[T grid.Number](ctx context.Context, cost *grid.Grid[T], from, to []image.Point, o Options) (Route, error) {
	o, err := o.forRoutes()
	if err != nil {
		return Route{}, err
	}
	if cost == nil && o.plain() {
		return routeOnMask(ctx, from, to, o)
	}
	search := new(fieldRouter)
	q := &search.query
	q.begin(ctx)
	q.memory.Open(routeName, o.MaxMemory)
	q.workers = o.Workers
	err = resetToEither(ctx, &q.terrain, cost, &o, &q.memory)
	if err == nil {
		err = q.checkEnds(from, to)
	}
	if err != nil {
		return Route{}, err
	}
	// A* would take ten times as long for each cell, and over costs that vary its
	// heuristic seldom saves that many.
	var r Route
	if r.Cost, err = search.run(&r.Cells, from, to); err == nil && o.AnyAngle {
		r.Cost, err = new(thetaStar).straighten(q, &r.Cells, r.Cost, from, to)
	}
	if err != nil {
		return Route{}, err
	}
	r.terrain = q.pricesOnly()
	return r, nil
}

func routeOnMask(ctx context.Context, from, to []image.Point, o Options) (Route, error) {
	router, err := NewRouter(o.Open, o)
	if err != nil {
		return Route{}, err
	}
	router.mostSearches = 1 // so that a lack of memory is final at once
	cells, cost, err := router.Path(ctx, nil, from, to)
	if err != nil {
		return Route{}, err
	}
	return Route{cells, cost, router.terrain.pricesOnly()}, nil
}

// pricesOnly returns a copy that can price steps, and holds little memory of its own.
func (t *terrain) pricesOnly() *terrain {
	prices := &terrain{moves: t.moves, links: t.links, enter: t.enter, costs: t.costs, anyAngle: t.anyAngle, least: t.least, most: t.most}
	if t.links.Len() > 0 || t.anyAngle {
		prices.open = t.open
	}
	return prices
}

const routeName = "the search for a route"

// RunningCost yields each cell of the route with the cost so far, from 0 to
// Cost. It reads the grids of costs and heights again.
func (r Route) RunningCost() iter.Seq2[image.Point, float64] {
	return func(yield func(image.Point, float64) bool) {
		sum := 0.0
		for i, p := range r.Cells {
			if i == len(r.Cells)-1 {
				sum = r.Cost // which may have been added up in another order
			} else if i > 0 && r.terrain != nil {
				sum += r.terrain.between(r.Cells[i-1], p)
			}
			if !yield(p, sum) {
				return
			}
		}
	}
}
