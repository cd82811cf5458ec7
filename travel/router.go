package travel

import (
	"context"
	"errors"
	"image"
	"math"
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/route"
)

// Router is a map prepared for pathfinding from point to point, by jump point
// search or A*. A query looks only at the ground that it needs, clears nothing, and
// allocates nothing once one as hard has been answered. Cells in separate regions
// take no search at all.
//
// Any number of goroutines may use a Router at once. Each query in progress
// holds 4 bytes a cell, and up to about 100 for each cell that it looks at. Over
// costs it may compute a [Field] instead, and with [Options.RowSizes], Wrap or
// Elevation it always does, of the ground near the starts. The Router keeps that memory for the next
// query. [Options.MaxMemory] limits what the Router and all its queries hold
// together: they take turns if need be, and one fails only if it does not fit alone.
//
// [Router.SetOpen] and [Router.SetCost] change the map between queries, and
// [Router.Expect] makes many queries quicker. They wait for those in progress.
type Router struct {
	// changing is held to read by a query, and to write by whatever changes the map.
	changing sync.RWMutex
	terrain  terrain
	prepared *route.Map // nil unless the ground is plain
	prices   routerPrices
	workers  int
	memory   *budget.Budget

	// The queries answered and the nodes that they reached, and the nodes of those
	// that found no route since the regions went out of date.
	queries, nodes, wasted atomic.Int64

	mu       sync.Mutex
	returned sync.Cond       // signalled when a search is given back
	idle     []*routerSearch // not a sync.Pool, which the collector would empty
	// There are so many searches, idle or not, and memory has room for at most so many.
	searches, mostSearches int
}

// routerSearch is the memory of one query at a time.
type routerSearch struct {
	aStar route.Search
	field fieldRouter // whose query has the account of all
	theta thetaStar
	cells []image.Point // of a route at any angle whose cost alone is wanted
	// alone is whether the search is new, and no other can exist beside it.
	alone bool
}

// NewRouter prepares the cells that are set in open. A route costs its length.
// [Options.Max] caps the cost of a route, and Nearest, Groups, Initial and Toward play no part.
// The Router keeps no reference to the masks, but goes on reading [Options.Elevation].
func NewRouter(open *grid.Mask, o Options) (*Router, error) {
	if open == nil {
		return nil, errNilMask
	}
	r, memory, err := newRouter(&o)
	if err != nil {
		return nil, err
	}
	if err := r.terrain.reset(open.Width(), open.Height(), open, &o, memory); err != nil {
		return nil, err
	}
	return r.prepare(memory)
}

// NewCostRouter prepares a map of costs, which mean what they do to [Costs].
// The options are those of [NewRouter]. The Router goes on reading cost, which
// must not change while it is in use, and never writes to it.
func NewCostRouter[T grid.Number](cost *grid.Grid[T], o Options) (*Router, error) {
	r, memory, err := newRouter(&o)
	if err != nil {
		return nil, err
	}
	if err := resetToCosts(context.Background(), &r.terrain, cost, &o, memory); err != nil {
		return nil, err
	}
	r.prices.around = costsAround(cost)
	return r.prepare(memory)
}

func newRouter(o *Options) (_ *Router, _ *budget.Account, err error) {
	*o, err = o.forRoutes()
	r := &Router{memory: budget.New(o.MaxMemory), workers: o.Workers, mostSearches: math.MaxInt}
	r.returned.L = &r.mu
	return r, &budget.Account{What: "the map for routes", From: r.memory}, err
}

func (r *Router) prepare(memory *budget.Account) (_ *Router, err error) {
	t := &r.terrain
	if r.prices.usual = t.least; t.least != t.most {
		r.prices.usual = math.NaN()
	}
	if !t.moves.Plain() {
		return r, nil
	}
	if r.prepared, err = route.NewMap(&t.open, t.moves.Set, t.links, r.prices.forSearch(t), r.workers, memory); err != nil {
		return nil, err
	}
	return r, nil
}

// costsAround returns the function [route.Costs.Around] for a grid.
func costsAround[T grid.Number](cost *grid.Grid[T]) func(*[9]float64, int, int, uint8) {
	cells, stride := cost.Cells, cost.Stride
	var offsets [8]int
	for d := range offsets {
		dx, dy := moves.Delta(d)
		offsets[d] = dy*stride + dx
	}
	return func(costs *[9]float64, x, y int, directions uint8) {
		at := y*stride + x
		costs[8] = float64(cells[at])
		for ; directions != 0; directions &= directions - 1 {
			d := bits.TrailingZeros8(directions) & 7
			costs[d] = float64(cells[at+offsets[d]])
		}
	}
}

