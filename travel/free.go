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
	patch  queue.FIFO[int32]
	// adrift loses a cell once it has its step, and unseen once its patch is found.
	adrift, unseen cellSet
}

// cellSet has a bit for each cell's index.
type cellSet []uint64

func (s cellSet) has(cell int) bool {
	return uint(cell>>6) < uint(len(s)) && s[cell>>6]>>(cell&63)&1 != 0
}
func (s cellSet) add(cell int)    { s[cell>>6] |= 1 << (cell & 63) }
func (s cellSet) remove(cell int) { s[cell>>6] &^= 1 << (cell & 63) }

type freeStep struct {
	length    float64 // of the way so far
	cell      int32
	direction uint8
}

// run takes one patch of adrift cells at a time, which keeps the queues short.
func (s *straightener) run(q *fieldQuery, w *weigher) error {
	if err := s.findAdrift(q, w); err != nil {
		return err
	}
	s.unseen = append(s.unseen[:0], s.adrift...)
	s.patch.Reset()
	for i := range s.queues {
		s.queues[i].Reset()
	}
	for i := range s.unseen {
		for s.unseen[i] != 0 {
			if err := s.enterPatch(q, &w.field, 64*i+bits.TrailingZeros64(s.unseen[i])); err != nil {
				return err
			}
			if err := s.search(q, &w.field); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *straightener) findAdrift(q *fieldQuery, w *weigher) error {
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
					s.adrift.add(cell)
				}
			}
		}
		if err := q.work.Add(windowSide * windowSide); err != nil {
			return err
		}
	}
	return nil
}

// enterPatch finds the adrift cells that tight steps join to first, either way,
// and queues the steps into them from cells that are not adrift.
func (s *straightener) enterPatch(q *fieldQuery, f *Field[float64], first int) error {
	s.unseen.remove(first)
	s.patch.Push(int32(first))
	for s.patch.Len() > 0 {
		cell := int(s.patch.Pop())
		for d, offset := range f.offsets[:q.moves.Count] {
			from, leadsIn := cell-offset, f.arrivals[cell]>>d&1 != 0
			if s.unseen.has(from) && (leadsIn || f.arrivals[from]>>(d^1)&1 != 0) {
				s.unseen.remove(from)
				s.patch.Push(int32(from))
			} else if leadsIn && !s.adrift.has(from) && f.sameSource(from, cell) {
				s.push(q, 0, cell, d)
			}
		}
		if err := q.work.Add(1); err != nil {
			return err
		}
	}
	return nil
}

func (s *straightener) push(q *fieldQuery, length float64, cell, d int) {
	s.queues[min(d/2, 2)].Push(freeStep{length + q.moves.Length[d], int32(cell), uint8(d)})
}

func (s *straightener) search(q *fieldQuery, f *Field[float64]) error {
	for step, ok := s.pop(); ok; step, ok = s.pop() {
		cell := int(step.cell)
		if !s.adrift.has(cell) {
			continue
		}
		s.adrift.remove(cell)
		f.arrivals[cell] = 1 << step.direction
		for d, offset := range f.offsets[:q.moves.Count] {
			// No step crosses the map's side, so a mark proves that next is a neighbour.
			next := cell + offset
			if s.adrift.has(next) && f.arrivals[next]>>d&1 != 0 && f.sameSource(cell, next) {
				s.push(q, step.length, next, d)
			}
		}
		if err := q.work.Add(1); err != nil {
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
