// Package relax holds the kernels of a search by cost: they relax the steps into a
// whole row of cells at once.
package relax

import (
	"math"

	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/simd"
)

const (
	// Width is the number of cells in a [Row].
	Width = 32
	// Margin is the index of a row's first cell.
	Margin = 4
)

// Row is a short row of cells with a margin on both sides, so that a kernel
// can read each cell's neighbours without a test.
//
// In every kernel, the step into cell x from cell i of another row
// offers the distance from[i] + length[max(i, x)]*(leave[i]+enter[x]). An offer of
// NaN is ignored. No kernel writes to a margin.
type Row [Margin + Width + Margin]float64

// Cells returns the row without its margins.
func (l *Row) Cells() *[Width]float64 { return (*[Width]float64)(l[Margin:]) }

// Shifted returns the cells that lie dx columns to the right of the row's own.
func (l *Row) Shifted(dx int) *[Width]float64 { return (*[Width]float64)(l[Margin+dx:]) }

// offer is written so that no CPU fuses its product and its sum.
func offer(from, length, leave, enter float64) float64 { return from + float64(length*(leave+enter)) }

// Straight lowers each distance to the offer of the same cell in another
// row, and reports whether any fell.
func Straight(distance, enter, from, leave, length *Row) (fell bool) {
	if simd.Vector() {
		return relaxStraightAVX2(distance, enter, from, leave, length)
	}
	for x := Margin; x < Margin+Width; x++ {
		if sum := offer(from[x], length[x], leave[x], enter[x]); sum < distance[x] {
			distance[x], fell = sum, true
		}
	}
	return fell
}

// Diagonal is Straight for the cells on either side, whose steps to the east and to
// the west have their own lengths.
func Diagonal(distance, enter, from, leave, east, west *Row) (fell bool) {
	if simd.Vector() {
		return relaxDiagonalAVX2(distance, enter, from, leave, east, west)
	}
	for x := Margin; x < Margin+Width; x++ {
		if sum := offer(from[x-1], east[x], leave[x-1], enter[x]); sum < distance[x] {
			distance[x], fell = sum, true
		}
		if sum := offer(from[x+1], west[x+1], leave[x+1], enter[x]); sum < distance[x] {
			distance[x], fell = sum, true
		}
	}
	return fell
}

// Along lowers distances by any number of steps within their row, and
// reports whether any fell. The margins of distance must be +Inf.
func Along(distance, enter, leave, east, west *Row) (fell bool) {
	if simd.Vector() {
		return relaxAlongAVX2(distance, enter, leave, east, west)
	}
	const first, last = Margin, Margin + Width - 1
	for x, before := first+1, distance[first]; x <= last; x++ {
		if before = offer(before, east[x], leave[x-1], enter[x]); before < distance[x] {
			distance[x], fell = before, true
		} else {
			before = distance[x]
		}
	}
	for x, before := last-1, distance[last]; x >= first; x-- {
		if before = offer(before, west[x+1], leave[x+1], enter[x]); before < distance[x] {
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
func MarkTight(marks *[Width]uint8, mark uint8, distance, enter, from, leave, length *[Width]float64, slack float64) (level bool) {
	if simd.Vector() {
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

// Walk is [moves.WalkBy] for the steps between two rows of heights.
func Walk(there, back, from, to *[Width]float64, doublings, best float64) {
	if simd.Vector() {
		walkAVX2(there, back, from, to, doublings, best, &walkConstants)
		return
	}
	for x := range there {
		there[x], back[x] = moves.WalkBy(doublings, best, to[x]-from[x])
	}
}

// walkConstants holds those of the kernel, each in all four lanes.
var walkConstants = func() (lanes [10][4]float64) {
	for i, c := range [...]float64{moves.MostDoublings, 0x1p52, math.Ln2, 30, 3360, 30240, 420, 15120, moves.LevelFactor, 1 / moves.LevelFactor} {
		lanes[i] = [4]float64{c, c, c, c}
	}
	return lanes
}()
