package main

import (
	"context"
	"image"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel"
)

func init() {
	register("shortest_path", briefSearch, shortestPath)
	register("new_router", briefSearch, newRouter)
	register("ask_router", 1<<20, askRouter) // A query seldom visits much of the map.
	register("drop_router", briefScan, dropRouter)
}

type costRouter interface {
	findRoute(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error)
	findClosest(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error)
	avoidWalls(ctx context.Context, radius, strength float64, o travel.Options) (*grid.Grid[float64], error)
	newRouter(travel.Options) (*travel.Router, error)
}

// router returns the costs. A view of no grid stands for the mask of the options.
func (g *ground) router() costRouter {
	if g.cost == nil {
		return view[float64]{}
	}
	return g.cost.cells.(costRouter)
}

func (v view[T]) findClosest(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error) {
	return travel.FindClosest(ctx, v.Grid, from, to, o)
}

func (v view[T]) avoidWalls(ctx context.Context, radius, strength float64, o travel.Options) (*grid.Grid[float64], error) {
	return travel.AvoidWalls(ctx, v.Grid, radius, strength, o)
}

func (v view[T]) findRoute(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error) {
	return travel.FindRoute(ctx, v.Grid, from, to, o)
}

func (v view[T]) newRouter(o travel.Options) (*travel.Router, error) {
	return travel.NewCostRouter(v.Grid, o)
}

func shortestPath(c *call) error {
	g := c.ground()
	o := c.moves(g)
	o.AnyAngle = c.flag("any_angle")
	from, to := c.ends("start", g, o, false), c.ends("goal", g, o, c.flag("closest"))
	open := to
	if c.flag("closest") {
		ground := g.open(c)()
		open = slices.DeleteFunc(slices.Clone(to), func(p image.Point) bool { return !ground.At(p.X, p.Y) })
	}
	o.MaxMemory = c.memory.Left()
	route := must(g.router().findRoute(c.ctx, from, open, o))
	c.returnNumber("cost", route.Cost)
	c.returnPoints("path", route.Cells)
	if c.flag("closest") && len(route.Cells) == 0 {
		closest := must(g.router().findClosest(c.ctx, from, to, o))
		c.returnNumber("closest_cost", closest.Cost)
		c.returnPoints("closest_path", closest.Cells)
	}
	return nil
}

// ends reads the starts or the goals, and with "snap" moves those that are closed. It
// returns where to, as name + "_snapped".
func (c *call) ends(name string, g *ground, o travel.Options, mayBeClosed bool) []image.Point {
	radius := c.number("snap")
	if radius == 0 && !mayBeClosed {
		return c.placeList(name, g.shape, g.open(c))
	}
	open, isMask := g.open(c)(), false
	cells := c.placeList(name, g.shape, func() *grid.Mask {
		isMask = true
		return c.fullMask(g.shape)
	})
	check(moves.CheckOnMap(name, cells, open.Width(), open.Height()))
	kept, moved := cells[:0], []image.Point(nil)
	for _, p := range cells {
		check(c.ctx.Err())
		cell, found, err := travel.Snap(open, p, radius, o)
		if check(err); found || mayBeClosed || !isMask {
			kept = append(kept, cell)
		}
		if cell != p {
			moved = append(moved, cell)
		}
	}
	c.returnPoints(name+"_snapped", moved)
	return kept
}

// router goes on reading its costs and heights, which Python keeps until it drops the router.
type router struct {
	*travel.Router
	open *grid.Mask
	// changing keeps open in step with the Router.
	changing sync.RWMutex
}

var (
	routers    sync.Map // from a handle to its router
	lastRouter atomic.Int64
)

func newRouter(c *call) (err error) {
	g := c.ground()
	o := c.moves(g)
	o.AnyAngle = c.flag("any_angle")
	r := &router{open: g.open(c)()}
	if o.MaxMemory = c.memory.Left(); g.cost == nil {
		r.Router, err = travel.NewRouter(g.allowed, o)
	} else {
		r.Router, err = g.router().newRouter(o)
	}
	if err != nil || c.ctx.Err() != nil {
		return err
	}
	handle := int(lastRouter.Add(1))
	routers.Store(handle, r)
	c.returnInteger("handle", handle)
	return nil
}

func askRouter(c *call) error {
	r, on := c.router(), c.array("cost")
	r.changing.RLock()
	defer r.changing.RUnlock()
	open := func() *grid.Mask { return r.open }
	path, cost, err := r.Path(c.ctx, nil, c.placeList("start", on, open), c.placeList("goal", on, open))
	c.returnNumber("cost", cost)
	c.returnPoints("path", path)
	return err
}

func dropRouter(c *call) error {
	routers.Delete(c.integer("handle"))
	return nil
}
