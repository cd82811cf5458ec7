package queue

import (
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/internal/budget"
)

const (
	// Batch is the most items that [Buckets.Next] returns at once.
	Batch = 64
	// MaxBuckets is the size of the largest ring.
	MaxBuckets = 4096
)

// Buckets is a queue for Dijkstra's search that sorts only as finely as it must.
//
// Keys fall into a ring of buckets of equal width, and a bucket's items come
// back in no particular order. A key that falls into the bucket being emptied,
// or beyond the ring, goes to a heap, which is emptied in strict order after
// each bucket.
//
// So a search must expand an item again if its key falls after it came back.
// That never happens if no step is shorter than the width, and at most once for
// an item otherwise. The width thus decides the speed but never the answer, and
// the worst case is that of a heap.
type Buckets struct {
	// Memory pays for growth. An entry that it refuses is dropped.
	Memory *budget.Account

	// A key belongs to bucket number (key-origin)*perKey, rounded down.
	origin, perKey float64
	current        int64

	// A bucket is a chain of chunks of Batch items, all full but the newest.
	ends     []int32 // for each bucket, where its next item goes; 0 if it is empty
	items    []int32 // chunk c is items[c*Batch:][:Batch]; chunk 0 is never used
	older    []int32 // for each chunk, the next in its chain
	free     int32   // the chain of unused chunks
	occupied [MaxBuckets / 64]uint64
	filled   int // the number of buckets that are not empty

	heap Heap
	ties []int32 // items of one key, taken from the heap
	told int     // how many of ties have been returned
}

// Reset empties the queue. width should be about the shortest common step, and
// span the longest. Both must be above 0.
func (q *Buckets) Reset(width, span float64) {
	size := 64
	for size < MaxBuckets && float64(size-2)*width < span {
		size *= 2
	}
	q.ends = slices.Grow(q.ends[:0], size)[:size]
	clear(q.ends)
	clear(q.occupied[:])
	q.items = slices.Grow(q.items[:0], 8*Batch)[:Batch]
	q.older = append(q.older[:0], 0)
	q.origin, q.perKey = 0, 1/max(width, 1e-300)
	q.current, q.free, q.filled = 0, 0, 0
	q.heap.Memory = q.Memory
	q.heap.Reset()
	q.ties, q.told = q.ties[:0], 0
}

// Push adds entries, whose keys must not be below that of the item whose
// expansion found them.
func (q *Buckets) Push(entries []Entry) {
	ends := q.ends
	first, beyond := float64(q.current+1), float64(q.current+int64(len(ends)))
	for _, e := range entries {
		number := (e.Key - q.origin) * q.perKey
		if number < first || number >= beyond {
			q.heap.Push(e.Key, e.Item)
			continue
		}
		b := int(int64(number)) & (len(ends) - 1)
		end := ends[b]
		if end&(Batch-1) == 0 {
			if end = q.extend(b); end == 0 {
				continue
			}
		}
		q.items[end] = e.Item
		ends[b] = end + 1
	}
}

// extend gives bucket b a new chunk, and returns where that starts, or 0 if
// there is no room.
func (q *Buckets) extend(b int) int32 {
	chunk := q.free
	if chunk != 0 {
		q.free = q.older[chunk]
	} else {
		if !budget.Grow(q.Memory, &q.items, Batch) || !budget.Grow(q.Memory, &q.older, 1) {
			return 0
		}
		chunk = int32(len(q.older))
		q.older = append(q.older, 0)
		q.items = q.items[:len(q.items)+Batch]
	}
	if end := q.ends[b]; end != 0 {
		q.older[chunk] = end/Batch - 1
	} else {
		q.older[chunk] = 0
		q.occupied[b>>6] |= 1 << (b & 63)
		q.filled++
	}
	return chunk * Batch
}

// Next removes and returns up to Batch items, or none if the queue is empty.
// The slice is the caller's until the next call of any method.
func (q *Buckets) Next() []int32 {
	for {
		if b := int(q.current) & (len(q.ends) - 1); q.ends[b] != 0 {
			return q.takeChunk(b)
		}
		if q.told < len(q.ties) {
			batch := q.ties[q.told:min(q.told+Batch, len(q.ties))]
			q.told += len(batch)
			return batch
		}
		if q.filled == 0 {
			if q.heap.Len() == 0 {
				return nil
			}
			// Counting afresh keeps bucket numbers small, however large the keys.
			q.origin, q.current = q.heap.Least(), 0
			q.takeTies()
			continue
		}
		next := q.nextFilled()
		if q.heap.Len() > 0 {
			if number := (q.heap.Least() - q.origin) * q.perKey; number < float64(next) {
				q.current = int64(number)
				q.takeTies()
				continue
			}
		}
		q.current = next
	}
}

func (q *Buckets) takeChunk(b int) []int32 {
	end := q.ends[b]
	chunk := (end - 1) / Batch
	if older := q.older[chunk]; older != 0 {
		q.ends[b] = (older + 1) * Batch
	} else {
		q.ends[b] = 0
		q.occupied[b>>6] &^= 1 << (b & 63)
		q.filled--
	}
	q.older[chunk], q.free = q.free, chunk
	return q.items[chunk*Batch : end]
}

// takeTies takes every item of the least key at once. A search then crosses
// free ground breadth first, which keeps its front short.
func (q *Buckets) takeTies() {
	q.ties, q.told = q.ties[:0], 0
	for least := q.heap.Least(); q.heap.Len() > 0 && q.heap.Least() == least; {
		if _, item := q.heap.Pop(); budget.Grow(q.Memory, &q.ties, 1) {
			q.ties = append(q.ties, item)
		}
	}
}

// nextFilled returns the number of the first bucket that is not empty. There
// must be one.
func (q *Buckets) nextFilled() int64 {
	for number := q.current; ; {
		b := int(number) & (len(q.ends) - 1)
		if word := q.occupied[b>>6] >> (b & 63); word != 0 {
			return number + int64(bits.TrailingZeros64(word))
		}
		number += int64(64 - b&63)
	}
}
