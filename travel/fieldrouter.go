package travel

import (
	"cmp"
	"image"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
)

// fieldRouter finds one route by a field that ends at the nearest goal.
//
// The field covers only a box around the starts. If a side of the box turns out as
// near as the goal, a better route might leave it, so the search begins again in a
// box three times as wide. Time and memory thus follow the ground searched, and at
// worst are a seventh above those of one whole field.
type fieldRouter struct {
	query    fieldQuery
	dijkstra blockDijkstra
	stops    bitmap.Bitmap
	back     routeShortener
}

// run returns the cost of the cheapest route, or +Inf, and writes its cells to path
// unless that is nil. The query must have its terrain, and the cells must be open.
func (r *fieldRouter) run(path *[]image.Point, from, to []image.Point) (float64, error) {
	q := &r.query
	if len(from) == 0 || len(to) == 0 {
		return math.Inf(1), q.ctx.Err()
	}
	starts, margin := firstBox(from, to)
	if q.links.Len() > 0 {
		starts = q.bounds() // A link can leave any box.
	}
	for ; ; margin *= 3 {
		area := q.boxAround(starts, margin)
		if err := r.search(area, from, to); err != nil {
			return 0, err
		}
		distance := r.dijkstra.field.distance.Cells
		goal, cost, outside := 0, math.Inf(1), math.Inf(1)
		for _, p := range to {
			if p.In(area) && distance[q.cell(p)] < cost {
				goal, cost = q.cell(p), distance[q.cell(p)]
			}
		}
		q.eachOnInnerSide(func(x, y int) { outside = min(outside, distance[y*q.width+x]) })
		switch {
		case outside <= cost && !math.IsInf(outside, 1):
		case path == nil || math.IsInf(cost, 1):
			return cost, nil
		default:
			return cost, r.trace(path, goal, to)
		}
	}
}

// firstBox returns the box of the starts, and a margin around it that is likely to do.
func firstBox(from, to []image.Point) (starts image.Rectangle, margin float64) {
	for _, p := range from {
		starts = starts.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1))
	}
	gap := math.MaxInt
	for _, p := range to {
		gap = min(gap, max(starts.Min.X-p.X, p.X-starts.Max.X, starts.Min.Y-p.Y, p.Y-starts.Max.Y))
	}
	return starts, max(2*float64(gap), windowSide/2-1)
}

// boxAround returns the cells within a margin of a box, or the whole map if they
// are over an eighth of it.
func (t *terrain) boxAround(box image.Rectangle, margin float64) image.Rectangle {
	whole, by := t.bounds(), int(min(margin, math.MaxInt32))
	box.Min = box.Min.Sub(image.Pt(min(by, box.Min.X), min(by, box.Min.Y)))
	box.Max = box.Max.Add(image.Pt(min(by, whole.Max.X-box.Max.X), min(by, whole.Max.Y-box.Max.Y)))
	if box.Dx()*box.Dy() > whole.Dx()*whole.Dy()/8 {
		return whole
	}
	return box
}

// eachOnInnerSide visits the field's cells beyond which the map goes on.
func (q *fieldQuery) eachOnInnerSide(visit func(x, y int)) {
	for x := 0; q.height < q.open.Height && x < q.width; x++ {
		if q.origin.Y > 0 || q.moves.WrapY {
			visit(x, 0)
		}
		if q.origin.Y+q.height < q.open.Height || q.moves.WrapY {
			visit(x, q.height-1)
		}
	}
	for y := 0; q.width < q.open.Width && y < q.height; y++ {
		if q.origin.X > 0 || q.moves.WrapX {
			visit(0, y)
		}
		if q.origin.X+q.width < q.open.Width || q.moves.WrapX {
			visit(q.width-1, y)
		}
	}
}

