package render

import (
	"image"
	"math"
	"math/bits"
)

// routeLayer is some routes that are made one at a time, as they are drawn.
type routeLayer struct {
	name  string
	count int
	cells func(route int) []image.Point
	times func(route int) []float64 // nil if a step takes one unit
}

// eachRoute visits the routes that have cells.
func (s *Scene) eachRoute(visit func(cells []image.Point, layer *routeLayer, route int)) {
	for _, layer := range s.routes {
		for i := range layer.count {
			if cells := layer.cells(i); len(cells) > 0 {
				visit(cells, layer, i)
			}
		}
	}
}

// A step between two blocks belongs to the earlier one, and goes one of these
// ways. The last stands for a route's start, which may be all of it.
var stepWays = [...]image.Point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {0, 0}}

const startWay = len(stepWays) - 1

// follow visits the steps between blocks that a route takes to reach each of its
// cells. Those off the map are passed over.
func (v *view) follow(cells []image.Point, visit func(cell, at, way int)) {
	var here image.Point
	started := false
	for i, cell := range cells {
		if !v.holds(cell) {
			started = false
			continue
		}
		target := cell
		if v.step > 1 {
			target = v.blockOf(cell)
		}
		if !started {
			here, started = target, true
			visit(i, v.index(here), startWay)
		}
		start, leg := here, target.Sub(here)
		steps := max(leg.X, -leg.X, leg.Y, -leg.Y)
		for k := 1; k <= steps; k++ {
			part := func(whole int) int { return int(math.Round(float64(whole) * float64(k) / float64(steps))) }
			from, next := here, start.Add(image.Pt(part(leg.X), part(leg.Y)))
			d := next.Sub(from)
			if d.Y < 0 || d.Y == 0 && d.X < 0 {
				from, d = next, d.Mul(-1)
			}
			visit(i, v.index(from), d.Y*(2-d.X))
			here = next
		}
	}
}

// trace notes the steps of all routes, so that each is drawn once however many take it.
func (v *view) trace() {
	v.eachRoute(func(cells []image.Point, layer *routeLayer, _ int) {
		if v.routeCount++; v.steps == nil {
			v.steps, v.routeName = make([]uint8, len(v.flags)), layer.name
		}
		v.follow(cells, func(_, at, way int) { v.steps[at] |= 1 << way })
	})
	for at, steps := range v.steps {
		for ; steps != 0; steps &= steps - 1 {
			v.flags[at] |= onRoute
			v.flags[at+v.index(stepWays[bits.TrailingZeros8(steps)])] |= onRoute
		}
	}
}

// legs gives the ends of each leg.
func (v *view) legs(yield func(from, to image.Point) bool) {
	more := true
	v.eachRoute(func(cells []image.Point, _ *routeLayer, _ int) {
		for i := 1; more && i < len(cells); i++ {
			if v.holds(cells[i-1]) && v.holds(cells[i]) {
				more = yield(v.blockOf(cells[i-1]), v.blockOf(cells[i]))
			}
		}
	})
}

// strokes gives the ends of each straight stretch of steps.
func (v *view) strokes(yield func(from, to image.Point) bool) {
	takes := func(block image.Point, way int) bool {
		return block.In(image.Rect(0, 0, v.columns, v.rows)) && v.steps[v.index(block)]&(1<<way) != 0
	}
	for at, steps := range v.steps {
		for ; steps != 0; steps &= steps - 1 {
			way := bits.TrailingZeros8(steps)
			from, d := image.Pt(at%v.columns, at/v.columns), stepWays[way]
			if way != startWay && takes(from.Sub(d), way) {
				continue
			}
			to := from
			for way != startWay && takes(to, way) {
				to = to.Add(d)
			}
			if !yield(from, to) {
				return
			}
		}
	}
}
