package main

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
)

func init() { register("fill_holes", briefScan, fillHoles) }

// fillHoles works in place, on Python's copy.
func fillHoles(c *call) error {
	a := c.array("a")
	solid, holes := c.selected(a, zeroCells), c.newMask(a.width, a.height)
	solid.Invert()
	o := c.regionOptions()
	if c.axes == 1 {
		o.Wrap = region.WrapY // Only the two ends are a border.
	}
	if o.MaxArea = int64(c.integer("max_area")); o.MaxArea == 0 && c.has("max_area") {
		return nil
	}
	check(new(region.Finder).FillHoles(c.ctx, holes, solid, o))
	check(holes.AndNot(solid))
	a.cells.(interface {
		fill(*call, *array, *grid.Mask)
	}).fill(c, a, holes)
	return nil
}

func (v view[T]) fill(c *call, a *array, holes *grid.Mask) {
	value := T(1)
	if !a.isBool() {
		value = v.onlyValue(c, a)
	}
	for y := range v.Height {
		row := v.Row(y)
		for i, word := range holes.Row(y) {
			for ; word != 0; word &= word - 1 {
				row[i*64+bits.TrailingZeros64(word)] = value
			}
		}
	}
}

// onlyValue returns what every cell that is not 0 holds, since only then is it
// plain what a hole should take.
func (v view[T]) onlyValue(c *call, a *array) (value T) {
	mixed := c.withData(a).Count() < int64(a.size())
	for y := range v.Height {
		for _, cell := range v.Row(y) {
			if cell != 0 && cell != value {
				mixed, value = mixed || value != 0, cell
			}
		}
	}
	if mixed {
		refuse("NotImplementedError", "holes cannot be filled by value, and a has several values or missing cells; a != 0 fills it as a mask")
	}
	return value
}
