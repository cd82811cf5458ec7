package queue

// FIFO gives items back in the order in which they came. Its memory follows
// the number that wait, not the number that have passed.
type FIFO[T any] struct {
	items []T
	head  int
}

// Reset empties the queue.
func (q *FIFO[T]) Reset() { q.items, q.head = q.items[:0], 0 }

// Len returns the number of items.
func (q *FIFO[T]) Len() int { return len(q.items) - q.head }

// Push adds an item.
func (q *FIFO[T]) Push(item T) { q.items = append(q.items, item) }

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
