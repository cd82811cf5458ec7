package moves

import (
	"image"
	"iter"
	"math"
)

// Under yields the cells that the straight line between two centres enters, in order,
// each with the share of the line that lies in it. Two in a row differ in both x and y
// only where the line passes exactly through their corner.
func Under(from, to image.Point) iter.Seq2[image.Point, float64] {
	return func(yield func(image.Point, float64) bool) {
		dx, dy, step := int64(to.X-from.X), int64(to.Y-from.Y), image.Pt(1, 1)
		if dx < 0 {
			dx, step.X = -dx, -1
		}
		if dy < 0 {
			dy, step.Y = -dy, -1
		}
		// Time runs in whole numbers to end, and the line leaves its column or row at these.
		halfColumn, halfRow := max(dy, 1), max(dx, 1)
		end := 2 * halfColumn * halfRow
		column, row := halfColumn, halfRow
		if dx == 0 {
			column = end
		}
		if dy == 0 {
			row = end
		}
		scale := 1 / float64(end)
		for cell, now := from, int64(0); ; {
			next := min(column, row, end)
			if !yield(cell, float64(next-now)*scale) || next == end {
				return
			}
			if now = next; column == now {
				cell.X, column = cell.X+step.X, column+2*halfColumn
			}
			if row == now {
				cell.Y, row = cell.Y+step.Y, row+2*halfRow
			}
		}
	}
}

// MeanUnder returns the mean cost under the straight line between two centres, or +Inf if
// that enters a closed cell or cuts a corner that it may not. With a nil cost, a clear line gives 0.
func (s *Set) MeanUnder(from, to image.Point, open func(x, y int) bool, cost func(image.Point) float64) (mean float64) {
	last := from
	for cell, share := range Under(from, to) {
		if !open(cell.X, cell.Y) || cell.X != last.X && cell.Y != last.Y && !s.Cuts(open(cell.X, last.Y), open(last.X, cell.Y)) {
			return math.Inf(1)
		}
		if last = cell; cost != nil {
			mean += float64(share * cost(cell))
		}
	}
	return mean
}
