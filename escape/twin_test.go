package escape_test

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

var inf = math.Inf(1)

// A twin answers slowly and plainly, and shares no code with the package.
type twin struct {
	open *grid.Mask
	escape.Options
	cells  []image.Point // that are open to people
	hazard map[image.Point]float64
}

// tie is far above the rounding errors of the test maps, and far below their gaps.
const tie = 1e-8

func near(a, b float64) bool { return a == b || math.Abs(a-b) < tie }

func newTwin(open *grid.Mask, o escape.Options) *twin {
	t := &twin{open: open, Options: o, hazard: map[image.Point]float64{}}
	var all []image.Point
	for y := range open.Height() {
		for x := range open.Width() {
			p := image.Pt(x, y)
			all, t.hazard[p] = append(all, p), inf
			if t.walkable(p) {
				t.cells = append(t.cells, p)
			}
			if o.Hazard != nil && o.Hazard.At(x, y) {
				t.hazard[p] = o.Delay
			} else if o.Arrival != nil && !math.IsNaN(o.Arrival.At(x, y)) {
				t.hazard[p] = o.Arrival.At(x, y)
			}
		}
	}
	for changed := o.Hazard != nil; changed; {
		changed = false
		for _, a := range all {
			for _, b := range t.around(a) {
				isOpen := func(p image.Point) bool { return open.At(p.X, p.Y) }
				length := min(t.length(a, b, isOpen), t.link(a, b, isOpen))
				if time := t.hazard[a] + cmp.Or(o.Pace, 1)*length; length < inf && time < t.hazard[b] {
					t.hazard[b], changed = time, true
				}
			}
		}
	}
	return t
}

// link returns the cost of the cheapest link from a to b, or +Inf.
func (t *twin) link(a, b image.Point, open func(image.Point) bool) float64 {
	cost := inf
	for _, l := range t.Moves.Links {
		if (l.From == a && l.To == b || l.From == b && l.To == a) && open(a) && open(b) {
			cost = min(cost, l.Cost)
		}
	}
	return cost
}

// around returns the cells that a step or a link may lead to.
func (t *twin) around(p image.Point) []image.Point {
	neighbours := t.neighbours(p)
	cells := neighbours[:]
	for _, l := range t.Moves.Links {
		if l.From == p || l.To == p {
			cells = append(cells, l.From.Add(l.To).Sub(p))
		}
	}
	return cells
}

func (t *twin) neighbours(p image.Point) (cells [8]image.Point) {
	for i, d := range [8]image.Point{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}} {
		cells[i] = p.Add(d)
		if w := t.open.Width(); t.Moves.Wrap&region.WrapX != 0 {
			cells[i].X = (cells[i].X + w) % w
		}
		if h := t.open.Height(); t.Moves.Wrap&region.WrapY != 0 {
			cells[i].Y = (cells[i].Y + h) % h
		}
	}
	return cells
}

func (t *twin) cost(p image.Point) float64 {
	if t.Costs == nil {
		return 1
	}
	return t.Costs.At(p.X, p.Y)
}

func (t *twin) walkable(p image.Point) bool {
	return t.open.At(p.X, p.Y) && (t.Moves.Open == nil || t.Moves.Open.At(p.X, p.Y)) && t.cost(p) < inf &&
		(t.Moves.Elevation == nil || math.Abs(t.Moves.Elevation.At(p.X, p.Y)) < inf)
}

// length returns the length of the step from a to b, or +Inf if there is none.
func (t *twin) length(a, b image.Point, open func(image.Point) bool) float64 {
	m, d := t.Moves, b.Sub(a)
	w, h := cmp.Or(m.CellWidth, 1), cmp.Or(m.CellHeight, 1)
	otherWidth := w
	if m.RowSizes != nil && open(a) && open(b) {
		w, otherWidth, h = m.RowSizes(a.Y).Width, m.RowSizes(b.Y).Width, (m.RowSizes(a.Y).Height+m.RowSizes(b.Y).Height)/2
	}
	around := t.neighbours(a)
	one, other := open(image.Pt(a.X, b.Y)), open(image.Pt(b.X, a.Y))
	switch {
	case !open(a) || !open(b) || a == b || !slices.Contains(around[:], b):
		return inf
	case d.Y == 0:
		return w
	case d.X == 0:
		return h
	case m.Conn == grid.Four, m.Corners == travel.CutNever && !(one && other), m.Corners == travel.CutOne && !one && !other:
		return inf
	case w == h:
		return w * cmp.Or(m.Diagonal, math.Sqrt2)
	}
	return math.Sqrt(w*otherWidth+h*h) * cmp.Or(m.Diagonal, math.Sqrt2) / math.Sqrt2
}

// step returns the time that a person takes from a to b, or +Inf.
func (t *twin) step(a, b image.Point) float64 {
	return min(t.overGround(a, b), t.link(a, b, t.walkable))
}

