package main

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

func init() {
	register("contacts", briefScan/4, contacts)
	register("remove_small", briefScan/4, removeSmall)
}

func contacts(c *call) error {
	a := c.mapOrVolume("labels")
	a.cells.(interface{ returnContacts(*call, *array) }).returnContacts(c, a)
	return nil
}

func (v view[T]) returnContacts(c *call, a *array) {
	var cells *grid.Mask
	if a.masked != nil {
		cells = c.nonZero(a)
	}
	var found []region.ContactOf[T]
	if o := (region.Options{Workers: c.workers(), MaxMemory: c.memory.Left()}); c.axes == 3 {
		counter := volume.ContactCounter[T]{MaxMemory: o.MaxMemory}
		check(counter.Add(c.ctx, v.Grid, cells, a.depth))
		found = counter.Contacts()
	} else {
		found = must(region.LabelContacts(c.ctx, v.Grid, cells, o))
	}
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
	a := c.mapOrVolume("a")
	cells, o := c.nonZero(a), c.regionOptions()
	minArea := c.integer("min_area")
	if minArea <= 1 {
		return nil
	}
	o.MaxArea, o.Labels = int64(minArea-1), a.isInteger()
	check(c.memory.Take("a mask", 8*int64((a.width+63)/64)*int64(a.height)))
	var small *grid.Mask
	if c.axes == 3 {
		var err error
		small, _, err = volume.Select(c.ctx, volumeOf(a, cells, o.Labels), c.inVolume(o))
		check(err)
	} else {
		small = c.find(new(region.Finder), a, cells, o.Labels, o).Mask()
	}
	a.cells.(interface{ erase(*grid.Mask) }).erase(small)
	return nil
}

func (v view[T]) erase(cells *grid.Mask) {
	for p := range cells.Cells() {
		v.Set(p.X, p.Y, 0)
	}
}
