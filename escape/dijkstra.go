package escape

import (
	"cmp"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/queue"
)

// A dijkstraQueue runs passes of Dijkstra's algorithm over the map, on buckets:
// about O(cells) each, and O(cells log cells) at worst. A cell may come up again
// if its key falls later, which the pass need not care about.
type dijkstraQueue struct {
	stage   *stage
	memory  *budget.Account
	buckets queue.Buckets
	found   []queue.Entry
	waiting []bool
	width   float64 // of a bucket
}

// begin starts a pass. Any earlier one must have run to its end.
func (w *dijkstraQueue) begin(s *stage) error {
	r := s.race
	w.stage, w.waiting, w.buckets.Memory = s, budget.Resize(w.memory, w.waiting, r.cells()), w.memory
	short, long := r.usualSteps()
	w.width = short
	w.buckets.Reset(short, max(long, 4*short*r.options.Pace))
	return cmp.Or(w.memory.Err(), r.listSteps(r.memory))
}

// push lines a cell up. Its key must not be below 0, nor below that of the cell
// being expanded.
func (w *dijkstraQueue) push(cell int32, key float64) {
	w.waiting[cell] = true
	w.found = append(w.found, queue.Entry{Key: max(key, 0), Item: cell}) // The queue takes no -0.
}

// seed is push for the cells with which a pass starts, which can be very many.
func (w *dijkstraQueue) seed(cell int32, key float64) {
	if w.push(cell, key); len(w.found) >= 8*queue.Batch {
		w.flush()
	}
}

func (w *dijkstraQueue) flush() {
	if w.memory.Err() == nil {
		w.buckets.Push(w.found)
	}
	w.found = w.found[:0]
}

// run expands cells in the order of their keys until none is left.
func (w *dijkstraQueue) run(expand func(cell int32)) error {
	for {
		w.flush()
		batch := w.buckets.Next()
		if err := w.memory.Err(); err != nil || len(batch) == 0 {
			return err
		}
		expanded := 0
		for _, cell := range batch {
			if w.waiting[cell] {
				w.waiting[cell] = false
				expand(cell)
				expanded++
			}
		}
		if err := w.stage.Add(expanded); err != nil {
			return err
		}
	}
}
