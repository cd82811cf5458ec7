package job

import (
	"context"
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
	From, To Places
	// Corridor asks for the cost of the best route through each cell.
	Corridor bool
}

// Path is the answer to a PathRequest.
type Path struct {
	*Terrain
	Route    travel.Route
	From, To []image.Point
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
	t, err := r.readTerrain(req.Moving, func(h *mapfile.Header) int64 { return searchBytes(h, 2) })
	if err != nil {
		return nil, err
	}

	engine := func(cells int) int64 { return searchBytes(t.Header, cells) }
	from, err := t.readStarts(req.From, engine)
	if err != nil {
		return nil, err
	}
	to, err := t.inland(t.places().listed(engine).readGoals("--to", req.To))
	if err != nil {
		return nil, err
	}

	res := &Path{Terrain: t, From: cellsOf(from), To: cellsOf(to)}
	if res.Route, err = t.costs.route(ctx, res.From, res.To, t.moves()); err != nil {
		return nil, t.Explain(err)
	}
	if !res.Found() {
		t.hintAtZeros()
	}
	if err := r.takeEach(int64(len(res.Route.Cells)), "step", pointBytes, 0); err != nil || !req.Corridor {
		return res, t.Explain(err)
	}
	if res.Corridor, err = t.costs.corridor(ctx, res.From, res.To, t.moves()); err != nil {
		return nil, t.Explain(err)
	}
	return res, r.takeFor(t.Header, cellBytes(t.Header, 8), 0)
}

// Found reports whether there is a route.
func (res *Path) Found() bool { return len(res.Route.Cells) > 0 }

// Summary is the answer in a few words.
func (res *Path) Summary() string {
	if !res.Found() {
		return "no route"
	}
	name, unit := res.Measure()
	return fmt.Sprintf("%s %s%s in %s", name, words.Rounded(res.Route.Cost), unit, words.Counted(len(res.Route.Cells)-1, "step"))
}

// Raster offers a mask of the route.
func (res *Path) Raster() (Raster, error) {
	return res.routeRaster(1, func(int) []image.Point { return res.Route.Cells })
}

// CorridorRaster offers the corridor, with no-data where no route passes.
func (res *Path) CorridorRaster() (Raster, error) {
	m, err := mapfile.FromGrid(res.Corridor, res.Header.World)
	if err == nil && slices.Contains(res.Corridor.Cells, math.Inf(1)) {
		err = m.SetNoData(math.Inf(1))
	}
	return Raster{Source: m}, err
}
