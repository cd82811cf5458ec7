package moves

import (
	"image"
	"iter"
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
