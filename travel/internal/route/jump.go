package route

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/moves"
)

// Jump point search. Of the many equal routes over uniform ground it follows
// one: that which makes its sweeping moves first and its straight ones last.
// A sweep is diagonal with eight neighbours, and along a column with four. Such
// a route leaves a straight line only at the end of a wall, so those cells alone
// are queued, and a scan passes 64 others in a few instructions.

// canJump reports whether that order of moves is always among the best: a
// diagonal must be longer than either straight step, and shorter than both.
func canJump(set *moves.Set) bool {
	across, down, diagonal := set.Length[moves.East], set.Length[moves.South], set.Length[moves.SouthEast]
	const clear = 1 + slack // so that rounding cannot turn the comparison
	return set.Count == 4 || diagonal > max(across, down)*clear && diagonal*clear < across+down
}

// toward returns the bit of the direction dx, dy.
func toward(dx, dy int) uint8 {
	directions := [9]uint8{
		1 << moves.NorthWest, 1 << moves.North, 1 << moves.NorthEast,
		1 << moves.West, 0, 1 << moves.East,
		1 << moves.SouthWest, 1 << moves.South, 1 << moves.SouthEast,
	}
	return directions[dy*3+dx+4]
}

// onward returns the directions worth taking after a move in direction d, from
// a cell with those open neighbours. The others are as well reached without it.
func (m *Map) onward(d int, open uint8) uint8 {
	if d >= start {
		return 0xff
	}
	dx, dy := moves.Delta(d)
	next := toward(dx, dy)
	cuts := m.cuts()
	switch {
	case m.moves.Count == 4 && dy != 0:
		return next | toward(1, 0) | toward(-1, 0)
	case dx != 0 && dy != 0:
		next |= toward(dx, 0) | toward(0, dy)
		if cuts && open&toward(-dx, 0) == 0 {
			next |= toward(-dx, dy)
		}
		if cuts && open&toward(0, -dy) == 0 {
			next |= toward(dx, -dy)
		}
		return next
	}
	for side := -1; side <= 1; side += 2 {
		sx, sy := side*dy, side*dx
		if cuts && open&toward(sx, sy) == 0 {
			next |= toward(sx+dx, sy+dy)
		} else if !cuts && open&toward(sx-dx, sy-dy) == 0 {
			next |= toward(sx, sy) | toward(sx+dx, sy+dy)
		}
	}
	return next
}

// jumpFrom is the expansion of jump point search.
func (s *Search) jumpFrom(node int32, x, y int) {
	cost, arrived := s.tree.Nodes[node].Cost, int(s.tree.Nodes[node].Direction)
	open := s.rows.around(s.rows.place(y, x))
	for next := s.moves.Allowed(open) & s.onward(arrived, open); next != 0; next &= next - 1 {
		d := bits.TrailingZeros8(next)
		switch dx, dy := moves.Delta(d); {
		case dy == 0:
			s.alongRow(node, x, y, dx, cost)
		case s.moves.Count == 4:
			s.sweepColumn(node, x, y, d, cost)
		case dx == 0:
			s.alongColumn(node, x, y, dy, cost)
		default:
			s.sweepDiagonal(node, x, y, d, cost)
		}
	}
}

// mostBends is how many bends of a passage a jump goes round before it queues the rest.
const mostBends = 16

// isBend reports whether a cell has only one way on, so that it need not wait in the queue.
func (s *Search) isBend(x, y int) bool {
	place := s.rows.place(y, x)
	return s.rows.three(place) != 7 && bits.OnesCount8(s.moves.Allowed(s.rows.around(place))) == 2 &&
		!s.goals.has(s.Map, x, y) && !(s.links.Len() > 0 && s.isLinked(x, y))
}

// alongRow reaches the first goal or turning point from x, y in the direction
// dx, and reports whether the first step is open.
func (s *Search) alongRow(node int32, x, y, dx int, cost float64) bool {
	place := s.rows.place(y, x)
	steps, found := s.rows.scan(place, dx)
	if s.goals.rows.used[y] {
		if n := s.goals.rows.within(place, dx, steps); n > 0 {
			steps, found = n, true
		}
	}
	if found {
		s.reach(x+steps*dx, y, node, cost+times(steps, s.moves.Length[moves.East]), 0, moves.East+(1-dx)>>1)
	}
	return found || steps > 1
}

// alongColumn is alongRow for the direction dy.
func (s *Search) alongColumn(node int32, x, y, dy int, cost float64) bool {
	place := s.columns.place(x, y)
	steps, found := s.columns.scan(place, dy)
	if s.goals.columns.used[x] {
		if n := s.goals.columns.within(place, dy, steps); n > 0 {
			steps, found = n, true
		}
	}
	if found {
		s.reach(x, y+steps*dy, node, cost+times(steps, s.moves.Length[moves.South]), 0, moves.South+(1-dy)>>1)
	}
	return found || steps > 1
}

// sweepSteps is how far a sweep goes before it queues the rest of itself. One
// that leads away from the goals is then never finished.
const sweepSteps = 32

// sweepColumn moves in direction d, whose first step is allowed, and scans the
// row on both sides of each cell.
func (s *Search) sweepColumn(node int32, x, y, d int, cost float64) {
	_, dy := moves.Delta(d)
	for n := 1; ; n++ {
		y += dy
		here := cost + times(n, s.moves.Length[d])
		if n == sweepSteps || s.goals.has(s.Map, x, y) || s.links.Len() > 0 && s.isLinked(x, y) {
			s.reach(x, y, node, here, 0, d)
			return
		}
		place := s.rows.place(y, x)
		if s.rows.isOpen(place + 1) {
			s.alongRow(node, x, y, 1, here)
		}
		if s.rows.isOpen(place - 1) {
			s.alongRow(node, x, y, -1, here)
		}
		if !s.rows.isOpen(place + dy*s.rows.pitch) {
			return
		}
	}
}

// sweepDiagonal moves in direction d, whose first step is allowed, and scans
// the row and the column ahead of each cell.
func (s *Search) sweepDiagonal(node int32, x, y, d int, cost float64) {
	dx, dy := moves.Delta(d)
	place, down := s.rows.place(y, x), dy*s.rows.pitch
	for n := 1; ; n++ {
		x, y, place = x+dx, y+dy, place+dx+down
		here := cost + times(n, s.moves.Length[d])
		if n == sweepSteps || s.goals.has(s.Map, x, y) || s.links.Len() > 0 && s.isLinked(x, y) || s.moves.Sides < 2 && s.roundsCorner(place, dx, down) {
			s.reach(x, y, node, here, 0, d)
			return
		}
		rowOpen := s.alongRow(node, x, y, dx, here)
		columnOpen := s.alongColumn(node, x, y, dy, here)
		if !s.moves.Cuts(rowOpen, columnOpen) || !s.rows.isOpen(place+dx+down) {
			return
		}
	}
}

// roundsCorner reports whether the diagonal step to place cut a corner with
// open ground behind it.
func (m *Map) roundsCorner(place, across, down int) bool {
	return !m.rows.isOpen(place-across) && m.rows.isOpen(place-across+down) ||
		!m.rows.isOpen(place-down) && m.rows.isOpen(place-down+across)
}