// search computes the field of an area as far as the nearest goal or inner side.
func (r *fieldRouter) search(area image.Rectangle, from, to []image.Point) error {
	q := &r.query
	if err := cmp.Or(q.cover(area, from, nil), r.stops.Clear(area.Dx(), area.Dy(), &q.memory)); err != nil {
		return err
	}
	q.stops = &r.stops
	q.eachOnInnerSide(func(x, y int) { r.stops.Set(x, y, true) })
	for _, p := range to {
		if p.In(area) {
			r.stops.Set(p.X-area.Min.X, p.Y-area.Min.Y, true)
		}
	}
	if err := r.dijkstra.run(q); err != nil {
		return err
	}
	r.dijkstra.field.endRoutesAt(q.sources)
	return nil
}

// trace writes the route to the nearest goal, or to one of to that is as near.
func (r *fieldRouter) trace(path *[]image.Point, goal int, to []image.Point) error {
	q, f := &r.query, &r.dijkstra.field
	if q.least == 0 || !f.paidAllTheWay(goal) {
		var err error
		if goal, err = r.back.run(q, f, f.distance.Cells[goal], to); err != nil {
			return err
		}
	}
	*path = f.pathIn(*path, image.Pt(q.position(goal)), &q.memory)
	for i := range *path {
		(*path)[i] = (*path)[i].Add(q.origin)
	}
	return q.memory.Err()
}

// routeShortener picks the shortest of the cheapest routes, which matters where
// ground is free. It is Dijkstra's algorithm by length, backward from the goals
// over the tight steps, in time linear in the cells that lie on a cheapest route.
type routeShortener struct {
	queue lengthQueue
	done  cellSet
	// taken has the links by which routes go on, as bits for their steps.
	taken cellSet
}

// run leaves each cell of that route one arrival, and returns its goal: one of the
// cells of to that have the cost. The field's other arrivals are spoilt.
func (s *routeShortener) run(q *fieldQuery, f *Field[float64], cost float64, to []image.Point) (goal int, err error) {
	s.done, s.taken = newCellSet(q, s.done), budget.Zeroed(&q.memory, s.taken, len(f.tightLinks))
	if q.memory.Err() != nil {
		return 0, q.memory.Err()
	}
	s.queue.reset(q)
	area := f.distance.Bounds().Add(q.origin)
	for _, p := range to {
		if p.In(area) && f.distance.Cells[q.cell(p)] == cost {
			s.queue.start(q.cell(p))
		}
	}
	// A cell's arrivals give way to the direction in which its route goes on.
	for step, ok := s.queue.pop(); ok; step, ok = s.queue.pop() {
		cell := int(step.cell)
		if s.done.has(cell) {
			continue
		}
		s.done.add(cell)
		if f.firstArrival(cell) == noDirection { // a start
			return s.turnRound(f, cell, int(step.direction)), q.memory.Err()
		}
		arrivals := f.arrivals[cell]
		if f.arrivals[cell] = uint8(min(step.direction, moves.FirstLink)); step.direction >= moves.FirstLink {
			s.taken.add(int(step.direction))
		}
		for ; arrivals != 0; arrivals &= arrivals - 1 {
			d := bits.TrailingZeros8(arrivals)
			if from := f.next(cell, d^1); !s.done.has(from) {
				s.queue.push(step.length, from, d)
			}
		}
		for _, back := range f.links.From(cell) {
			if d := int(back ^ 1); f.tightLinks.has(d) {
				s.queue.push(step.length, f.links.End(d^1), d)
			}
		}
		if err := q.check(1); err != nil {
			return 0, err
		}
	}
	return 0, q.memory.Err() // Only a refusal of memory empties the queue.
}

// turnRound follows a route from its start and first step, gives each of its cells
// the step into it, and returns the last.
func (s *routeShortener) turnRound(f *Field[float64], cell, d int) int {
	for d != noDirection {
		cell = f.next(cell, d)
		onward := int(f.arrivals[cell])
		for _, step := range f.links.From(cell) {
			if s.taken.has(int(step)) {
				onward = int(step)
			}
		}
		f.keepArrival(cell, d)
		d = onward
	}
	return cell
}
