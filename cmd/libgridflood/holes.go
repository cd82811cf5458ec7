package main

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

func init() { register("fill_holes", briefScan, fillHoles) }

// fillHoles works in place, on Python's copy.
func fillHoles(c *call) error {
	a := c.mapOrVolume("a")
	gaps, o := c.selected(a, zeroCells), c.regionOptions()
	if o.MaxArea = int64(c.integer("max_area")); o.MaxArea == 0 && c.has("max_area") {
		return nil
	}
	if !a.isBool() && c.axes == 3 {
		_, err := volume.FillHolesByValue(c.ctx, volumeOf(a, gaps, true), c.withData(a), c.inVolume(o))
		return err
	}
	if !a.isBool() {
		_, err := new(region.Finder).FillHolesByValue(c.ctx, a.cells.grid(), gaps, c.withData(a), o)
		return err
	}
	if c.axes == 1 {
		o.Wrap = region.WrapY // Only the two ends are a border.
	}
	var holes *grid.Mask
	solid, cells := gaps, gridOf[uint8](a)
	if solid.Invert(); c.axes == 3 {
		holes = must(volume.Cavities(c.ctx, volumeOf(a, solid, false), c.inVolume(o)))
	} else {
		holes = c.newMask(a.width, a.height)
		check(new(region.Finder).FillHoles(c.ctx, holes, solid, o))
		check(holes.AndNot(solid))
	}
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
