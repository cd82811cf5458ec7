package moves

import "image"

// Surface is the cells of a map, and which of its edges are joined to the opposite
// ones. Such a pair of edges is a seam. The cell x, y has the number y*Width+x.
type Surface struct {
	Width, Height int
	WrapX, WrapY  bool
}

// Wraps reports whether there is a seam.
func (s *Surface) Wraps() bool { return s.WrapX || s.WrapY }

// Next returns the cell that a step in direction d leads to, or false if the step
// leaves the map.
func (s *Surface) Next(p image.Point, d int) (image.Point, bool) {
	p = p.Add(image.Pt(Delta(d)))
	if s.WrapX {
		p.X = roundAbout(p.X, s.Width)
	}
	if s.WrapY {
		p.Y = roundAbout(p.Y, s.Height)
	}
	return p, uint(p.X) < uint(s.Width) && uint(p.Y) < uint(s.Height)
}

func roundAbout(i, size int) int {
	switch i {
	case -1:
		return size - 1
	case size:
		return 0
	}
	return i
}

// NextCell is [Surface.Next] by numbers, with -1 for off the map.
func (s *Surface) NextCell(cell, d int) int {
	if p, ok := s.Next(image.Pt(cell%s.Width, cell/s.Width), d); ok {
		return p.Y*s.Width + p.X
	}
	return -1
}

// Direction returns that of the step between two neighbours.
func Direction(from, to image.Point) int {
	unit := func(change int) int {
		if change > 1 || change < -1 { // over a seam
			change = -change
		}
		return min(max(change, -1), 1)
	}
	return [9]int{NorthWest, North, NorthEast, West, 0, East, SouthWest, South, SouthEast}[3*unit(to.Y-from.Y)+unit(to.X-from.X)+4]
}

// FirstPiece returns how many of a route's cells come before it first takes a link or, on
// a map that wraps, crosses a seam. isLink may be nil.
func FirstPiece(cells []image.Point, wraps bool, isLink func(from, to image.Point) bool) int {
	for i := 1; i < len(cells); i++ {
		if wraps && !cells[i].Sub(cells[i-1]).In(image.Rect(-1, -1, 2, 2)) || isLink != nil && isLink(cells[i-1], cells[i]) {
			return i
		}
	}
	return len(cells)
}

// Crossings returns the directions in which a step from p crosses a seam, as bit d
// for direction d.
func (s *Surface) Crossings(p image.Point) (directions uint8) {
	if s.WrapX && p.X == 0 {
		directions = 1<<West | 1<<NorthWest | 1<<SouthWest
	} else if s.WrapX && p.X == s.Width-1 {
		directions = 1<<East | 1<<NorthEast | 1<<SouthEast
	}
	if s.WrapY && p.Y == 0 {
		directions |= 1<<North | 1<<NorthWest | 1<<NorthEast
	} else if s.WrapY && p.Y == s.Height-1 {
		directions |= 1<<South | 1<<SouthWest | 1<<SouthEast
	}
	return directions
}

// EachOnSeam visits the cells of an area that lie beside a seam.
func (s *Surface) EachOnSeam(area image.Rectangle, visit func(image.Point)) {
	left, right := s.WrapX && area.Min.X == 0, s.WrapX && area.Max.X == s.Width
	for y := area.Min.Y; y < area.Max.Y; y++ {
		if s.WrapY && (y == 0 || y == s.Height-1) {
			for x := area.Min.X; x < area.Max.X; x++ {
				visit(image.Pt(x, y))
			}
			continue
		}
		if left {
			visit(image.Pt(0, y))
		}
		if right {
			visit(image.Pt(s.Width-1, y))
		}
	}
}
