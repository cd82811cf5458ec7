package travel

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/queue"
)

// straightener keeps routes from wandering on free ground.
//
// A cell is adrift if all its tight steps are free, so that none leads back to a
// lesser distance and following them could go in circles. A search by length
// from the cells that are not adrift leaves each such cell one step: the last
// of the shortest way to it.
type straightener struct {
	// One queue for each length of step stays sorted with no heap.
	queues [3]queue.FIFO[freeStep]
	adrift []uint64 // a bit for each cell
}

type freeStep struct {
	length    float64 // of the way so far
	cell      int32
	direction uint8
}

func (s *straightener) isAdrift(cell int) bool { return s.adrift[cell>>6]>>(cell&63)&1 != 0 }

func (s *straightener) run(q *fieldQuery, w *weigher) error {
	f, b := &w.field, &q.board
	s.adrift = s.adrift[:0]
	for i := range w.squares {
		if !w.squares[i].free {
			continue
		}
		if len(s.adrift) == 0 {
			s.adrift = zeroed(s.adrift, (len(f.arrivals)+63)/64)
		}
		column, row := w.place(i)
		for y := row * windowPitch; y < min(row*windowPitch+windowSide, b.height); y++ {
			for x := column * windowPitch; x < min(column*windowPitch+windowSide, b.width); x++ {
				if cell := y*b.width + x; f.arrivals[cell] != 0 && f.paidArrival(cell) < 0 {
					s.adrift[cell>>6] |= 1 << (cell & 63)
				}
			}
		}
		if err := q.spend(windowSide * windowSide); err != nil {
			return err
		}
	}
	for i := range s.queues {
		s.queues[i].Reset()
	}
	for i, word := range s.adrift {
		for ; word != 0; word &= word - 1 {
			s.enter(q, f, 64*i+bits.TrailingZeros64(word))
		}
		if err := q.spend(16); err != nil {
			return err
		}
	}
	return s.search(q, f)
}

// enter queues the steps into a cell from cells that are not adrift.
func (s *straightener) enter(q *fieldQuery, f *Field[float64], cell int) {
	for steps := f.arrivals[cell]; steps != 0; steps &= steps - 1 {
		d := bits.TrailingZeros8(steps)
		if from := cell - f.offsets[d]; !s.isAdrift(from) && f.sameSource(from, cell) {
			s.push(q, 0, cell, d)
		}
	}
}

func (s *straightener) push(q *fieldQuery, length float64, cell, d int) {
	s.queues[min(d/2, 2)].Push(freeStep{length + q.moves.Length[d], int32(cell), uint8(d)})
}

func (s *straightener) search(q *fieldQuery, f *Field[float64]) error {
	for step, ok := s.pop(); ok; step, ok = s.pop() {
		cell := int(step.cell)
		if !s.isAdrift(cell) {
			continue
		}
		s.adrift[cell>>6] &^= 1 << (cell & 63)
		f.arrivals[cell] = 1 << step.direction
		for d, offset := range f.offsets[:q.moves.Count] {
			// No step crosses the map's side, so a mark proves that next is a neighbour.
			next := cell + offset
			if uint(next) < uint(len(f.arrivals)) && s.isAdrift(next) && f.arrivals[next]>>d&1 != 0 && f.sameSource(cell, next) {
				s.push(q, step.length, next, d)
			}
		}
		if err := q.spend(1); err != nil {
			return err
		}
	}
	return nil
}

// pop removes the step that ends the shortest way.
func (s *straightener) pop() (freeStep, bool) {
	var best *queue.FIFO[freeStep]
	for i := range s.queues {
		if q := &s.queues[i]; q.Len() > 0 && (best == nil || q.First().length < best.First().length) {
			best = q
		}
	}
	if best == nil {
		return freeStep{}, false
	}
	return best.Pop(), true
}
