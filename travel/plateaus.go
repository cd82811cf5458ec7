package travel

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/queue"
)

// plateauRouter keeps a field's routes from wandering on free ground.
//
// A cell lies on a plateau if all its tight steps are free, so that none leads back
// to a lesser distance and following them could go in circles. Dijkstra's algorithm
// by length, from the cells around a plateau, leaves each of its cells one step: the
// last of the shortest way to it. It takes time linear in the plateaus' cells.
type plateauRouter struct {
	queue lengthQueue
	patch queue.FIFO[int32]
	// unrouted loses a plateau's cell once it has its step, and unseen once its
	// plateau is found.
	unrouted, unseen cellSet
}

// run takes one plateau at a time, which keeps the queues short.
func (s *plateauRouter) run(q *fieldQuery, d *blockDijkstra) error {
	if err := s.findPlateaus(q, d); err != nil {
		return err
	}
	if s.unseen = budget.Resize(&q.memory, s.unseen, len(s.unrouted)); q.memory.Err() != nil {
		return q.memory.Err()
	}
	copy(s.unseen, s.unrouted)
	s.patch.Reset(&q.memory)
	s.queue.reset(q)
	for i := range s.unseen {
		for s.unseen[i] != 0 {
			if err := s.enterPlateau(q, &d.field, 64*i+bits.TrailingZeros64(s.unseen[i])); err != nil {
				return err
			}
			if err := s.search(q, &d.field); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *plateauRouter) findPlateaus(q *fieldQuery, d *blockDijkstra) error {
	f := &d.field
	s.unrouted = s.unrouted[:0]
	for i := range d.blocks {
		if !d.blocks[i].free {
			continue
		}
		if len(s.unrouted) == 0 {
			if s.unrouted = newCellSet(q, s.unrouted); len(s.unrouted) == 0 {
				return q.memory.Err()
			}
		}
		area := d.area(i)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if cell := y*q.width + x; f.paidArrival(cell) < 0 && f.firstArrival(cell) != noDirection {
					s.unrouted.add(cell)
				}
			}
		}
		if err := q.check(windowSide * windowSide); err != nil {
			return err
		}
	}
	return nil
}

// enterPlateau finds the plateau that tight steps join to first, either way, and
// queues the steps into it.
func (s *plateauRouter) enterPlateau(q *fieldQuery, f *Field[float64], first int) error {
	s.unseen.remove(first)
	s.patch.Push(int32(first))
	for s.patch.Len() > 0 {
		cell := int(s.patch.Pop())
		for d := range f.steps(cell) {
			from, leadsIn := f.next(cell, d), f.arrives(cell, d^1)
			if s.unseen.has(from) && (leadsIn || f.arrives(from, d)) {
				s.unseen.remove(from)
				s.patch.Push(int32(from))
			} else if leadsIn && !s.unrouted.has(from) && f.sameSource(from, cell) {
				s.queue.push(0, cell, d^1)
			}
		}
		if err := q.check(1); err != nil {
			return err
		}
	}
	return nil
}

func (s *plateauRouter) search(q *fieldQuery, f *Field[float64]) error {
	for step, ok := s.queue.pop(); ok; step, ok = s.queue.pop() {
		cell := int(step.cell)
		if !s.unrouted.has(cell) {
			continue
		}
		s.unrouted.remove(cell)
		f.keepArrival(cell, int(step.direction))
		for d := range f.steps(cell) {
			// No step leaves the field, so a mark proves that next is a neighbour.
			next := f.next(cell, d)
			if s.unrouted.has(next) && f.arrives(next, d) && f.sameSource(cell, next) {
				s.queue.push(step.length, next, d)
			}
		}
		if err := q.check(1); err != nil {
			return err
		}
	}
	return nil
}
