package queue

import "github.com/gridflood/gridflood/internal/budget"

// FIFO gives items back in the order in which they came. Its memory follows
// the number that wait, not the number that have passed.
type FIFO[T any] struct {
	items  []T
	head   int
	memory *budget.Account
}

// Reset empties the queue. From then on memory pays for its growth, and an item
// that it refuses is dropped.
func (q *FIFO[T]) Reset(memory *budget.Account) { *q = FIFO[T]{items: q.items[:0], memory: memory} }

// Len returns the number of items.
func (q *FIFO[T]) Len() int { return len(q.items) - q.head }

// Push adds an item.
func (q *FIFO[T]) Push(item T) {
	if len(q.items) < cap(q.items) || budget.Grow(q.memory, &q.items, 1) {
		q.items = append(q.items, item)
	}
}

// First returns the oldest item. The queue must not be empty.
func (q *FIFO[T]) First() T { return q.items[q.head] }

// Pop removes the oldest item. The queue must not be empty.
func (q *FIFO[T]) Pop() T {
	item := q.items[q.head]
	q.head++
	if q.head == len(q.items) || q.head >= 256 && 2*q.head >= len(q.items) {
		q.items, q.head = q.items[:copy(q.items, q.items[q.head:])], 0
	}
	return item
}
