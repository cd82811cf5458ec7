package travel

import (
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/queue"
)

// lengthQueue is the queue of Dijkstra's algorithm by length. Steps have at most
// three lengths, and links none. A plain queue for each stays sorted, so it takes O(1) a step.
type lengthQueue struct {
	queues  [4]queue.FIFO[queuedStep]
	lengths [8]float64
}

type queuedStep struct {
	length    float64 // of the way so far
	cell      int32
	direction int32
}

// noDirection is that of a way with no step.
const noDirection = 8

func (l *lengthQueue) reset(q *fieldQuery) {
	l.lengths = q.moves.Length
	for i := range l.queues {
		l.queues[i].Reset(&q.memory)
	}
}

// start queues a way of no length, before any other.
func (l *lengthQueue) start(cell int) { l.queues[0].Push(queuedStep{0, int32(cell), noDirection}) }

// push queues a way of some length and one more step, in direction d.
func (l *lengthQueue) push(length float64, cell, d int) {
	kind := len(l.queues) - 1
	if d < moves.FirstLink {
		kind, length = moves.Kind(d), length+l.lengths[d]
	}
	l.queues[kind].Push(queuedStep{length, int32(cell), int32(d)})
}

// pop removes the step that ends the shortest way.
func (l *lengthQueue) pop() (queuedStep, bool) {
	var best *queue.FIFO[queuedStep]
	for i := range l.queues {
		if q := &l.queues[i]; q.Len() > 0 && (best == nil || q.First().length < best.First().length) {
			best = q
		}
	}
	if best == nil {
		return queuedStep{}, false
	}
	return best.Pop(), true
}

// cellSet has a bit for each cell's index.
type cellSet []uint64

// newCellSet returns an empty set for a field, in the memory of s if that is large
// enough. Its length is 0 if memory was refused.
func newCellSet(q *fieldQuery, s cellSet) cellSet {
	return budget.Zeroed(&q.memory, s, q.cells()/64+1)
}

func (s cellSet) has(cell int) bool {
	return uint(cell>>6) < uint(len(s)) && s[cell>>6]>>(cell&63)&1 != 0
}
func (s cellSet) add(cell int)    { s[cell>>6] |= 1 << (cell & 63) }
func (s cellSet) remove(cell int) { s[cell>>6] &^= 1 << (cell & 63) }
