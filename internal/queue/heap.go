// Package queue holds the queues of the shortest-path searches. Their zero
// values are empty, and they keep their memory when they are reset.
package queue

import "math"

// Entry is an item and its key, which must be neither negative (nor -0) nor NaN.
type Entry struct {
	Key  float64
	Item int32
}

// Heap gives entries back in the order of their keys. Equal keys come in an
// order that depends only on the calls made.
type Heap struct {
	nodes []node
}

// node keeps the key as bits, which sort alike and compare without a branch.
type node struct {
	key  uint64
	item int32
}

// Reset empties the heap.
func (h *Heap) Reset() { h.nodes = h.nodes[:0] }

// Len returns the number of entries.
func (h *Heap) Len() int { return len(h.nodes) }

// Least returns the least key. The heap must not be empty.
func (h *Heap) Least() float64 { return math.Float64frombits(h.nodes[0].key) }

// Push adds an entry.
func (h *Heap) Push(key float64, item int32) {
	n := node{math.Float64bits(key), item}
	h.nodes = append(h.nodes, n)
	rise(h.nodes, len(h.nodes)-1, n)
}

// Pop removes an entry of the least key. The heap must not be empty.
func (h *Heap) Pop() (key float64, item int32) {
	nodes, last := h.nodes, len(h.nodes)-1
	top := nodes[0]
	// The hole sinks to a leaf with no test against the last node, which
	// nearly always belongs down there.
	hole := 0
	for child := 1; child < last; child = 2*hole + 1 {
		child += Bit(nodes[child+1].key < nodes[child].key)
		nodes[hole] = nodes[child]
		hole = child
	}
	rise(nodes, hole, nodes[last])
	h.nodes = nodes[:last]
	return math.Float64frombits(top.key), top.item
}

func rise(nodes []node, hole int, n node) {
	for hole > 0 {
		parent := (hole - 1) / 2
		if nodes[parent].key <= n.key {
			break
		}
		nodes[hole] = nodes[parent]
		hole = parent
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
