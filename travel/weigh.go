package travel

import (
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/queue"
)

// weigher is the memory of Dijkstra's search for a field of lengths or costs.
type weigher struct {
	field   Field[float64]
	buckets queue.Buckets
	found   []queue.Entry
	tracer  tracer
	sawFree bool
}

func weigh[T grid.Number](w *weigher, q *fieldQuery, g ground[T]) (*Field[float64], error) {
	f, b := &w.field, &q.board
	f.reset(q)
	f.arrivals = mem.Resize(f.arrivals, b.width*b.height)
	fillCells(f.distance.Cells, math.Inf(1))
	short, long := usualSteps(q, &g)
	w.buckets.Reset(short, long)
	w.sawFree = false
	for _, s := range q.sources {
		f.distance.Cells[s.cell], f.arrivals[s.cell] = 0, arrivalSource
	}
	for _, s := range q.sources {
		expand(w, q, &g, []int32{s.cell})
	}
	for batch := w.buckets.Next(); len(batch) > 0; batch = w.buckets.Next() {
		if err := q.spend(len(batch)); err != nil {
			return nil, err
		}
		expand(w, q, &g, batch)
	}
	if q.nearest || w.sawFree {
		if err := trace(&w.tracer, q, &g, f, w.sawFree); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func expand[T grid.Number](w *weigher, q *fieldQuery, g *ground[T], batch []int32) {
	b, distance, arrivals := &q.board, w.field.distance.Cells, w.field.arrivals
	w.found = w.found[:0]
	for _, cell := range batch {
		if arrivals[cell]&arrivalExpanded != 0 {
			continue
		}
		arrivals[cell] |= arrivalExpanded
		x, y := b.position(int(cell))
		for exits := b.exits(x, y) & (1<<q.moves.Count - 1); exits != 0; exits &= exits - 1 {
			d := bits.TrailingZeros8(exits)
			next := int(cell) + b.offsets[d]
			if sum := distance[cell] + stepCost(q, g, x, y, d); sum < distance[next] && sum <= q.limit {
				distance[next], arrivals[next] = sum, arrival(d)
				w.sawFree = w.sawFree || sum == distance[cell]
				w.found = append(w.found, queue.Entry{Key: sum, Item: int32(next)})
			}
		}
	}
	w.buckets.Push(w.found)
}
