package travel

import (
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/queue"
	"github.com/gridflood/gridflood/internal/tiles"
)

// breadthFirst computes a field of steps, by breadth-first search on tiles in O(cells).
type breadthFirst struct {
	front   tiles.Front
	painter tiles.Painter
}

// hasDiagonals reports whether a map has room for a diagonal step.
func hasDiagonals(width, height int) bool { return min(width, height) > 1 }

// stepLimit returns the cap as a number of steps.
func (q *fieldQuery) stepLimit() int32 { return int32(min(q.limit, math.MaxInt32-1)) }

// run writes the steps to each cell into distance, which must be all zeros. The
// masks are those that made q.open.
func (s *breadthFirst) run(q *fieldQuery, open, also *grid.Mask, distance []int32) error {
	s.front.Reset(open, also, &q.memory)
	s.painter.Reset(q.width, q.height, distance, &q.memory)
	if q.moves.Count == 8 && hasDiagonals(q.width, q.height) {
		s.front.AllowDiagonals(q.moves.Sides)
	}
	if err := q.memory.Err(); err != nil {
		return err
	}
	limit := q.stepLimit()
	const visitsPerBatch = 256
	for _, source := range q.sources {
		tile, cell := s.front.Locate(q.position(int(source.cell)))
		s.front.Reach(tile, cell, 0)
	}
	for len(s.front.Waiting()) > 0 && s.front.Waiting()[0].Steps() <= limit {
		batch := s.front.Spread(visitsPerBatch)
		for len(batch) > 0 && batch[len(batch)-1].Steps() > limit {
			batch = batch[:len(batch)-1]
		}
		s.painter.Paint(batch)
		if err := q.check(4 * len(batch)); err != nil {
			return err
		}
	}
	for y := range q.height {
		s.painter.FinishRow(distance[y*q.width:][:q.width], y)
		if err := q.check(q.width/8 + 1); err != nil {
			return err
		}
	}
	return nil
}

// exits returns which of the eight steps may leave x, y, as bit d for direction d.
func (t *terrain) exits(x, y int) uint8 {
	return exitTables[t.moves.Sides][t.open.Around(x, y)&511]
}

// exitTables maps [moves.Set.Sides] and the open cells of a 3×3 block to the steps
// that may leave its centre.
var exitTables = func() (tables [3][512]uint8) {
	for block := range len(tables[0]) {
		var open uint8
		for d := range 8 {
			dx, dy := moves.Delta(d)
			open |= uint8(block>>(4+3*dy+dx)&1) << d
		}
		for sides := range tables {
			tables[sides][block] = (&moves.Set{Count: 8, Sides: sides}).Allowed(open)
		}
	}
	return tables
}()

// markSteps records the tight steps of a field of steps in arrivals, which must
// be all zeros.
func markSteps(q *fieldQuery, distance []int32, arrivals []uint8) error {
	for y := range q.height {
		marks := arrivals[y*q.width:][:q.width]
		for d := range q.moves.Count {
			dx, dy := moves.Delta(d)
			first, end := max(dx, 0), q.width+min(dx, 0)
			if uint(y-dy) < uint(q.height) && first < end {
				markNext(marks[first:end], 1<<d, distance[y*q.width+first:], distance[(y-dy)*q.width+first-dx:])
			}
		}
		if q.moves.Count == 8 && !q.open.Full {
			for x, steps := range marks {
				// A step is allowed if its opposite is, which is the bit beside it.
				exits := q.exits(x, y)
				marks[x] = steps & (exits&0x55<<1 | exits>>1&0x55)
			}
		}
		if err := q.check(q.width); err != nil {
			return err
		}
	}
	return nil
}

// markNext marks the cells that are one step farther than those in from.
func markNext(marks []uint8, mark uint8, to, from []int32) {
	to, from = to[:len(marks)], from[:len(marks)]
	for x := range marks {
		marks[x] |= mark & -uint8(queue.Bit(from[x]+1 == to[x]))
	}
}
