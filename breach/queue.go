package breach

import (
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/mem"
)

type entry struct {
	key  uint64 // the bits of a float64 from 0 up, which sort as it does
	node int32
}

// radixHeap pops nodes in the order of their keys, provided that
// none is pushed below the last key popped. An entry is filed under the highest
// digit in which it differs from that key, and moves down as the key nears it.
// That is exact for any range of costs, and takes a few moves for each entry.
type radixHeap struct {
	last    uint64
	ready   []int32 // the nodes whose key is last
	levels  uint32  // which of filled are not 0
	filled  [digits]uint64
	buckets [digits][1 << digitBits][]entry
}

const (
	digitBits = 6
	digits    = (64 + digitBits - 1) / digitBits
)

func (q *radixHeap) push(key float64, node int32) { q.file(entry{math.Float64bits(key), node}) }

func (q *radixHeap) file(e entry) {
	if e.key == q.last {
		q.ready = append(q.ready, e.node)
		return
	}
	level := uint(bits.Len64(e.key^q.last)-1) / digitBits
	digit := e.key >> (level * digitBits & 63) % (1 << digitBits)
	q.buckets[level][digit] = append(q.buckets[level][digit], e)
	q.filled[level] |= 1 << digit
	q.levels |= 1 << level
}

// more reports whether pop may be called.
func (q *radixHeap) more() bool { return len(q.ready) > 0 || q.advance() }

func (q *radixHeap) pop() (key float64, node int32) {
	node, q.ready = q.ready[len(q.ready)-1], q.ready[:len(q.ready)-1]
	return math.Float64frombits(q.last), node
}

func (q *radixHeap) advance() bool {
	if q.levels == 0 {
		return false
	}
	bucket := q.takeLowest()
	least := bucket[0].key
	for _, e := range bucket[1:] {
		least = min(least, e.key)
	}
	q.last = least
	for _, e := range bucket {
		q.file(e)
	}
	return true
}

func (q *radixHeap) takeLowest() []entry {
	level := bits.TrailingZeros32(q.levels)
	digit := bits.TrailingZeros64(q.filled[level])
	bucket := q.buckets[level][digit]
	q.buckets[level][digit] = bucket[:0]
	if q.filled[level] &= q.filled[level] - 1; q.filled[level] == 0 {
		q.levels &= q.levels - 1
	}
	return bucket
}

func (q *radixHeap) reset() {
	for q.levels != 0 {
		q.takeLowest()
	}
	q.last, q.ready = 0, q.ready[:0]
}

// infinities returns n copies of +Inf, in the memory of s if they fit.
func infinities(s []float64, n int) []float64 {
	s = mem.Resize(s, n)
	for i := range s {
		s[i] = math.Inf(1)
	}
	return s
}
