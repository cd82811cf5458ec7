package travel

import (
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/queue"
)

// markSteps records the tight steps of a field of steps in arrivals, which must
// be all zeros.
func markSteps(q *fieldQuery, distance []int32, arrivals []uint8) error {
	b := &q.board
	for y := range b.height {
		marks := arrivals[y*b.width:][:b.width]
		for d := range q.moves.Count {
			dx, dy := moves.Delta(d)
			first, end := max(dx, 0), b.width+min(dx, 0)
			if uint(y-dy) < uint(b.height) && first < end {
				markNext(marks[first:end], 1<<d, distance[y*b.width+first:], distance[(y-dy)*b.width+first-dx:])
			}
		}
		if q.moves.Count == 8 && !b.allOpen {
			for x, steps := range marks {
				// A step is allowed if its opposite is, which is the bit beside it.
				exits := b.exits(x, y)
				marks[x] = steps & (exits&0x55<<1 | exits>>1&0x55)
			}
		}
		if err := q.work.Add(b.width); err != nil {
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
