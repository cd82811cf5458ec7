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

// queue is a radix heap: it pops nodes in the order of their keys, provided that
// none is pushed below the last key popped. An entry is filed under the highest
// digit in which it differs from that key, and moves down as the key nears it.
// That is exact for any range of costs, and takes a few moves for each entry.
type queue struct {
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

func (q *queue) push(key float64, node int32) { q.file(entry{math.Float64bits(key), node}) }

func (q *queue) file(e entry) {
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
func (q *queue) more() bool { return len(q.ready) > 0 || q.advance() }

func (q *queue) pop() (key float64, node int32) {
	node, q.ready = q.ready[len(q.ready)-1], q.ready[:len(q.ready)-1]
	return math.Float64frombits(q.last), node
}

func (q *queue) advance() bool {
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

func (q *queue) takeLowest() []entry {
	level := bits.TrailingZeros32(q.levels)
	digit := bits.TrailingZeros64(q.filled[level])
	bucket := q.buckets[level][digit]
	q.buckets[level][digit] = bucket[:0]
	if q.filled[level] &= q.filled[level] - 1; q.filled[level] == 0 {
		q.levels &= q.levels - 1
	}
	return bucket
}

func (q *queue) reset() {
	for q.levels != 0 {
		q.takeLowest()
	}
	q.last, q.ready = 0, q.ready[:0]
}

// heap is a binary heap, for the search whose keys can fall.
type heap []entry

func (h *heap) push(key float64, node int32) {
	e, i := entry{math.Float64bits(key), node}, len(*h)
	s := append(*h, e)
	for ; i > 0 && s[(i-1)/2].key > e.key; i = (i - 1) / 2 {
		s[i] = s[(i-1)/2]
	}
	s[i], *h = e, s
}

func (h *heap) pop() (key float64, node int32) {
	s, n := *h, len(*h)-1
	top, e, i := s[0], s[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if s[child+1].key < s[child].key {
			child++
		}
		if s[child].key >= e.key {
			break
		}
		s[i] = s[child]
	}
	s[i], *h = e, s[:n]
	return math.Float64frombits(top.key), top.node
}

// infinities returns n copies of +Inf, in the memory of s if they fit.
func infinities(s []float64, n int) []float64 {
	s = mem.Resize(s, n)
	for i := range s {
		s[i] = math.Inf(1)
	}
	return s
}
