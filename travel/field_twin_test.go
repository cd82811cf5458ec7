package travel_test

import (
	"container/heap"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

// plainMap is the slow, obvious twin of the fields. It shares no code with them
// but Tobler's function, so that sums agree to the last bit.
type plainMap struct {
	cost *grid.Grid[float64]
	o    travel.Options
}

func (m plainMap) open(p image.Point) bool {
	return p.In(image.Rect(0, 0, m.cost.Width, m.cost.Height)) &&
		m.cost.At(p.X, p.Y) < math.Inf(1) && (m.o.Open == nil || m.o.Open.At(p.X, p.Y)) &&
		(m.o.Elevation == nil || math.Abs(m.o.Elevation.At(p.X, p.Y)) < math.Inf(1))
}

// step returns the length and the cost of the cheapest step or link, or false if there is none.
func (m plainMap) step(a, b image.Point) (length, cost float64, ok bool) {
	length, cost, ok = m.overGround(a, b)
	for _, l := range m.o.Links {
		if (l.From == a && l.To == b || l.From == b && l.To == a) && a != b && m.open(a) && m.open(b) && (!ok || l.Cost <= cost) {
			length, cost, ok = 0, l.Cost, true
		}
	}
	return length, cost, ok
}

func (m plainMap) overGround(a, b image.Point) (length, cost float64, ok bool) {
	d := b.Sub(a)
	if m.o.Wrap&region.WrapX != 0 && max(d.X, -d.X) == m.cost.Width-1 && m.cost.Width > 2 {
		d.X /= 1 - m.cost.Width
	}
	if m.o.Wrap&region.WrapY != 0 && max(d.Y, -d.Y) == m.cost.Height-1 && m.cost.Height > 2 {
		d.Y /= 1 - m.cost.Height
	}
	if !m.open(a) || !m.open(b) || max(d.X, -d.X, d.Y, -d.Y) != 1 {
		return 0, 0, false
	}
	or := func(v, standard float64) float64 {
		if v == 0 {
			return standard
		}
		return v
	}
	w, h := or(m.o.CellWidth, 1), or(m.o.CellHeight, 1)
	otherWidth := w
	if sizes := m.o.RowSizes; sizes != nil {
		w, otherWidth, h = sizes(a.Y).Width, sizes(b.Y).Width, (sizes(a.Y).Height+sizes(b.Y).Height)/2
	}
	switch {
	case d.Y == 0:
		length = w
	case d.X == 0:
		length = h
	default:
		one, other := m.open(image.Pt(a.X, b.Y)), m.open(image.Pt(b.X, a.Y))
		if m.o.Conn == grid.Four || m.o.Corners == travel.CutNever && !(one && other) || m.o.Corners == travel.CutOne && !one && !other {
			return 0, 0, false
		}
		length = or(m.o.Diagonal, math.Sqrt2) * w
		if w != h || m.o.RowSizes != nil {
			length = or(m.o.Diagonal, math.Sqrt2) / math.Sqrt2 * math.Sqrt(w*otherWidth+h*h)
		}
	}
	if heights := m.o.Elevation; heights != nil {
		length, _ = moves.Walk(length, heights.At(b.X, b.Y)-heights.At(a.X, a.Y))
	}
	if m.o.Rule == travel.Enter {
		return length, length * m.cost.At(b.X, b.Y), true
	}
	return length, length * (m.cost.At(a.X, a.Y) + m.cost.At(b.X, b.Y)) / 2, true
}

// plainRoute is ordered by its cost, and then by its length.
type plainRoute struct {
	end          image.Point
	cost, length float64
}

type plainHeap []plainRoute

func (h plainHeap) Len() int      { return len(h) }
func (h plainHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h plainHeap) Less(i, j int) bool {
	return h[i].cost < h[j].cost || h[i].cost == h[j].cost && h[i].length < h[j].length
}
func (h *plainHeap) Push(r any) { *h = append(*h, r.(plainRoute)) }
func (h *plainHeap) Pop() any {
	r := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return r
}

// search returns the best route to each cell, at an infinite cost if there is none.
func (m plainMap) search(from []image.Point) *grid.Grid[plainRoute] {
	best := grid.New[plainRoute](m.cost.Width, m.cost.Height)
	for i := range best.Cells {
		best.Cells[i].cost = math.Inf(1)
	}
	var waiting plainHeap
	for i, p := range from {
		r := plainRoute{end: p}
		if m.o.Initial != nil {
			r.cost = m.o.Initial[i]
		}
		heap.Push(&waiting, r)
	}
	for len(waiting) > 0 {
		r := heap.Pop(&waiting).(plainRoute)
		if best.At(r.end.X, r.end.Y).cost < math.Inf(1) || m.o.Max != nil && r.cost > *m.o.Max {
			continue
		}
		best.Set(r.end.X, r.end.Y, r)
		var around []image.Point
		for _, l := range m.o.Links {
			if l.From == r.end || l.To == r.end {
				around = append(around, l.From, l.To)
			}
		}
		for i := range 9 {
			next := r.end.Add(image.Pt(i%3-1, i/3-1))
			if m.o.Wrap&region.WrapX != 0 {
				next.X = (next.X + best.Width) % best.Width
			}
			if m.o.Wrap&region.WrapY != 0 {
				next.Y = (next.Y + best.Height) % best.Height
			}
			around = append(around, next)
		}
		for _, next := range around {
			from, to := r.end, next
			if m.o.Toward {
				from, to = to, from
			}
			if length, cost, ok := m.step(from, to); ok && best.At(next.X, next.Y).cost == math.Inf(1) {
				heap.Push(&waiting, plainRoute{next, r.cost + cost, r.length + length})
			}
		}
	}
	return best
}

// walk adds up a route, and fails at a step that is not allowed.
func (m plainMap) walk(path []image.Point) (plainRoute, error) {
	r := plainRoute{end: path[0]}
	for _, p := range path[1:] {
		length, cost, ok := m.step(r.end, p)
		if !ok {
			return r, fmt.Errorf("the step from %v to %v is not allowed", r.end, p)
		}
		r = plainRoute{p, r.cost + cost, r.length + length}
	}
	return r, nil
}