func (t *twin) overGround(a, b image.Point) float64 {
	length := t.length(a, b, t.walkable)
	if heights := t.Moves.Elevation; heights != nil && length < inf {
		slope := (heights.At(b.X, b.Y) - heights.At(a.X, a.Y)) / length
		length /= 6 / 3.6 * math.Exp(-3.5*math.Abs(slope+0.05))
	}
	switch {
	case length == inf:
		return inf
	case t.Moves.Rule == travel.Enter:
		return length * t.cost(b)
	}
	return length * (t.cost(a) + t.cost(b)) / 2
}

func (t *twin) stepOut(p image.Point) float64 {
	if t.Exits != nil && t.Exits.At(p.X, p.Y) {
		return 0
	}
	inner := image.Rectangle{image.Pt(1, 1), image.Pt(t.open.Width()-1, t.open.Height()-1)}
	if t.Moves.Wrap&region.WrapX != 0 {
		inner.Min.X, inner.Max.X = 0, t.open.Width()
	}
	if t.Moves.Wrap&region.WrapY != 0 {
		inner.Min.Y, inner.Max.Y = 0, t.open.Height()
	}
	if (t.Exits == nil || t.Border) && !p.In(inner) {
		return 1
	}
	return inf
}

// simulate plays the race minute by minute for a person who waits before setting
// off, and returns the minutes from then until out, or +Inf. Every step must
// take a whole number of minutes, and at least one.
func (t *twin) simulate(from image.Point, wait int) float64 {
	arriving, visited, out := map[int][]image.Point{wait: {from}}, map[image.Point]bool{}, inf
	for minute := wait; len(arriving) > 0; minute++ {
		for _, p := range arriving[minute] {
			if visited[p] || t.hazard[p] <= float64(minute) {
				continue
			}
			visited[p], out = true, min(out, float64(minute-wait)+t.stepOut(p))
			for _, q := range t.around(p) {
				if step := t.step(p, q); step < inf {
					arriving[minute+int(step)] = append(arriving[minute+int(step)], q)
				}
			}
		}
		delete(arriving, minute)
	}
	return out
}

// outcome is the time and the margin of a route.
type outcome struct{ time, margin float64 }

// outcomes returns for each cell every route's outcome that no other beats in
// both respects, safe or not.
func (t *twin) outcomes() map[image.Point][]outcome {
	type news struct {
		at image.Point
		outcome
	}
	var queue []news
	for _, p := range t.cells {
		queue = append(queue, news{p, outcome{t.stepOut(p), t.hazard[p]}})
	}
	best := map[image.Point][]outcome{}
next:
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n.time == inf {
			continue
		}
		kept := []outcome{n.outcome}
		for _, o := range best[n.at] {
			if o.time <= n.time+tie && o.margin >= n.margin-tie {
				continue next
			}
			if n.time > o.time+tie || n.margin < o.margin-tie {
				kept = append(kept, o)
			}
		}
		best[n.at] = kept
		for _, p := range t.around(n.at) {
			if step := t.step(p, n.at); step < inf {
				queue = append(queue, news{p, outcome{n.time + step, min(t.hazard[p], n.margin-step)}})
			}
		}
	}
	return best
}

// choose returns the right answers for a cell with those outcomes.
func choose(outcomes []outcome) (quickest, safest outcome) {
	quickest, safest = outcome{inf, -inf}, outcome{inf, -inf}
	for _, o := range outcomes {
		if o.margin > safest.margin {
			safest = o
		}
		if o.margin > tie && o.time < quickest.time {
			quickest = o
		}
	}
	if quickest.time == inf {
		return outcome{inf, safest.margin}, outcome{inf, safest.margin}
	}
	return quickest, safest
}

// check returns an error unless the route has that outcome, and can be walked as
// it claims.
func (t *twin) check(r escape.Route, from image.Point, want outcome) error {
	if r.Found != (want.time < inf) || !near(r.Time, want.time) || !near(r.Margin, want.margin) || r.Found != (r.Margin > 0) {
		return fmt.Errorf("from %v: found %v in %v with margin %v, want %+v", from, r.Found, r.Time, r.Margin, want)
	}
	path, times := r.Path(), r.Times()
	if !r.Found {
		if path != nil || times != nil {
			return fmt.Errorf("from %v: no route, but the path %v", from, path)
		}
		return nil
	}
	walked := outcome{0, inf}
	for i, p := range path {
		if i > 0 {
			walked.time += t.step(path[i-1], p)
		}
		if walked.margin = min(walked.margin, t.hazard[p]-walked.time); !near(times[i], walked.time) {
			return fmt.Errorf("%v is reached at %v, not %v, along %v", p, walked.time, times[i], path)
		}
	}
	walked.time += t.stepOut(path[len(path)-1])
	if path[0] != from || !near(walked.time, r.Time) || !near(walked.margin, r.Margin) {
		return fmt.Errorf("from %v: walking %v gives %+v, want %+v", from, path, walked, want)
	}
	return nil
}
