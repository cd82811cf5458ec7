package escape

import (
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/queue"
)

// A dijkstraQueue runs one pass of Dijkstra's algorithm over the map, on buckets:
// about O(cells), and O(cells log cells) at worst. A cell may
// come up again if its key falls later, which the pass need not care about.
type dijkstraQueue struct {
	stage   *stage
	buckets queue.Buckets
	found   []queue.Entry
	waiting []bool
	width   float64 // of a bucket
}

func newDijkstraQueue(s *stage) *dijkstraQueue {
	r := s.race
	r.listSteps()
	w := &dijkstraQueue{stage: s, waiting: mem.Make[bool](r.cells())}
	short, long := r.usualSteps()
	w.width = short
	w.buckets.Reset(short, max(long, 4*short*r.options.Pace))
	return w
}

// push lines a cell up. Its key must not be below 0, nor below that of the cell
// being expanded.
func (w *dijkstraQueue) push(cell int32, key float64) {
	w.waiting[cell] = true
	w.found = append(w.found, queue.Entry{Key: max(key, 0), Item: cell}) // The queue takes no -0.
}

// run expands cells in the order of their keys until none is left.
func (w *dijkstraQueue) run(expand func(cell int32)) error {
	for {
		w.buckets.Push(w.found)
		w.found = w.found[:0]
		batch := w.buckets.Next()
		if len(batch) == 0 {
			return nil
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

// filled returns n copies of a value.
func filled(n int, value float64) []float64 {
	cells := mem.Make[float64](n)
	for i := range cells {
		cells[i] = value
	}
	return cells
}
