package main

import "github.com/gridflood/gridflood/region"

// Both work in place, on Python's copy.
func init() {
	register("sieve", briefScan/16, sieve)
	register("fill_depressions", briefScan/64, fillDepressions)
}

func sieve(c *call) error {
	a := c.array("a")
	data, o := c.withData(a), c.regionOptions()
	if o.MinArea = int64(c.integer("min_area")); o.MinArea < 0 || !c.has("min_area") {
		refuse("ValueError", "min_area must be a number of cells, from 0")
	}
	_, err := new(region.Finder).Sieve(c.ctx, a.cells.grid(), data, o)
	return err
}

func fillDepressions(c *call) error {
	heights := c.array("heights")
	_, err := new(region.Finder).FillDepressions(c.ctx, heights.cells.grid(), c.withData(heights), c.regionOptions())
	return err
}
