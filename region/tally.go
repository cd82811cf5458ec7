package region

import (
	"image"
	"math/bits"
)

// uint128 holds sums of positions, which outgrow 64 bits on a long stream.
type uint128 struct{ hi, lo uint64 }

func (a uint128) plus(b uint128) uint128 {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	return uint128{a.hi + b.hi + carry, lo}
}

func (a uint128) float() float64 {
	if a.hi == 0 && int64(a.lo) >= 0 {
		return float64(int64(a.lo))
	}
	return float64(float64(a.hi)*0x1p64) + float64(a.lo)
}

// tally is the statistics of a piece in integers, so that pieces add up to the
// same in any order.
type tally struct {
	area, perimeter, upright int64
	twiceSumX, sumY          uint128
	box                      image.Rectangle
	firstX                   int
}

// add adds a piece whose first cell comes later.
func (t *tally) add(later *tally) {
	t.area += later.area
	t.perimeter += later.perimeter
	t.upright += later.upright
	t.twiceSumX, t.sumY = t.twiceSumX.plus(later.twiceSumX), t.sumY.plus(later.sumY)
	t.box.Min.X = min(t.box.Min.X, later.box.Min.X)
	t.box.Max.X = max(t.box.Max.X, later.box.Max.X)
	t.box.Max.Y = max(t.box.Max.Y, later.box.Max.Y)
}

func (t *tally) moveDown(rows int) {
	hi, lo := bits.Mul64(uint64(t.area), uint64(rows))
	t.sumY = t.sumY.plus(uint128{hi, lo})
	t.box.Min.Y += rows
	t.box.Max.Y += rows
}

// finish writes the statistics of a whole region of a map of the given size.
func (t *tally) finish(dst *Stats, width, height int, wrap Wrap) {
	dst.Area, dst.Perimeter, dst.Upright, dst.Box = t.area, t.perimeter, t.upright, t.box
	dst.First = image.Pt(t.firstX, t.box.Min.Y)
	dst.Centroid.X = t.twiceSumX.float() / float64(2*t.area)
	dst.Centroid.Y = t.sumY.float() / float64(t.area)
	dst.Enclosed = (wrap&WrapX != 0 || t.box.Min.X > 0 && t.box.Max.X < width) &&
		(wrap&WrapY != 0 || t.box.Min.Y > 0 && t.box.Max.Y < height)
}

// bandTally is a compact tally within one band, with y counted from its top. Least
// values are kept as the greatest of their complements, so zero is empty.
type bandTally struct {
	twiceSumX, sumY uint64
	runs, tops      uint32 // tops are the cells that are not joined upward
	notFirst        uint64 // ^(y<<32 | x)
	area            uint32
	notLeft         uint32
	right, lastY    uint32
}

func (s *bandTally) widen(t *tally, top int) {
	first := ^s.notFirst
	t.area, t.upright, t.perimeter = int64(s.area), 2*int64(s.runs), 2*(int64(s.runs)+int64(s.tops))
	t.twiceSumX, t.sumY = uint128{lo: s.twiceSumX}, uint128{lo: s.sumY}
	t.box.Min.X, t.box.Min.Y = int(^s.notLeft), int(first>>32)
	t.box.Max.X, t.box.Max.Y = int(s.right), int(s.lastY)+1
	t.firstX = int(uint32(first))
	t.moveDown(top)
}
