package render

import "image"

// trace flags the blocks that the routes cross, and returns lines through them.
// A step between two blocks is drawn once however many routes take it, and a
// straight stretch is one segment.
func (v *view) trace(routes []route) [][]image.Point {
	if len(routes) == 0 {
		return nil
	}
	t := tracer{view: v, taken: make([]uint16, len(v.flags))}
	for _, r := range routes {
		t.follow(r.cells)
	}
	return t.lines
}

type tracer struct {
	*view
	taken []uint16 // for each block, a bit for each direction that is drawn
	lines [][]image.Point
	open  bool // whether the last line ends where the route now stands
}

func (t *tracer) follow(cells []image.Point) {
	var here image.Point
	started := false
	for _, cell := range cells {
		if !t.holds(cell) {
			started = false
			continue
		}
		target := t.blockOf(cell)
		if !started {
			here, started, t.open = target, true, false
			if t.flags[t.index(here)]&onRoute == 0 {
				t.flags[t.index(here)] |= onRoute
				t.lines, t.open = append(t.lines, []image.Point{here}), true
			}
		}
		for here != target {
			next := here.Add(direction(here, target))
			t.advance(here, next)
			here = next
		}
	}
}

func direction(from, to image.Point) image.Point {
	return image.Pt(min(max(to.X-from.X, -1), 1), min(max(to.Y-from.Y, -1), 1))
}

func directionBit(d image.Point) uint16 { return 1 << (3*d.Y + d.X + 4) }

func (t *tracer) advance(from, to image.Point) {
	d := to.Sub(from)
	if t.taken[t.index(from)]&directionBit(d) != 0 {
		t.open = false
		return
	}
	t.taken[t.index(from)] |= directionBit(d)
	t.taken[t.index(to)] |= directionBit(from.Sub(to))
	t.flags[t.index(to)] |= onRoute
	if !t.open {
		t.lines, t.open = append(t.lines, []image.Point{from}), true
	}
	last := &t.lines[len(t.lines)-1]
	if n := len(*last); n > 1 && direction((*last)[n-2], from) == d {
		(*last)[n-1] = to
	} else {
		*last = append(*last, to)
	}
}
