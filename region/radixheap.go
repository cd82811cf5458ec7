package region

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
)

// radixHeap is a priority queue in which no key is less than the last that was
// taken. An entry lies in the bucket of the highest bit in which it differs from
// that key, and only ever moves to a lower bucket, so at most 64 times.
type radixHeap struct {
	last uint64
	// buckets[0] has the entries that equal last. Bit i of filled is set if
	// buckets[i+1] has any.
	buckets [65]*radixChunk
	filled  uint64
	spare   *radixChunk
	memory  *budget.Account
}

// A bucket is a list of chunks, so that all buckets share their memory.
type radixChunk struct {
	next  *radixChunk
	count int
	keys  [chunkEntries]uint64
	cells [chunkEntries]int32
}

const (
	chunkEntries = 254
	chunkBytes   = 3200 // as the allocator rounds it
)

// push drops the entry if memory is refused.
func (h *radixHeap) push(key uint64, cell int32) {
	i := bits.Len64(key ^ h.last)
	chunk := h.buckets[i]
	if chunk == nil || chunk.count == chunkEntries {
		if chunk = h.spare; chunk != nil {
			h.spare = chunk.next
		} else if h.memory.Take(chunkBytes) {
			chunk = new(radixChunk)
		} else {
			return
		}
		chunk.next, chunk.count, h.buckets[i] = h.buckets[i], 0, chunk
		h.filled |= 1 << uint(i-1)
	}
	chunk.keys[chunk.count], chunk.cells[chunk.count] = key, cell
	chunk.count++
}

func (h *radixHeap) pop() (cell int32, found bool) {
	if h.buckets[0] == nil && h.filled != 0 {
		h.spread(bits.TrailingZeros64(h.filled) + 1)
	}
	chunk := h.buckets[0]
	if chunk == nil {
		return 0, false
	}
	if chunk.count--; chunk.count == 0 {
		h.buckets[0], chunk.next, h.spare = chunk.next, h.spare, chunk
	}
	return chunk.cells[chunk.count], true
}

// spread makes the least key of bucket i the last, and files its entries afresh.
func (h *radixHeap) spread(i int) {
	chunk, least := h.buckets[i], ^uint64(0)
	for c := chunk; c != nil; c = c.next {
		for _, key := range c.keys[:c.count] {
			least = min(least, key)
		}
	}
	h.buckets[i], h.filled, h.last = nil, h.filled&(h.filled-1), least
	for chunk != nil {
		for j, key := range chunk.keys[:chunk.count] {
			h.push(key, chunk.cells[j])
		}
		chunk, chunk.next, h.spare = chunk.next, h.spare, chunk
	}
}
