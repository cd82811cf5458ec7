package travel

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/queue"
)

// tracer chooses among routes of equal cost, once the distances are known.
//
// A step is tight if it costs just the difference of its ends' distances, and
// the best routes are those of tight steps alone. Each group of sources in turn
// claims the cells that such steps reach, so the lowest number wins a tie. It
// takes the shortest way to each, so no route wanders on free ground.
type tracer struct {
	// One queue for each length of step stays sorted with no heap.
	queues [3]queue.FIFO[traceStep]
}

type traceStep struct {
	length  float64 // of the route so far
	cell    int32
	arrival arrival
}

func stepCost[T grid.Number](q *fieldQuery, g *ground[T], x, y, d int) float64 {
	dx, dy := moves.Delta(d)
	return q.moves.Cost(d, g.at(x, y), g.at(x+dx, y+dy), q.enter)
}

func trace[T grid.Number](t *tracer, q *fieldQuery, g *ground[T], f *Field[float64], _ bool) error {
	for i := range t.queues {
		t.queues[i].Reset()
	}
	for i, s := range q.sources {
		t.queues[0].Push(traceStep{0, s.cell, arrivalSource})
		if i+1 == len(q.sources) || q.nearest && q.sources[i+1].number != s.number {
			if err := claim(t, q, g, f, s.number); err != nil {
				return err
			}
		}
	}
	return nil
}

func claim[T grid.Number](t *tracer, q *fieldQuery, g *ground[T], f *Field[float64], number int32) error {
	b, distance := &q.board, f.distance.Cells
	for step, ok := t.pop(); ok; step, ok = t.pop() {
		if f.arrivals[step.cell]&arrivalTraced != 0 {
			continue
		}
		if err := q.spend(1); err != nil {
			return err
		}
		f.arrivals[step.cell] = step.arrival | arrivalTraced
		if q.nearest {
			f.nearest.Cells[step.cell] = number
		}
		x, y := b.position(int(step.cell))
		for exits := b.exits(x, y) & (1<<q.moves.Count - 1); exits != 0; exits &= exits - 1 {
			d := bits.TrailingZeros8(exits)
			next := int(step.cell) + b.offsets[d]
			if distance[step.cell]+stepCost(q, g, x, y, d) == distance[next] && f.arrivals[next]&arrivalTraced == 0 {
				t.queues[min(d/2, 2)].Push(traceStep{step.length + q.moves.Length[d], int32(next), arrival(d)})
			}
		}
	}
	return nil
}

// pop removes the step that ends the shortest route.
func (t *tracer) pop() (traceStep, bool) {
	var best *queue.FIFO[traceStep]
	for i := range t.queues {
		if q := &t.queues[i]; q.Len() > 0 && (best == nil || q.First().length < best.First().length) {
			best = q
		}
	}
	if best == nil {
		return traceStep{}, false
	}
	return best.Pop(), true
}
