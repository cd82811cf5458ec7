package job

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
)

// PathRequest asks for the cheapest route from any cell of From to any of To.
type PathRequest struct {
	Request
	Moving
	Routing
	From, To Places
	// Closest asks, if there is no route, for the one that ends nearest to a goal.
	Closest bool
	// Corridor asks for the cost of the best route through each cell.
	Corridor bool
}

// Path is the answer to a PathRequest.
type Path struct {
	*Terrain
	Route    travel.Route
	From, To []image.Point
	// Closest has no cells unless it was asked for, and there is no Route.
	Closest travel.Route
	// SnappedFrom and SnappedTo are nil unless that end was moved to them.
	SnappedFrom, SnappedTo *image.Point
	// Corridor is nil unless it was asked for, and has +Inf where no route passes.
	Corridor *grid.Grid[float64]
}

// Answer is what every report of a route starts with.
type Answer struct {
	Found bool     `json:"found"`
	Cost  *float64 `json:"cost,omitempty"`
}

// AnswerOf takes a route's cost, which is +Inf if there is none.
func AnswerOf(cost float64) Answer {
	if math.IsInf(cost, 1) {
		return Answer{}
	}
	return Answer{true, &cost}
}

// FindPath finds one route.
func FindPath(ctx context.Context, host Host, req PathRequest) (*Path, error) {
	r := newRun(ctx, host, req.Request)
	searchBytes := func(h *mapfile.Header, ends int) int64 {
		o := req.estimated(&req.Request)
		if req.Corridor {
			return travel.CostsBytes(h.Width, h.Height, ends, o) + cellBytes(h, 8)
		}
		if req.HasCosts() || o.Wrap != 0 || o.Elevation != nil || o.RowSizes != nil {
			return 0 // It takes memory only for the ground that it covers.
		}
		return travel.RouterBytes(h.Width, h.Height, ends, o)
	}
	if req.AnyAngle && req.Corridor {
		return nil, errors.New("--any-angle cannot be used with --corridor, whose costs are those of routes on the grid")
	}
	t, err := r.readRouted(req.Moving, req.Routing, func(h *mapfile.Header) int64 { return searchBytes(h, 2) })
	if err != nil {
		return nil, err
	}

	engine := func(cells int) int64 { return searchBytes(t.Header, cells) }
	starts, goals := t.newSnapper(req.Snap), t.newSnapper(req.Snap)
	goals.keepsClosed = req.Closest
	from, err := t.readStarts(starts.places().listed(engine), req.From)
	if err != nil {
		return nil, err
	}
	to, err := t.inland(goals.places().listed(engine).readGoals("--to", req.To))
	if err != nil {
		return nil, err
	}

	res := &Path{Terrain: t, From: cellsOf(from), To: cellsOf(to)}
	open := res.To
	if req.Closest {
		open = slices.DeleteFunc(slices.Clone(open), func(p image.Point) bool { return !t.Open.At(p.X, p.Y) })
	}
	if res.Route, err = t.costs.route(ctx, res.From, open, t.moves()); err == nil && req.Closest && !res.Found() {
		res.Closest, err = t.costs.closest(ctx, res.From, res.To, t.moves())
	}
	if err != nil {
		return nil, t.Explain(err)
	}
	if !res.Found() {
		t.hintAtZeros()
	}
	cells := res.Shown().Cells
	res.SnappedFrom, res.SnappedTo = starts.among(cells[:min(len(cells), 1)]), goals.among(res.Route.Cells[max(len(res.Route.Cells)-1, 0):])
	if err := r.takeEach(int64(len(cells)), "step", pointBytes, 0); err != nil || !req.Corridor {
		return res, t.Explain(err)
	}
	if res.Corridor, err = t.costs.corridor(ctx, res.From, open, t.moves()); err != nil {
		return nil, t.Explain(err)
	}
	return res, r.takeFor(t.Header, cellBytes(t.Header, 8), 0)
}

// Found reports whether there is a route.
func (res *Path) Found() bool { return len(res.Route.Cells) > 0 }

// Shown returns the route, or else the closest one, which may have no cells.
func (res *Path) Shown() travel.Route {
	if len(res.Closest.Cells) > 0 {
		return res.Closest
	}
	return res.Route
}

// Summary is the answer in a few words.
func (res *Path) Summary() string {
	route, opening, part := res.Shown(), "", "step"
	if len(route.Cells) == 0 {
		return "no route"
	}
	if !res.Found() {
		opening = "no route; the closest has "
	}
	if res.AnyAngle() {
		part = "leg"
	}
	name, unit := res.Measure()
	return fmt.Sprintf("%s%s %s%s in %s", opening, name, words.Rounded(route.Cost), unit, words.Counted(len(route.Cells)-1, part))
}

// Raster offers a mask of the route.
func (res *Path) Raster() (Raster, error) {
	return res.routeRaster(1, func(int) []image.Point { return res.Shown().Cells })
}

// CorridorRaster offers the corridor, with no-data where no route passes.
func (res *Path) CorridorRaster() (Raster, error) {
	m, err := mapfile.FromGrid(res.Corridor, res.Header.World)
	if err == nil && slices.Contains(res.Corridor.Cells, math.Inf(1)) {
		err = m.SetNoData(math.Inf(1))
	}
	return Raster{Source: m}, err
}
