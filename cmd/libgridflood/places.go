package main

import (
	"image"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
)

// places is an argument that names cells of a map, by a mask or by coordinates.
type places struct {
	// mask is nil for coordinates.
	mask   *grid.Mask
	points []image.Point
}

// places reads a mask of the map's shape, or coordinates with the row first. What
// could be either is a mask only if it is of bools. As a selector does, a mask
// passes over the cells that are not open.
func (c *call) places(name string, on *array, open func() *grid.Mask) places {
	a := c.array(name)
	if a == nil {
		refuse("TypeError", "%s must be a mask or coordinates, not None", name)
	}
	listed := a.size() == 0 || a.width == c.axes && a.axes < 3 || c.axes == 1 && a.axes == 1
	if a.isBool() || !listed && a.sameShape(on) {
		mask := c.nonZero(c.arrayLike(name, on))
		check(mask.And(open()))
		return places{mask: mask}
	}
	if !listed {
		refuse("ValueError", "%s has the shape %s, but must be a mask of the shape %s or coordinates of the shape (n, %d)",
			name, a.shapeText(), on.shapeText(), c.axes)
	}
	numbers, points := c.floats(a), allocate[image.Point](c, name, a.size()/c.axes)
	at := func(i int) int { return coordinate(name, numbers.At(i%a.width, i/a.width)) }
	for i := range points {
		if points[i].X = at((i+1)*c.axes - 1); c.axes > 1 {
			points[i].Y = at((i+1)*c.axes - 2)
		}
		if c.axes == 3 {
			points[i] = inSlices(name, at(3*i), points[i], on, open())
		}
	}
	return places{points: points}
}

// inSlices returns where an open cell of slice z lies among all the slices of a volume.
func inSlices(name string, z int, p image.Point, on *array, open *grid.Mask) image.Point {
	rows := int(on.shape[1])
	switch {
	case z < 0 || z >= on.depth || !p.In(image.Rect(0, 0, on.width, rows)):
		refuse("ValueError", "%s holds (%d, %d, %d), which is outside the shape %s", name, z, p.Y, p.X, on.shapeText())
	case !open.At(p.X, z*rows+p.Y):
		refuse("ValueError", "%s holds (%d, %d, %d), which is a closed cell", name, z, p.Y, p.X)
	}
	return image.Pt(p.X, z*rows+p.Y)
}

// placeList is places as a list, in row order for a mask.
func (c *call) placeList(name string, on *array, open func() *grid.Mask) []image.Point {
	p := c.places(name, on, open)
	if p.mask == nil {
		return p.points
	}
	return slices.AppendSeq(allocate[image.Point](c, name, int(p.mask.Count()))[:0], p.mask.Cells())
}

// placeMask is places as a mask, or nil for None.
func (c *call) placeMask(name string, on *array, open func() *grid.Mask) *grid.Mask {
	if !c.has(name) {
		return nil
	}
	p := c.places(name, on, open)
	if p.mask == nil {
		check(moves.CheckOnMap(name, p.points, on.width, on.height))
		p.mask = c.newMask(on.width, on.height)
		for _, at := range p.points {
			p.mask.Set(at.X, at.Y, true)
		}
	}
	return p.mask
}

// returnPoints returns an array with a row of coordinates for each point.
func (c *call) returnPoints(name string, points []image.Point) {
	returnArray(c, name, c.appendPoints(allocate[int64](c, name, len(points)*c.axes)[:0], points), len(points), c.axes)
}

func (c *call) appendPoints(coordinates []int64, points []image.Point) []int64 {
	for _, p := range points {
		if c.axes > 1 {
			coordinates = append(coordinates, int64(p.Y))
		}
		coordinates = append(coordinates, int64(p.X))
	}
	return coordinates
}
