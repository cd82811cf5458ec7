package main

import (
	"context"
	"image"
	"sync"
	"sync/atomic"

	"github.com/gridflood/gridflood/grid"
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
	newRouter(travel.Options) (*travel.Router, error)
}

func (v view[T]) findRoute(ctx context.Context, from, to []image.Point, o travel.Options) (travel.Route, error) {
	return travel.FindRoute(ctx, v.Grid, from, to, o)
}

func (v view[T]) newRouter(o travel.Options) (*travel.Router, error) {
	return travel.NewCostRouter(v.Grid, o)
}

func shortestPath(c *call) (err error) {
	g := c.ground()
	o := c.moves(g)
	from, to := c.placeList("start", g.shape, g.open(c)), c.placeList("goal", g.shape, g.open(c))
	var route travel.Route
	if o.MaxMemory = c.memory.Left(); g.cost == nil {
		route, err = travel.FindRoute[float64](c.ctx, nil, from, to, o)
	} else {
		route, err = g.cost.cells.(costRouter).findRoute(c.ctx, from, to, o)
	}
	c.returnNumber("cost", route.Cost)
	c.returnPoints("path", route.Cells)
	return err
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
	r := &router{open: g.open(c)()}
	if o.MaxMemory = c.memory.Left(); g.cost == nil {
		r.Router, err = travel.NewRouter(g.allowed, o)
	} else {
		r.Router, err = g.cost.cells.(costRouter).newRouter(o)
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
