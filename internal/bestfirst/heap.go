package bestfirst

import (
	"math"
	"math/bits"
)

// entry orders as one 128-bit number: the estimate, then the tie.
type entry struct {
	estimate, tie uint64
	node          int32
}

// ordered returns an integer that sorts as x does.
func ordered(x float64) uint64 {
	b := math.Float64bits(x)
	return b ^ (uint64(int64(b)>>63) | 1<<63)
}

// before returns 1 if e comes before other and 0 if not. It has no branch,
// since the CPU could not predict one.
func (e *entry) before(other *entry) int {
	_, borrow := bits.Sub64(e.tie, other.tie, 0)
	_, borrow = bits.Sub64(e.estimate, other.estimate, borrow)
	return int(borrow)
}

// heap is a binary heap with its least entry first.
type heap []entry

func (h *heap) push(e entry) {
	*h = append(*h, e)
	h.rise(len(*h)-1, e)
}

// rise puts e at the vacant place i, or above it.
func (h heap) rise(i int, e entry) {
	for i > 0 {
		parent := (i - 1) >> 1
		if e.before(&h[parent]) == 0 {
			break
		}
		h[i], i = h[parent], parent
	}
	h[i] = e
}

// pop moves the vacancy down to a leaf before it places the last entry, which
// nearly always belongs there: that is one comparison a level, not two.
func (h *heap) pop() entry {
	all := *h
	last := len(all) - 1
	least, i := all[0], 0
	for child := 1; child < last; child = 2*i + 1 {
		child += all[child+1].before(&all[child])
		all[i], i = all[child], child
	}
	all.rise(i, all[last])
	*h = all[:last]
	return least
}
