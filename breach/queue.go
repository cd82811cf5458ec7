package breach

import (
	"math"
	"math/bits"
)

type entry struct {
	key  uint64 // the bits of a float64 from 0 up, which sort as it does
	node int32
}

// radixHeap gives nodes back in the order of their keys, provided that none is
// pushed below the last key taken. An entry is filed under the highest digit in
// which it differs from that key, and moves down as the key nears it. That is
// exact for any range of costs, and takes a few moves for each entry.
type radixHeap struct {
	// bias is added to keys. For whole numbers it is 2^52, which brings their
	// units into the lowest digit and so saves moves.
	bias    float64
	last    uint64
	filled  [digits]uint64 // which buckets are not empty
	buckets [digits << digitBits][]entry
	batch   []entry
}

const (
	digitBits = 6
	digits    = (64 + digitBits - 1) / digitBits
)

func (q *radixHeap) reset(wholeKeys bool) {
	for level, filled := range q.filled {
		for ; filled != 0; filled &= filled - 1 {
			b := &q.buckets[level<<digitBits+bits.TrailingZeros64(filled)]
			*b = (*b)[:0]
		}
	}
	clear(q.filled[:])
	if q.bias = 0; wholeKeys {
		q.bias = 1 << 52
	}
	q.last = math.Float64bits(q.bias)
}

func (q *radixHeap) push(key float64, node int32) {
	q.file(entry{math.Float64bits(key + q.bias), node})
}

func (q *radixHeap) file(e entry) {
	level := uint32(bits.Len64(e.key^q.last|1)-1) / digitBits
	digit := uint32(e.key>>(level*digitBits&63)) % (1 << digitBits)
	b := &q.buckets[level<<digitBits+digit]
	*b = append(*b, e)
	q.filled[level] |= 1 << digit
}

// next removes the entries of the least key, or returns none if there are none.
// They are the caller's until the next call.
func (q *radixHeap) next() (key float64, batch []entry) {
	for level := 0; level < digits; {
		filled := q.filled[level]
		if filled == 0 {
			level++
			continue
		}
		q.filled[level] = filled & (filled - 1)
		b := &q.buckets[level<<digitBits+bits.TrailingZeros64(filled)]
		batch = *b
		if q.last = batch[0].key; level == 0 || len(batch) == 1 {
			*b, q.batch = q.batch[:0], batch
			return math.Float64frombits(q.last) - q.bias, batch
		}
		for _, e := range batch {
			q.last = min(q.last, e.key)
		}
		for _, e := range batch {
			q.file(e)
		}
		*b, level = batch[:0], 0
	}
	return 0, nil
}

// all yields the entries in order, with those pushed meanwhile.
func (q *radixHeap) all(yield func(key float64, node int32) bool) {
	for key, batch := q.next(); len(batch) > 0; key, batch = q.next() {
		for _, e := range batch {
			if !yield(key, e.node) {
				return
			}
		}
	}
}
