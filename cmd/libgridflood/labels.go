package main

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
)

func init() {
	register("contacts", briefScan/4, contacts)
	register("remove_small", briefScan/4, removeSmall)
}

func contacts(c *call) error {
	a := c.array("labels")
	a.cells.(interface{ returnContacts(*call, *array) }).returnContacts(c, a)
	return nil
}

func (v view[T]) returnContacts(c *call, a *array) {
	var cells *grid.Mask
	if a.masked != nil {
		cells = c.nonZero(a)
	}
	found := must(region.LabelContacts(c.ctx, v.Grid, cells, region.Options{Workers: c.workers(), MaxMemory: c.memory.Left()}))
	n := len(found)
	pairs, sides := allocate[T](c, "the contacts", 2*n), allocate[int64](c, "the contacts", n)
	for i, contact := range found {
		pairs[i], pairs[n+i], sides[i] = contact.A, contact.B, contact.Sides
	}
	returnArray(c, "pairs", pairs, 2, n)
	returnArray(c, "sides", sides)
}

// removeSmall works in place, on Python's copy.
func removeSmall(c *call) error {
	a := c.array("a")
	cells, o := c.nonZero(a), c.regionOptions()
	minArea := c.integer("min_area")
	if minArea <= 1 {
		return nil
	}
	o.MaxArea, o.Labels = int64(minArea-1), a.dtype[0] == 'i' || a.dtype[0] == 'u'
	check(c.memory.Take("a mask", 8*int64((a.width+63)/64)*int64(a.height)))
	var small *region.Set
	if finder := new(region.Finder); o.Labels {
		small = must(finder.FindByValue(c.ctx, a.cells.grid(), cells, o))
	} else {
		small = must(finder.Find(c.ctx, cells, o))
	}
	a.cells.(interface{ erase(*grid.Mask) }).erase(small.Mask())
	return nil
}

func (v view[T]) erase(cells *grid.Mask) {
	for p := range cells.Cells() {
		v.Set(p.X, p.Y, 0)
	}
}
