// Package bestfirst holds the nodes and the queue of an A* search over numbered cells: what
// has been reached, at what cost, from where, and what comes next. Starting
// afresh takes constant time, whatever the size of the map.
package bestfirst

import (
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/queue"
)

// None stands for no node.
const None = -1

// Node is the best way to a cell that is known so far.
type Node struct {
	Cost float64
	// Second decides between ways of equal cost: the lesser is kept.
	Second float64
	Cell   int32
	// Parent is the number of the node before this one, or None.
	Parent int32
	// Direction is the caller's note of the last move.
	Direction uint8
	done      bool
}

// Search holds one search at a time, and allocates nothing once it has held one
// as large. Call Reset first.
type Search struct {
	// Nodes holds the cells reached, by node number.
	Nodes []Node
	// numbers[cell] counts only if that node names the cell in turn, so what an
	// earlier search left there needs no clearing.
	numbers []int32
	queue   queue.Heap
}

// Reset starts a search over the cells from 0 to cells-1. It grows at the expense
// of memory, and drops the ways for which that refuses room.
func (s *Search) Reset(cells int, memory *budget.Account) error {
	s.numbers, s.Nodes, s.queue.Memory = budget.Resize(memory, s.numbers, cells), s.Nodes[:0], memory
	s.queue.Reset()
	return memory.Err()
}

// Find returns the number of the node that was last added for a cell, or None.
func (s *Search) Find(cell int32) int32 {
	if number := s.numbers[cell]; int(number) < len(s.Nodes) && s.Nodes[number].Cell == cell {
		return number
	}
	return None
}

// Add makes n its cell's node, and returns its number. An earlier node of that
// cell stays as it is. It is for a caller that compares ways by a rule of its own.
// It returns None if there is no room.
func (s *Search) Add(n Node) int32 {
	if len(s.Nodes) == cap(s.Nodes) && !s.grow() {
		return None
	}
	number := int32(len(s.Nodes))
	s.numbers[n.Cell], s.Nodes = number, append(s.Nodes, n)
	return number
}

// Improve records a way to a cell, unless that cell has been taken or has a way
// as good. It returns the number of the node, to be queued, or None.
func (s *Search) Improve(cell, parent int32, cost, second float64, direction uint8) int32 {
	number := s.Find(cell)
	if number == None {
		return s.Add(Node{Cost: cost, Second: second, Cell: cell, Parent: parent, Direction: direction})
	}
	n := &s.Nodes[number]
	if n.done || cost > n.Cost || cost == n.Cost && second >= n.Second {
		return None
	}
	n.Cost, n.Second, n.Parent, n.Direction = cost, second, parent, direction
	return number
}

// grow moves the nodes to room for one a cell, or for a quarter of that, a
// sixteenth, and so on. All the rooms together then hold 4/3 of a node a cell.
func (s *Search) grow() bool {
	const leastRoom = 64
	room := len(s.numbers)
	for room/4 > max(len(s.Nodes), leastRoom) {
		room /= 4
	}
	return budget.Grow(s.queue.Memory, &s.Nodes, max(room-len(s.Nodes), 1))
}

// Queue lines a node up by its estimate, from 0 up, and among equals by its tie.
func (s *Search) Queue(node int32, estimate, tie float64) { s.queue.PushTied(estimate, tie, node) }

// Take returns the first node in line, whose way is now final, or None.
func (s *Search) Take() int32 {
	for s.queue.Len() > 0 {
		_, number := s.queue.Pop()
		if n := &s.Nodes[number]; !n.done {
			n.done = true
			return number
		}
	}
	return None
}
