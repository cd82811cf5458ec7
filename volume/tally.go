package volume

import (
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/exact"
	"github.com/gridflood/gridflood/region"
)

// Region describes one region.
type Region struct {
	// Area is the number of cells.
	Area int64
	// Perimeter counts the cell faces that face anything but the region itself, the
	// volume's border included.
	Perimeter int64
	// Faces is how many of those look along x, y and z, for measuring the surface where
	// cells are not cubes.
	Faces [3]int64
	// Box is the smallest that holds the region.
	Box Box
	// First is the region's first cell, slice by slice and row by row.
	First Point
	// Centroid is the mean position of the cells.
	Centroid Vector
	// Enclosed is set if no cell lies on the volume's border.
	Enclosed bool
	// MajorAxis and MinorAxis are set if Options.Axes is. They are the lengths of the
	// longest and the shortest axis of the ellipsoid that has the second moments of the
	// cells' centres, as in scikit-image's regionprops.
	MajorAxis, MinorAxis float64
	// Piece is the number of the region's first piece: see [Stream]. Sorting regions by
	// it gives the order of their numbers, unless they are labels.
	Piece int64
	// Value is the value of its cells, in the type of Volume.Values, or else nil.
	Value any
	// Counts has an entry for each of Volume.Marks.
	Counts []int64
	// Measurements has an entry for each of Volume.Measures.
	Measurements []region.Measurement
}

func (r *Region) clone() Region {
	c := *r
	c.Counts, c.Measurements = slices.Clone(r.Counts), slices.Clone(r.Measurements)
	return c
}

// tally is what is known of a region so far, in integers, so that its parts add up to
// the same in any order.
type tally struct {
	piece int64
	key   uint64
	area  int64
	// pairs counts the pairs of its cells that are neighbours along x, y and z.
	pairs [3]int64
	// sums are those of the cells' positions.
	sums           [3]uint64
	least, most    [3]int32
	firstX, firstY int32
	extras         *extras // nil if the stream has none
}

// addRun adds the cells [x0, x1) of a row, which come after all that it has.
func (t *tally) addRun(x0, x1, y, z int32) {
	if t.area == 0 {
		t.least, t.firstX, t.firstY = [3]int32{x0, y, z}, x0, y
	}
	n := uint64(x1 - x0)
	t.area += int64(n)
	t.pairs[0] += int64(n) - 1
	t.sums[0] += n * uint64(x0+x1-1) / 2
	t.sums[1] += n * uint64(y)
	t.sums[2] += n * uint64(z)
	t.least[0], t.least[1] = min(t.least[0], x0), min(t.least[1], y)
	t.most[0], t.most[1], t.most[2] = max(t.most[0], x1-1), max(t.most[1], y), z
}

// add adds a part whose first cell comes later.
func (t *tally) add(later *tally) {
	t.area += later.area
	for axis := range 3 {
		t.pairs[axis] += later.pairs[axis]
		t.sums[axis] += later.sums[axis]
		t.least[axis], t.most[axis] = min(t.least[axis], later.least[axis]), max(t.most[axis], later.most[axis])
	}
	if t.extras != nil {
		t.extras.add(later.extras)
	}
}

// finish writes what every region has, in a volume of the given size.
func (t *tally) finish(r *Region, size Point) {
	r.Piece, r.Area, r.Perimeter = t.piece, t.area, 0
	for axis, pairs := range t.pairs {
		r.Faces[axis] = 2 * (t.area - pairs)
		r.Perimeter += r.Faces[axis]
	}
	least, end := Point{int(t.least[0]), int(t.least[1]), int(t.least[2])}, Point{int(t.most[0]) + 1, int(t.most[1]) + 1, int(t.most[2]) + 1}
	r.Box, r.First = Box{least, end}, Point{int(t.firstX), int(t.firstY), least.Z}
	n := float64(t.area)
	r.Centroid = Vector{float64(t.sums[0]) / n, float64(t.sums[1]) / n, float64(t.sums[2]) / n}
	r.Enclosed = min(least.X, least.Y, least.Z) > 0 && end.X < size.X && end.Y < size.Y && end.Z < size.Z
}

// extras is what only some streams know of a region.
type extras struct {
	counts   []int64 // of Volume.Marks, and then of Seeds
	measures []measure
	moments  *moments
}

func (e *extras) add(other *extras) {
	for i, n := range other.counts {
		e.counts[i] += n
	}
	for i, m := range other.measures {
		e.measures[i].add(m)
	}
	if e.moments != nil {
		e.moments.add(other.moments)
	}
}

// measure is a region.Measurement in which the order of the pieces does not show.
type measure struct {
	cells    int64
	sum      exact.Sum
	min, max float64
}

func measureOf(m region.Measurement) measure { return measure{m.Cells, exact.Of(m.Sum), m.Min, m.Max} }

func (m *measure) add(other measure) {
	if m.cells == 0 {
		*m = other
	} else if other.cells != 0 {
		m.sum.Add(other.sum)
		m.cells, m.min, m.max = m.cells+other.cells, math.Min(m.min, other.min), math.Max(m.max, other.max)
	}
}

func (m *measure) finish() region.Measurement {
	return region.Measurement{Cells: m.cells, Sum: m.sum.Float(), Min: m.min, Max: m.max}
}
