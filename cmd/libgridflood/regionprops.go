package main

import (
	"image"
	"math"
	"slices"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
)

func init() { register("regionprops", briefScan/4, regionProps) }

// regionProps returns a row for each label, by rising label. Columns of positions
// have the row first, even for one axis.
func regionProps(c *call) error {
	labels := c.array("labels")
	cells := c.nonZero(labels)
	o := region.Options{Conn: grid.Eight, Workers: c.workers(), MaxMemory: c.memory.Left()}
	pieces := must(new(region.Finder).FindByValue(c.ctx, labels.cells.grid(), cells, o))
	check(c.memory.Take("the statistics", 2*int64(pieces.Len())*int64(unsafe.Sizeof(region.Stats{}))))
	stats := pieces.Stats()
	rowOf, rows := labels.cells.(labelSorter).sortLabels(c, stats)

	areas, boxes, centroids := allocate[float64](c, "area", rows), allocate[int64](c, "bbox", 4*rows), allocate[float64](c, "centroid", 2*rows)
	for i, s := range stats {
		area, box, centroid := &areas[rowOf[i]], boxes[4*rowOf[i]:], centroids[2*rowOf[i]:]
		if *area > 0 {
			s.Box = s.Box.Union(image.Rect(int(box[1]), int(box[0]), int(box[3]), int(box[2])))
		}
		box[0], box[1], box[2], box[3] = int64(s.Box.Min.Y), int64(s.Box.Min.X), int64(s.Box.Max.Y), int64(s.Box.Max.X)
		*area += float64(s.Area)
		centroid[0] += (s.Centroid.Y - centroid[0]) * (float64(s.Area) / *area)
		centroid[1] += (s.Centroid.X - centroid[1]) * (float64(s.Area) / *area)
	}
	returnArray(c, "area", areas)
	returnArray(c, "bbox", boxes, rows, 4)
	returnArray(c, "centroid", centroids, rows, 2)

	if c.has("intensity_image") {
		totals := allocate[region.Measurement](c, "the intensities", rows)
		for i, m := range must(pieces.Measure(c.floats(c.arrayLike("intensity_image", labels)))) {
			if t := &totals[rowOf[i]]; t.Cells == 0 {
				*t = m
			} else if m.Cells > 0 {
				*t = region.Measurement{Cells: t.Cells + m.Cells, Sum: t.Sum + m.Sum, Min: min(t.Min, m.Min), Max: max(t.Max, m.Max)}
			}
		}
		c.returnIntensities(totals)
	}
	return nil
}

type labelSorter interface {
	sortLabels(*call, []region.Stats) (rowOf []int, rows int)
}

// sortLabels returns the column of labels to Python, and the row of each piece.
func (v view[T]) sortLabels(c *call, pieces []region.Stats) (rowOf []int, rows int) {
	labels, rowOf := allocate[T](c, "label", len(pieces)), allocate[int](c, "label", len(pieces))
	for i, piece := range pieces {
		labels[i] = v.At(piece.First.X, piece.First.Y)
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	for i, piece := range pieces {
		rowOf[i], _ = slices.BinarySearch(labels, v.At(piece.First.X, piece.First.Y))
	}
	returnArray(c, "label", labels)
	return rowOf, len(labels)
}

func (c *call) returnIntensities(totals []region.Measurement) {
	for j, name := range []string{"intensity_mean", "intensity_min", "intensity_max"} {
		column := allocate[float64](c, name, len(totals))
		for i, t := range totals {
			if column[i] = [...]float64{t.Sum / float64(t.Cells), t.Min, t.Max}[j]; t.Cells == 0 {
				column[i] = math.NaN()
			}
		}
		returnArray(c, name, column)
	}
}
