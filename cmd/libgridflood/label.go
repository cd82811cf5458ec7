package main

import (
	"sync"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
)

func init() { register("label", briefScan, label) }

func label(c *call) error {
	a := c.mapOrVolume("a")
	out := c.arrayLike("out", a)
	if c.axes == 3 {
		return labelVolume(c, a, out)
	}
	cells, o := c.nonZero(a), c.regionOptions()
	finder := finders.Get().(*region.Finder)
	set := c.find(finder, a, cells, c.flag("by_value") && !a.isBool(), o)
	c.returnInteger("count", set.Len())
	err := out.cells.(interface{ paint(*region.Set) error }).paint(set)
	if a.size() <= briefScan {
		finders.Put(finder)
	}
	return err
}

// find returns the regions of some cells of a map, with their values or without.
func (c *call) find(finder *region.Finder, a *array, cells *grid.Mask, byValue bool, o region.Options) *region.Set {
	if byValue {
		return must(finder.FindByValue(c.ctx, a.cells.grid(), cells, o))
	}
	return must(finder.Find(c.ctx, cells, o))
}

// finders saves a small map the time of making scratch memory.
var finders = sync.Pool{New: func() any { return new(region.Finder) }}

// regionOptions reads what all questions about regions share, after the map.
func (c *call) regionOptions() region.Options {
	return region.Options{Conn: c.conn(), Wrap: region.Wrap(c.integer("wrap")), Workers: c.workers(), MaxMemory: c.memory.Left()}
}

// paint writes the label image. The cells are integers.
func (v view[T]) paint(set *region.Set) error {
	checkHolds[T]("out", set.Len(), "regions")
	if unsafe.Sizeof(T(0)) == 4 {
		return set.Paint((*grid.Grid[uint32])(unsafe.Pointer(v.Grid)))
	}
	for y := range v.Height {
		clear(v.Row(y))
	}
	for run := range set.Runs() {
		cells := v.Row(run.Y)[run.X0:run.X1]
		for x := range cells {
			cells[x] = T(run.Region)
		}
	}
	return nil
}

// checkHolds refuses an array of T that is too narrow to number some things.
func checkHolds[T grid.Number](name string, count int, things string) {
	if int(T(count)) != count {
		refuse("ValueError", "%s cannot number %d %s, since it is of %T", name, count, things, T(0))
	}
}
