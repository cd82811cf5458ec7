package main

import (
	"math/bits"

	"github.com/gridflood/gridflood/region"
)

func init() { register("fill_holes", briefScan, fillHoles) }

// fillHoles works in place, on Python's copy.
func fillHoles(c *call) error {
	a := c.array("a")
	gaps, o := c.selected(a, zeroCells), c.regionOptions()
	if o.MaxArea = int64(c.integer("max_area")); o.MaxArea == 0 && c.has("max_area") {
		return nil
	}
	if !a.isBool() {
		_, err := new(region.Finder).FillHolesByValue(c.ctx, a.cells.grid(), gaps, c.withData(a), o)
		return err
	}
	if c.axes == 1 {
		o.Wrap = region.WrapY // Only the two ends are a border.
	}
	solid, holes, cells := gaps, c.newMask(a.width, a.height), gridOf[uint8](a)
	solid.Invert()
	check(new(region.Finder).FillHoles(c.ctx, holes, solid, o))
	check(holes.AndNot(solid))
	for y := range cells.Height {
		row := cells.Row(y)
		for i, word := range holes.Row(y) {
			for ; word != 0; word &= word - 1 {
				row[i*64+bits.TrailingZeros64(word)] = 1
			}
		}
	}
	return nil
}