// Cost returns the cost of the cheapest route from any cell of from to any cell
// of to, or +Inf if there is none. A cell that is closed or off the map is an
// error. A query whose context ends returns the context's error.
func (r *Router) Cost(ctx context.Context, from, to []image.Point) (float64, error) {
	return r.query(ctx, nil, from, to)
}

// Path is like [Router.Cost], and also returns the route's cells, both ends
// included, or no cells if there is no route. It reuses the memory of buffer,
// which may be nil. Where ground is free, the route is the shortest of the cheapest.
func (r *Router) Path(ctx context.Context, buffer, from, to []image.Point) (path []image.Point, cost float64, err error) {
	path = buffer[:0]
	cost, err = r.query(ctx, &path, from, to)
	return path, cost, err
}

func (r *Router) check() error {
	if r == nil || r.returned.L == nil {
		return errors.New("the Router is not from NewRouter or NewCostRouter")
	}
	return nil
}

func (r *Router) query(ctx context.Context, path *[]image.Point, from, to []image.Point) (float64, error) {
	if err := r.check(); err != nil {
		return 0, err
	}
	defer r.refreshRegions()
	r.changing.RLock()
	defer r.changing.RUnlock()
	if err := r.terrain.checkEnds(from, to); err != nil {
		return 0, err
	}
	for {
		s := r.takeSearch()
		cost, err := r.search(ctx, s, path, from, to)
		if again := r.returnSearch(s); !again {
			return cost, err
		}
	}
}

func (r *Router) search(ctx context.Context, s *routerSearch, path *[]image.Point, from, to []image.Point) (float64, error) {
	q := &s.field.query
	if path != nil {
		// Memory that the route has grown into is the caller's from here on.
		defer func(before int) {
			if cap(*path) > before {
				q.memory.Return(int64(cap(*path)) * pointBytes)
			}
		}(cap(*path))
	}
	if !r.terrain.anyAngle {
		return r.searchGrid(ctx, s, path, from, to)
	}
	if path == nil {
		s.cells, path = s.cells[:0], &s.cells
	}
	cost, err := r.searchGrid(ctx, s, path, from, to)
	if err != nil {
		return 0, err
	}
	q.terrain = r.terrain
	q.begin(ctx)
	defer q.release()
	return s.theta.straighten(q, path, cost, from, to)
}

func (r *Router) searchGrid(ctx context.Context, s *routerSearch, path *[]image.Point, from, to []image.Point) (float64, error) {
	q := &s.field.query
	cost, err := 0.0, route.ErrTooManyNodes
	if r.prepared != nil {
		cost, err = s.aStar.Run(ctx, from, to, r.terrain.limit, r.mostNodes())
		r.count(s.aStar.Nodes(), cost, err)
	}
	if errors.Is(err, route.ErrTooManyNodes) {
		q.terrain, q.workers = r.terrain, 1
		q.begin(ctx)
		defer q.release()
		return s.field.run(path, from, to)
	}
	if path != nil && err == nil && !math.IsInf(cost, 1) {
		*path, err = s.aStar.Path(*path)
	}
	return cost, err
}

// mostNodes returns how many cells A* may reach before a field takes over: those
// that take about as long as a whole field would. Where some ground is free A* has
// no heuristic, and is worth trying only for a near goal.
func (r *Router) mostNodes() int {
	const fieldCellsPerNode, few = 20, 2048
	switch t := &r.terrain; {
	case t.least >= t.most:
		return math.MaxInt
	case t.least == 0:
		return few
	default:
		return max(t.open.Width*t.open.Height/fieldCellsPerNode, few)
	}
}

// takeSearch waits until a search is idle, or there is room for another.
func (r *Router) takeSearch() *routerSearch {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.idle) == 0 && r.searches >= r.mostSearches {
		r.returned.Wait()
	}
	if last := len(r.idle) - 1; last >= 0 {
		s := r.idle[last]
		r.idle = slices.Delete(r.idle, last, last+1)
		return s
	}
	r.searches++
	s := &routerSearch{alone: r.mostSearches == 1}
	s.field.query.memory = budget.Account{What: routeName, From: r.memory}
	if r.prepared != nil {
		s.aStar.Init(r.prepared, &s.field.query.memory)
	}
	return s
}

// returnSearch keeps a search for the next query. One that ran out of memory is
// dropped for good instead, and its query is to be tried again unless it had all
// that there is.
func (r *Router) returnSearch(s *routerSearch) (again bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.returned.Signal()
	memory := &s.field.query.memory
	if memory.Err() == nil {
		s.alone, r.idle = false, append(r.idle, s)
		return false
	}
	memory.Return(memory.Held())
	*s = routerSearch{alone: s.alone}
	runtime.GC() // or the next search would take as much again beside the garbage
	r.searches--
	r.mostSearches = max(r.searches, 1)
	return !s.alone
}
