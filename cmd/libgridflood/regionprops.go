package main

import (
	"math"

	"github.com/gridflood/gridflood/region"
)

func init() { register("regionprops", briefScan/4, regionProps) }

// regionProps returns a row for each label, by rising label. Columns of positions
// have the row first, even for one axis.
func regionProps(c *call) error {
	labels := c.mapOrVolume("labels")
	if c.axes == 3 {
		return volumeProps(c, labels)
	}
	cells := c.nonZero(labels)
	o := region.Options{Labels: true, Workers: c.workers(), MaxMemory: c.memory.Left()}
	set := must(new(region.Finder).FindByValue(c.ctx, labels.cells.grid(), cells, o))
	rows := set.Len()
	check(c.memory.Take("the statistics", int64(rows)*bytesPerRow))
	labels.cells.(interface{ returnLabels(*call, *region.Set) }).returnLabels(c, set)

	areas, boxes, centroids := allocate[int64](c, "area", rows), allocate[int64](c, "bbox", 4*rows), allocate[float64](c, "centroid", 2*rows)
	for i, s := range set.Stats() {
		areas[i], centroids[2*i], centroids[2*i+1] = s.Area, s.Centroid.Y, s.Centroid.X
		copy(boxes[4*i:], []int64{int64(s.Box.Min.Y), int64(s.Box.Min.X), int64(s.Box.Max.Y), int64(s.Box.Max.X)})
	}
	returnArray(c, "num_pixels", areas)
	returnArray(c, "bbox", boxes, rows, 4)
	returnArray(c, "centroid", centroids, rows, 2)
	if spacing := c.array("spacing"); spacing != nil {
		sides := gridOf[float64](spacing).Cells
		check(c.memory.Take("the shapes", int64(rows)*bytesPerShape))
		c.returnShapes(set.Shapes(sides[1], sides[0]))
	}
	if c.has("intensity_image") {
		c.returnIntensities(must(set.Measure(c.floats(c.arrayLike("intensity_image", labels)))))
	}
	return nil
}

// These are what a label takes in package region, while it is measured.
const bytesPerRow, bytesPerShape = 256, 600

func (view[T]) returnLabels(c *call, set *region.Set) { returnArray(c, "label", set.Values().([]T)) }

// returnShapes returns a row for each of Python's _SHAPES.
func (c *call) returnShapes(shapes []region.Shape) {
	const properties = 9
	table := allocate[float64](c, "the shapes", properties*len(shapes))
	for i, s := range shapes {
		for j, value := range [properties]float64{s.MajorAxis, s.MinorAxis, s.Orientation, s.Eccentricity, s.ConvexArea, s.Solidity, float64(s.Euler), s.Crofton, s.Circularity} {
			table[j*len(shapes)+i] = value
		}
	}
	returnArray(c, "shapes", table, properties, len(shapes))
}

func (c *call) returnIntensities(totals []region.Measurement) {
	const undefinedForNone = 3 // The other two let Dask add up the parts of a label.
	for j, name := range []string{"intensity_mean", "intensity_min", "intensity_max", "intensity_sum", "intensity_cells"} {
		column := allocate[float64](c, name, len(totals))
		for i, t := range totals {
			if column[i] = [...]float64{t.Sum / float64(t.Cells), t.Min, t.Max, t.Sum, float64(t.Cells)}[j]; t.Cells == 0 && j < undefinedForNone {
				column[i] = math.NaN()
			}
		}
		returnArray(c, name, column)
	}
}
