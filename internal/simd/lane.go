package simd

import "math"

const (
	// LaneCells is the number of cells in a [Lane].
	LaneCells = 32
	// LaneStart is the index of a lane's first cell.
	LaneStart = 4
)

// Lane is a short row of cells with a margin on both sides, so that a kernel
// can read each cell's neighbours without a test.
//
// In the kernels on lanes, the step into cell x from cell i of another row
// offers the distance from[i] + length*(leave[i]+enter[x]). An offer of NaN is
// ignored. No kernel writes to a margin.
type Lane [LaneStart + LaneCells + LaneStart]float64

// Cells returns the lane without its margins.
func (l *Lane) Cells() *[LaneCells]float64 { return (*[LaneCells]float64)(l[LaneStart:]) }

// Shifted returns the cells that lie dx columns to the right of the lane's own.
func (l *Lane) Shifted(dx int) *[LaneCells]float64 { return (*[LaneCells]float64)(l[LaneStart+dx:]) }

// offer is written so that no CPU fuses its product and its sum.
func offer(from, length, leave, enter float64) float64 { return from + float64(length*(leave+enter)) }

// RelaxStraight lowers each distance to the offer of the same cell in another
// row, and reports whether any fell.
func RelaxStraight(distance, enter, from, leave *Lane, length float64) (fell bool) {
	if vector {
		return relaxStraightAVX2(distance, enter, from, leave, length)
	}
	for x := LaneStart; x < LaneStart+LaneCells; x++ {
		if sum := offer(from[x], length, leave[x], enter[x]); sum < distance[x] {
			distance[x], fell = sum, true
		}
	}
	return fell
}

// RelaxDiagonal is RelaxStraight for the cells on either side. slant[x] is the
// length of both diagonals between the columns x-1 and x.
func RelaxDiagonal(distance, enter, from, leave, slant *Lane) (fell bool) {
	if vector {
		return relaxDiagonalAVX2(distance, enter, from, leave, slant)
	}
	for x := LaneStart; x < LaneStart+LaneCells; x++ {
		if sum := offer(from[x-1], slant[x], leave[x-1], enter[x]); sum < distance[x] {
			distance[x], fell = sum, true
		}
		if sum := offer(from[x+1], slant[x+1], leave[x+1], enter[x]); sum < distance[x] {
			distance[x], fell = sum, true
		}
	}
	return fell
}

// RelaxAlong lowers distances by any number of steps within their row, and
// reports whether any fell. The margins of distance must be +Inf.
func RelaxAlong(distance, enter, leave *Lane, length float64) (fell bool) {
	if vector {
		return relaxAlongAVX2(distance, enter, leave, length)
	}
	const first, last = LaneStart, LaneStart + LaneCells - 1
	for x, before := first+1, distance[first]; x <= last; x++ {
		if before = offer(before, length, leave[x-1], enter[x]); before < distance[x] {
			distance[x], fell = before, true
		} else {
			before = distance[x]
		}
	}
	for x, before := last-1, distance[last]; x >= first; x-- {
		if before = offer(before, length, leave[x+1], enter[x]); before < distance[x] {
			distance[x], fell = before, true
		} else {
			before = distance[x]
		}
	}
	return fell
}

// MarkTight sets the bits of mark in marks[x] if distance[x] is finite and the
// offer of from[x] exceeds it by no more than slack. It reports whether any such
// step starts no nearer than it ends.
func MarkTight(marks *[LaneCells]uint8, mark uint8, distance, enter, from, leave, length *[LaneCells]float64, slack float64) (level bool) {
	if vector {
		return markTightAVX2(marks, mark, distance, enter, from, leave, length, slack)
	}
	for x, d := range distance {
		if offer(from[x], length[x], leave[x], enter[x])-d <= slack && d <= math.MaxFloat64 {
			marks[x] |= mark
			level = level || from[x] >= d
		}
	}
	return level
}
