package job

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
)

// Routing is what a question about routes has beside Moving.
type Routing struct {
	// AnyAngle asks for straight legs, and implies 8 neighbours.
	AnyAngle bool
	// Snap is how far an end on a closed cell may be moved, in the units of positions.
	Snap float64
}

// readRouted is readTerrain for routes.
func (r *run) readRouted(m Moving, routing Routing, engine func(*mapfile.Header) int64) (*Terrain, error) {
	switch {
	case !routing.AnyAngle:
		return r.readTerrain(m, engine)
	case r.Geodesic || m.Wrap != 0 || m.Elevation != nil:
		return nil, errors.New("--any-angle cannot be used with --geodesic, --wrap or --elevation, since its legs are straight lines on a flat and bounded map")
	case m.Rule == travel.Enter || m.Diagonal != 0:
		return nil, errors.New("--any-angle cannot be used with --rule enter or --diagonal, since a leg pays for its true length over the ground under it")
	}
	r.Conn = grid.Eight
	t, err := r.readTerrain(m, engine)
	if err != nil {
		return nil, err
	}
	t.options.AnyAngle = true
	clear(t.linked) // A route takes no link that is dearer than the leg between its ends.
	for _, l := range t.options.Links {
		if l.Cost <= t.legCost(l.From, l.To) {
			t.linked[[2]image.Point{l.From, l.To}] = true
		}
	}
	return t, nil
}

func (t *Terrain) span(from, to image.Point) float64 {
	width, height := t.World.CellSize()
	return math.Hypot(float64(to.X-from.X)*width, float64(to.Y-from.Y)*height)
}

// legCost returns +Inf if the leg is blocked.
func (t *Terrain) legCost(from, to image.Point) float64 {
	cost := func(image.Point) float64 { return 1 }
	if costAt := t.CostAt(); costAt != nil {
		cost = func(p image.Point) float64 { return costAt(p.X, p.Y) }
	}
	corners := moves.Set{Sides: 2 - int(t.Moving.Corners)}
	return corners.MeanUnder(from, to, t.Open.At, cost) * t.span(from, to)
}

// Length returns that of a route on a flat map, in the units of positions, without its links.
func (t *Terrain) Length(cells []image.Point) (length float64) {
	for i := 1; i < len(cells); i++ {
		if !t.IsLink(cells[i-1], cells[i]) {
			length += t.span(cells[i-1], cells[i])
		}
	}
	return length
}

// AnyAngle reports whether routes list only their ends and turns.
func (t *Terrain) AnyAngle() bool { return t.options.AnyAngle }

// snapper moves places off closed cells.
type snapper struct {
	terrain *Terrain
	radius  float64
	// keepsClosed lets a place stay on a closed cell if it cannot be moved.
	keepsClosed bool
	// moved has the cells that places were moved to, once there is a first.
	moved *grid.Mask
	first image.Point
}

func (t *Terrain) newSnapper(radius float64) *snapper { return &snapper{terrain: t, radius: radius} }

func (s *snapper) places() places {
	p := s.terrain.places()
	if s.radius > 0 || s.keepsClosed {
		p.settle = s.settle
	}
	p.whyClosed = func(cell image.Point) string {
		switch why := s.terrain.whyClosed(cell); {
		case s.radius > 0:
			return fmt.Sprintf("%s; no open cell is within the --snap of %s", why, words.Exact(s.radius))
		case s.terrain.Passable.At(cell.X, cell.Y):
			return why + ", and --snap R would move off it"
		default:
			return why
		}
	}
	return p
}

func (s *snapper) settle(closed image.Point) (image.Point, bool) {
	t := s.terrain
	cell, found, _ := travel.Snap(t.Open, closed, s.radius, t.radii()) // The terrain and the radius have been checked.
	if found && s.moved == nil {
		s.moved, s.first = grid.NewMask(t.Map.Width, t.Map.Height), cell
	}
	if found {
		s.moved.Set(cell.X, cell.Y, true)
	}
	return cell, found || s.keepsClosed
}

// among takes the end of a route, if there is one, and returns it if a place was moved
// there. With no route it returns where the first was moved.
func (s *snapper) among(end []image.Point) *image.Point {
	switch {
	case s.moved == nil:
		return nil
	case len(end) == 0:
		return &s.first
	case s.moved.At(end[0].X, end[0].Y):
		return &end[0]
	}
	return nil
}
