package main

import (
	"slices"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

// volumeOf returns some cells of an array of three axes, with their values or without.
func volumeOf(a *array, cells *grid.Mask, byValue bool) volume.Volume {
	v := volume.Volume{Depth: a.depth, Mask: cells}
	if byValue {
		v.Values = a.cells.grid()
	}
	return v
}

// inVolume returns the options of a map's regions for a volume's.
func (c *call) inVolume(o region.Options) volume.Options {
	if o.Wrap != 0 {
		refuse("ValueError", "wrap is for one or two axes, not 3")
	}
	return volume.Options{Conn: volume.Conn(o.Conn), Workers: o.Workers, Labels: o.Labels, MaxArea: o.MaxArea, MaxMemory: c.memory.Left()}
}

func labelVolume(c *call, a, out *array) error {
	v := volumeOf(a, c.nonZero(a), c.flag("by_value") && !a.isBool())
	inPlace := v.Values == nil || !a.overlaps(out)
	return out.cells.(volumeLabels).labelVolume(c, v, out, inPlace)
}

type volumeLabels interface {
	labelVolume(c *call, v volume.Volume, out *array, inPlace bool) error
}

// labelVolume writes the label image. The cells are integers.
func (v view[T]) labelVolume(c *call, cells volume.Volume, out *array, inPlace bool) error {
	labels := (*grid.Grid[uint32])(unsafe.Pointer(v.Grid))
	if inPlace = inPlace && unsafe.Sizeof(T(0)) == 4; !inPlace {
		labels = gridLike[uint32](c, "the labels", out)
	}
	count := must(volume.Label(c.ctx, cells, labels, c.inVolume(c.regionOptions())))
	if checkHolds[T]("out", count, "regions"); !inPlace {
		convert(v.Grid, labels)
	}
	c.returnInteger("count", count)
	return nil
}

// volumeProps is regionProps for three axes. Of the shapes it has the axis lengths.
func volumeProps(c *call, labels *array) error {
	v, o := volumeOf(labels, c.nonZero(labels), true), region.Options{Labels: true, Workers: c.workers()}
	if image := c.arrayLike("intensity_image", labels); image != nil {
		v.Measures = append(v.Measures, c.floats(image))
	}
	options := c.inVolume(o)
	if spacing := c.array("spacing"); spacing != nil {
		sides := gridOf[float64](spacing).Cells
		options.Axes = &volume.Vector{X: sides[2], Y: sides[1], Z: sides[0]}
	}
	regions := must(volume.Regions(c.ctx, v, options))
	rows := len(regions)
	labels.cells.(interface{ returnValues(*call, []volume.Region) }).returnValues(c, regions)

	areas, boxes := allocate[int64](c, "area", rows), allocate[int64](c, "bbox", 6*rows)
	centroids, shapes := allocate[float64](c, "centroid", 3*rows), allocate[float64](c, "the shapes", 2*rows)
	var totals []region.Measurement
	for i, r := range regions {
		areas[i], shapes[i], shapes[rows+i] = r.Area, r.MajorAxis, r.MinorAxis
		least, end := r.Box.Min, r.Box.Max
		copy(boxes[6*i:], []int64{int64(least.Z), int64(least.Y), int64(least.X), int64(end.Z), int64(end.Y), int64(end.X)})
		copy(centroids[3*i:], []float64{r.Centroid.Z, r.Centroid.Y, r.Centroid.X})
		totals = append(totals, r.Measurements...)
	}
	returnArray(c, "num_pixels", areas)
	returnArray(c, "bbox", boxes, rows, 6)
	returnArray(c, "centroid", centroids, rows, 3)
	returnArray(c, "shapes", shapes, 2, rows)
	c.returnIntensities(totals)
	return nil
}

func (view[T]) returnValues(c *call, regions []volume.Region) {
	values := allocate[T](c, "label", len(regions))
	for i := range regions {
		values[i] = regions[i].Value.(T)
	}
	returnArray(c, "label", values)
}

// volumeSteps is costDistance for three axes.
func volumeSteps(c *call, a *array) error {
	if !a.isBool() || c.conn() != grid.Four {
		refuse("ValueError", "with three axes, cost must be bools and connectivity 1: a volume has only steps through faces")
	}
	for _, name := range []string{"diagonal", "cut_corners", "clearance", "spacing", "geodesic", "elevation"} {
		if c.has(name) && (name != "clearance" || c.number(name) != 0) {
			refuse("ValueError", "%s is for one or two axes, not 3", name)
		}
	}
	c.choice("rule", "mean", "enter")
	open, nearest := c.nonZero(a), c.arrayLike("nearest", a)
	sources, o := c.places("sources", a, func() *grid.Mask { return open }), volume.StepOptions{Max: c.limit()}
	if nearest != nil {
		o.Nearest = gridLike[int32](c, "the nearest sources", a)
	}
	if patches := c.inVolume(c.regionOptions()); sources.mask == nil {
		sources.mask = c.newMask(a.width, a.height)
	} else if nearest != nil {
		must(volume.Label(c.ctx, volumeOf(a, sources.mask, false), (*grid.Grid[uint32])(unsafe.Pointer(o.Nearest)), patches))
	}
	for i, p := range slices.Backward(sources.points) { // Of two at one cell, the earlier stays.
		if sources.mask.Set(p.X, p.Y, true); nearest != nil {
			o.Nearest.Set(p.X, p.Y, int32(i+1))
		}
	}
	o.MaxMemory = c.memory.Left()
	check(volume.Steps(c.ctx, volumeOf(a, open, false), sources.mask, gridOf[float64](c.array("out")), o))
	if nearest != nil {
		nearest.cells.(interface{ copyNearest(*grid.Grid[int32]) }).copyNearest(o.Nearest)
	}
	return nil
}
