// Package moves defines a step between neighbouring cells: its direction, its
// length, its cost, and when it may cut a corner. Every search shares it.
package moves

import (
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
)

// The directions. The straight ones come first, and d^1 is the opposite of d.
const (
	East = iota
	West
	South
	North
	SouthEast
	NorthWest
	SouthWest
	NorthEast
)

// Delta returns the change in x and y of a step in direction d.
func Delta(d int) (dx, dy int) {
	const xs, ys = "\x02\x00\x01\x01\x02\x00\x00\x02", "\x01\x01\x02\x00\x02\x00\x02\x00"
	return int(xs[d&7]) - 1, int(ys[d&7]) - 1
}

// Set is the steps that a search may take. A step is allowed in both
// directions or in neither.
type Set struct {
	// Count is 4 or 8: the directions in use are those below it.
	Count int
	// Length holds the length of a step in each direction.
	Length [8]float64
	// Sides is how many of the two cells beside a diagonal step must be open.
	Sides int
}

// New returns the steps for the like-named fields of travel.Options, in which
// a length of 0 stands for the default.
func New(conn grid.Conn, corners int, diagonal, cellWidth, cellHeight float64) (Set, error) {
	if err := conn.Validate(); err != nil {
		return Set{}, err
	}
	if corners < 0 || corners > 2 {
		return Set{}, fmt.Errorf("corner rule %d is not travel.CutNever, CutOne or CutAlways", corners)
	}
	w, err := length("the cell width", cellWidth, 1)
	if err != nil {
		return Set{}, err
	}
	h, err := length("the cell height", cellHeight, 1)
	if err != nil {
		return Set{}, err
	}
	d, err := length("the diagonal", diagonal, math.Sqrt2)
	if err != nil {
		return Set{}, err
	}
	if w == h {
		d *= w
	} else {
		// The conversions forbid a fused multiply-add, which only some CPUs have.
		d = d / math.Sqrt2 * math.Sqrt(float64(w*w)+float64(h*h))
	}
	s := Set{Count: 4, Length: [8]float64{w, w, h, h, d, d, d, d}, Sides: 2 - corners}
	if conn == grid.Eight {
		s.Count = 8
	}
	return s, nil
}

// Lengths keep to a range where no sum or product of them can overflow or vanish.
const leastLength, mostLength = 1e-30, 1e30

func isLength(value float64) bool { return value >= leastLength && value <= mostLength }

func length(name string, value, standard float64) (float64, error) {
	if value == 0 {
		return standard, nil
	}
	if !isLength(value) {
		return 0, fmt.Errorf("%s, %v, is not a length from %v to %v", name, value, leastLength, mostLength)
	}
	return value, nil
}

// Cuts reports whether a diagonal step may pass between two cells, given which
// of them are open.
func (s *Set) Cuts(oneOpen, otherOpen bool) bool {
	switch s.Sides {
	case 2:
		return oneOpen && otherOpen
	case 1:
		return oneOpen || otherOpen
	}
	return true
}

// Allowed takes the open neighbours of a cell, as bit d for direction d, and
// returns in the same form those that a step may reach.
func (s *Set) Allowed(open uint8) uint8 {
	if s.Count == 4 {
		return open & 15
	}
	// For each diagonal, the cell beside it in the same row and in the same column.
	inRow := open&3<<4 | open&2<<5 | open&1<<7
	inColumn := open & 12 >> 2 * 0x50
	switch s.Sides {
	case 2:
		return open & (15 | inRow&inColumn)
	case 1:
		return open & (15 | inRow | inColumn)
	}
	return open
}

// Cost returns the cost of a step of some length between cells of those costs,
// by the mean rule or the enter rule. Searches that add these up in the order
// of the route agree to the last bit.
func Cost(length, from, to float64, enter bool) float64 {
	if enter {
		return float64(length * to)
	}
	return float64(length / 2 * (from + to))
}

// Cost is the function [Cost] for a step in direction d.
func (s *Set) Cost(d int, from, to float64, enter bool) float64 {
	return Cost(s.Length[d&7], from, to, enter)
}
