// Package queue holds the queues of the shortest-path searches. Their zero
// values are empty, and they keep their memory when they are reset.
package queue

import (
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
)

// Entry is an item and its key, which must be neither negative (nor -0) nor NaN.
type Entry struct {
	Key  float64
	Item int32
}

// Heap is a binary heap, which gives entries back in the order of their keys, in
// O(log n) each. Equal ones come in an order that depends only on the calls made.
type Heap struct {
	// Memory pays for growth. An entry that it refuses is dropped.
	Memory *budget.Account
	nodes  []node
}

// node orders as one 128-bit number: the key's bits, then the tie's.
type node struct {
	key, tie uint64
	item     int32
}

// before returns 1 if n comes before other and 0 if not. It has no branch,
// since the CPU could not predict one.
func (n *node) before(other *node) int {
	_, borrow := bits.Sub64(n.tie, other.tie, 0)
	_, borrow = bits.Sub64(n.key, other.key, borrow)
	return int(borrow)
}

// Reset empties the heap.
func (h *Heap) Reset() { h.nodes = h.nodes[:0] }

// Len returns the number of entries.
func (h *Heap) Len() int { return len(h.nodes) }

// Least returns the least key. The heap must not be empty.
func (h *Heap) Least() float64 { return math.Float64frombits(h.nodes[0].key) }

// Push adds an entry.
func (h *Heap) Push(key float64, item int32) { h.PushTied(key, 0, item) }

// PushTied adds an entry that goes before those of the same key and a greater
// tie. A tie may be negative.
func (h *Heap) PushTied(key, tie float64, item int32) {
	last := len(h.nodes)
	if last == cap(h.nodes) && !budget.Grow(h.Memory, &h.nodes, 1) {
		return
	}
	h.nodes = h.nodes[:last+1]
	t := math.Float64bits(tie)
	rise(h.nodes, last, node{math.Float64bits(key), t ^ (uint64(int64(t)>>63) | 1<<63), item})
}

// Pop removes an entry of the least key. The heap must not be empty.
func (h *Heap) Pop() (key float64, item int32) {
	nodes, last := h.nodes, len(h.nodes)-1
	key, item = h.Least(), nodes[0].item
	// The hole sinks to a leaf with no test against the last node, which
	// nearly always belongs down there.
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		child += nodes[child+1].before(&nodes[child])
		nodes[hole], hole = nodes[child], child
	}
	rise(nodes, hole, nodes[last])
	h.nodes = nodes[:last]
	return key, item
}

// rise puts n in the hole, or above it.
func rise(nodes []node, hole int, n node) {
	for hole > 0 {
		parent := (hole - 1) >> 1
		if n.before(&nodes[parent]) == 0 {
			break
		}
		nodes[hole], hole = nodes[parent], parent
	}
	nodes[hole] = n
}

// Bit returns 1 for true and 0 for false. It compiles to no branch, so a loop
// can write an item to a list and keep it only if a test holds.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
