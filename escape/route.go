package escape

import (
	"image"

	"github.com/gridflood/gridflood/internal/moves"
)

// Route is one person's way out.
type Route struct {
	// Found says whether there is a safe route.
	Found bool
	// Time is when the person is out, or +Inf if there is no safe route.
	Time float64
	// Margin is that of the route, and +Inf if the hazard never reaches it. If
	// there is no safe route it is the best of any route, so at most 0, and
	// -Inf if there is none at all.
	Margin float64

	terrain *terrain
	start   image.Point
	steps   []uint8 // directions, since a crowd's routes as points can fill the memory
}

// Path returns the cells from the person's to the exit, both included, or nil
// if there is no safe route.
func (r Route) Path() []image.Point {
	if !r.Found || r.terrain == nil {
		return nil
	}
	path := append(make([]image.Point, 0, len(r.steps)+1), r.start)
	for i, d := range r.steps {
		path = append(path, path[i].Add(image.Pt(moves.Delta(int(d)))))
	}
	return path
}

// Times returns the time at which the person reaches each cell of [Route.Path].
func (r Route) Times() []float64 {
	if !r.Found || r.terrain == nil {
		return nil
	}
	g := r.terrain
	times, cell := make([]float64, 1, len(r.steps)+1), g.cell(r.start)
	for i, d := range r.steps {
		times = append(times, times[i]+g.step(&g.moves, cell, int(d)))
		cell += g.offsets[d]
	}
	return times
}

// measure returns the route of those steps, with its true time and margin.
func (r *Race) measure(start int32, steps []uint8) Route {
	cell, time, margin := start, 0.0, r.arrival[start]
	for _, d := range steps {
		time += r.step(&r.moves, cell, int(d))
		cell += r.offsets[d&7]
		if spare := r.spare(r.arrival[cell], time, time); spare < margin {
			margin = spare
		}
	}
	return Route{
		Found: margin > 0, Time: time + r.stepOut(r.point(cell)), Margin: margin,
		terrain: &r.terrain, start: r.point(start), steps: steps,
	}
}
