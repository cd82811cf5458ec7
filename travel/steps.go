package travel

import (
	"math"
	"math/bits"
)

// stepCounter is the memory of a breadth-first search.
type stepCounter struct {
	field       Field[int32]
	front, next []int32
	tiles       tileSearch
}

func (c *stepCounter) run(q *fieldQuery) (*Field[int32], error) {
	limit := int32(min(q.limit, math.MaxInt32-1))
	c.field.reset(q)
	var err error
	// Bits cannot tell sources apart, and tiles would be mostly empty on a strip.
	if q.nearest || min(q.board.width, q.board.height) < 4 {
		err = c.byCells(q, limit)
	} else {
		err = c.tiles.run(q, c.field.distance.Cells, limit)
	}
	if err != nil {
		return nil, err
	}
	return &c.field, nil
}

// byCells searches a cell at a time. Each front stays in the order of its
// sources' numbers, so the first to reach a cell has the lowest.
func (c *stepCounter) byCells(q *fieldQuery, limit int32) error {
	b, distance, nearest := &q.board, c.field.distance.Cells, c.field.nearest.Cells
	fillCells(distance, -1)
	front, next := c.front[:0], c.next[:0]
	for _, s := range q.sources {
		if distance[s.cell] < 0 {
			distance[s.cell], front = 0, append(front, s.cell)
			if q.nearest {
				nearest[s.cell] = s.number
			}
		}
	}
	for steps := int32(1); steps <= limit && len(front) > 0; steps++ {
		for _, cell := range front {
			if err := q.spend(1); err != nil {
				return err
			}
			for exits := b.exits(b.position(int(cell))) & (1<<q.moves.Count - 1); exits != 0; exits &= exits - 1 {
				to := int(cell) + b.offsets[bits.TrailingZeros8(exits)&7]
				if distance[to] < 0 {
					distance[to], next = steps, append(next, int32(to))
					if q.nearest {
						nearest[to] = nearest[cell]
					}
				}
			}
		}
		front, next = next, front[:0]
	}
	c.front, c.next = front, next
	return nil
}
