package main

import (
	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
)

func init() {
	register("distance_transform", briefScan, distanceTransform)
	register("expand_labels", briefScan/4, expandLabels)
}

func (c *call) edtOptions(a *array) edt.Options {
	o := edt.Options{Depth: a.depth, Workers: c.workers(), MaxMemory: c.memory.Left()}
	if spacing := c.array("spacing"); spacing != nil {
		sides := gridOf[float64](spacing).Cells
		o.CellHeight, o.CellWidth = sides[max(len(sides)-2, 0)], sides[len(sides)-1]
		if o.Depth > 0 {
			o.CellDepth = sides[0]
		}
	}
	return o
}

func distanceTransform(c *call) error {
	a := c.mapOrVolume("a")
	sources := c.nonZero(a)
	sources.Invert()
	return edt.Transform(c.ctx, sources, gridOf[float64](c.arrayLike("out", a)), c.edtOptions(a))
}

// expandLabels grows the labels in out, which starts as their copy.
func expandLabels(c *call) error {
	labels := c.mapOrVolume("labels")
	sources, o := c.nonZero(labels), c.edtOptions(labels)
	if o.Max = new(c.number("distance")); !c.has("distance") || !(*o.Max >= 0) {
		refuse("ValueError", "distance must be a number from 0 up")
	}
	return c.arrayLike("out", labels).cells.(interface {
		spread(*call, *grid.Mask, edt.Options) error
	}).spread(c, sources, o)
}

func (v view[T]) spread(c *call, sources *grid.Mask, o edt.Options) error {
	return edt.Spread(c.ctx, sources, v.Grid, nil, o)
}
