package travel

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/costs"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/route"
)

// Router is a map prepared for point-to-point queries. A query looks only at
// the ground that it needs, clears nothing, and allocates nothing once one as
// hard has been answered. Cells in separate regions take no search at all.
//
// Any number of goroutines may use a Router at once. Each query in progress
// holds 4 bytes a cell, and up to about 80 for each cell that it looks at. Over
// costs it may compute a whole [Field] instead. The Router keeps that memory for
// the next query.
type Router struct {
	prepared *route.Map
	bounds   image.Rectangle
	limit    float64
	// weigh computes a whole field. It is nil if all open cells cost the same.
	weigh   func(ctx context.Context, s *Searcher, from []image.Point) (*Field[float64], error)
	hasFree bool // whether an open cell costs 0

	mu   sync.Mutex
	idle []*routerSearch // not a sync.Pool, which the collector would empty
}

// routerSearch is the memory of one query at a time.
type routerSearch struct {
	*route.Search
	fields Searcher
}

// NewRouter prepares the cells that are set in open. A route costs its length.
// [Options.Max] caps the cost of a route, and Nearest and Groups play no part.
// The Router keeps no reference to the masks.
func NewRouter(open *grid.Mask, o Options) (*Router, error) {
	set, err := o.moves()
	if err != nil {
		return nil, err
	}
	if open, err = copyOpen(open, &o); err != nil {
		return nil, err
	}
	return newRouter(open, set, route.Ground{Least: 1}, &o)
}

// NewCostRouter prepares a map of costs, which mean what they do to [Costs].
// The options are those of [NewRouter]. The Router goes on reading cost, which
// must not change while it is in use.
func NewCostRouter[T grid.Number](cost *grid.Grid[T], o Options) (*Router, error) {
	set, err := o.moves()
	if err != nil {
		return nil, err
	}
	if err := cost.Validate(); err != nil {
		return nil, err
	}
	all := grid.NewMask(cost.Width, cost.Height)
	all.Invert()
	open, err := copyOpen(all, &o)
	if err != nil {
		return nil, err
	}
	least, most, err := costs.Check(context.Background(), open, cost, set.Longest())
	if err != nil {
		return nil, err
	}
	ground := route.Ground{Least: min(least, most), Enter: o.Rule == Enter}
	if least < most {
		ground.Around = costsAround(cost)
	}
	r, err := newRouter(open, set, ground, &o)
	if err != nil || ground.Around == nil {
		return r, err
	}
	o.Open, o.Max, o.Workers, o.Nearest, o.Groups = open, &r.limit, 1, false, nil
	r.hasFree = least == 0
	r.weigh = func(ctx context.Context, s *Searcher, from []image.Point) (*Field[float64], error) {
		return SearchCosts(ctx, s, cost, from, o)
	}
	return r, nil
}

func newRouter(open *grid.Mask, set moves.Set, ground route.Ground, o *Options) (r *Router, err error) {
	width, height := open.Width(), open.Height()
	if err := moves.CheckSize(width, height); err != nil {
		return nil, err
	}
	r = &Router{bounds: image.Rect(0, 0, width, height)}
	if r.limit, err = o.limit(); err != nil {
		return nil, err
	}
	if r.prepared, err = route.NewMap(open, set, ground, o.Workers); err != nil {
		return nil, err
	}
	return r, nil
}

// costsAround returns the function [route.Ground.Around] for a grid.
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

func (r *Router) query(ctx context.Context, path *[]image.Point, from, to []image.Point) (float64, error) {
	if r == nil || r.prepared == nil {
		return 0, errors.New("the Router is not from NewRouter or NewCostRouter")
	}
	if err := r.checkCells("start", from); err != nil {
		return 0, err
	}
	if err := r.checkCells("goal", to); err != nil {
		return 0, err
	}
	s := r.takeSearch()
	defer r.returnSearch(s)
	cost, err := s.Run(ctx, from, to, r.limit, r.budget(path != nil))
	if errors.Is(err, route.ErrOverBudget) {
		return r.readOffField(ctx, &s.fields, path, from, to)
	}
	if path != nil && err == nil && !math.IsInf(cost, 1) {
		*path = s.Path(*path)
	}
	return cost, err
}

// budget returns how many cells A* may reach before it has taken about as long
// as a whole field would. Over free ground only A* is sure of the shortest of the
// cheapest routes.
func (r *Router) budget(wantsPath bool) int {
	if r.weigh == nil || r.hasFree && wantsPath {
		return math.MaxInt
	}
	const fieldCellsPerNode, leastBudget = 20, 2048
	return max(r.bounds.Dx()*r.bounds.Dy()/fieldCellsPerNode, leastBudget)
}

func (r *Router) readOffField(ctx context.Context, s *Searcher, path *[]image.Point, from, to []image.Point) (float64, error) {
	field, err := r.weigh(ctx, s, from)
	if err != nil {
		return 0, err
	}
	costTo := func(p image.Point) float64 { return field.distance.At(p.X, p.Y) }
	goal := slices.MinFunc(to, func(a, b image.Point) int { return cmp.Compare(costTo(a), costTo(b)) })
	if path != nil && field.reached(goal) {
		*path = field.pathIn(*path, goal)
	}
	return costTo(goal), nil
}

func (r *Router) checkCells(what string, cells []image.Point) error {
	return moves.CheckPlaces(what, cells, r.bounds.Dx(), r.bounds.Dy(), r.prepared.Open)
}

func (r *Router) takeSearch() *routerSearch {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.idle) == 0 {
		return &routerSearch{Search: r.prepared.NewSearch()}
	}
	s := r.idle[len(r.idle)-1]
	r.idle = r.idle[:len(r.idle)-1]
	return s
}

func (r *Router) returnSearch(s *routerSearch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, s)
}
