// Package bestfirst keeps the books of an A* search over numbered cells: what
// has been reached, at what cost, from where, and what comes next. Starting
// afresh takes constant time, whatever the size of the map.
package bestfirst

import "github.com/gridflood/gridflood/internal/mem"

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
	queue   heap
}

// Reset starts a search over the cells from 0 to cells-1.
func (s *Search) Reset(cells int) {
	s.numbers = mem.Resize(s.numbers, cells)
	s.Nodes, s.queue = s.Nodes[:0], s.queue[:0]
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
func (s *Search) Add(n Node) int32 {
	if len(s.Nodes) == cap(s.Nodes) {
		s.Nodes = grown(s.Nodes, len(s.numbers))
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
		number = s.Add(Node{Cell: cell})
	} else if old := &s.Nodes[number]; old.done || cost > old.Cost || cost == old.Cost && second >= old.Second {
		return None
	}
	n := &s.Nodes[number]
	n.Cost, n.Second, n.Parent, n.Direction = cost, second, parent, direction
	return number
}

// grown moves a list to room for an entry a cell, or for a quarter of that, a
// sixteenth, and so on. All the rooms together then hold 4/3 of an entry a cell,
// where growing by append would take five. A longer list is left to append.
func grown[T any](list []T, cells int) []T {
	const leastRoom = 64
	if len(list) >= cells {
		return list
	}
	room := cells
	for room/4 > max(len(list), leastRoom) {
		room /= 4
	}
	return append(mem.Make[T](room)[:0], list...)
}

// Queue lines a node up by its estimate, and among equals by its tie.
func (s *Search) Queue(node int32, estimate, tie float64) {
	if len(s.queue) == cap(s.queue) {
		s.queue = grown(s.queue, len(s.numbers))
	}
	s.queue.push(entry{ordered(estimate), ordered(tie), node})
}

// Take returns the first node in line, whose way is now final, or None.
func (s *Search) Take() int32 {
	for len(s.queue) > 0 {
		number := s.queue.pop().node
		if n := &s.Nodes[number]; !n.done {
			n.done = true
			return number
		}
	}
	return None
}
