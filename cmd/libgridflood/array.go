package main

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
)

// array is a NumPy array, where it lies. One of one axis is a map of one row, and
// one of three is a map of its slices, one below the other.
type array struct {
	*value
	width, height int
	// depth is 0 unless the array is a volume, and has cells.
	depth int
	// cells is a view[T]. A topic gives that type a method for what must be done in
	// the array's own type, and finds it by a type assertion.
	cells cells
	// masked is the mask of a masked array, or nil.
	masked *array
}

// cells is what every view can do.
type cells interface {
	// grid returns the *grid.Grid[T].
	grid() any
	pack(dst *grid.Mask, y0, y1 int, s selection)
	copyFloats(dst *grid.Grid[float64])
}

// view is the cells of an array. Those of a bool array are uint8.
type view[T grid.Number] struct{ *grid.Grid[T] }

func (v view[T]) grid() any { return v.Grid }

func viewOf[T grid.Number](a *array) cells {
	g := &grid.Grid[T]{Width: a.width, Height: a.height, Stride: int(a.rowStride)}
	if a.height > 0 {
		g.Cells = unsafe.Slice((*T)(a.data), (a.height-1)*g.Stride+a.width)
	}
	return view[T]{g}
}

var views = map[string]func(*array) cells{
	"b1": viewOf[uint8], "f4": viewOf[float32], "f8": viewOf[float64],
	"u1": viewOf[uint8], "u2": viewOf[uint16], "u4": viewOf[uint32], "u8": viewOf[uint64],
	"i1": viewOf[int8], "i2": viewOf[int16], "i4": viewOf[int32], "i8": viewOf[int64],
}

// array returns an argument of one or two axes, or nil for None. Beside a volume it may have three.
func (c *call) array(name string) *array {
	if v := c.argument(name, "an array", arrayKind); v != nil && c.axes != 3 && v.axes != 1 && v.axes != 2 {
		refuse("ValueError", "%s must have one or two axes, not %d", name, v.axes)
	}
	return c.mapOrVolume(name)
}

// mapOrVolume is array for a function that also has a form for three axes.
func (c *call) mapOrVolume(name string) *array {
	v := c.argument(name, "an array", arrayKind)
	if v == nil {
		return nil
	}
	if v.axes < 1 || v.axes > 3 {
		refuse("ValueError", "%s must have one, two or three axes, not %d", name, v.axes)
	}
	if c.axes == 0 {
		c.axes = int(v.axes)
	}
	a := &array{value: v, masked: c.array(name + ".mask")}
	if v.size() > 0 { // An empty array may have any number of rows.
		a.width, a.height = int(v.shape[2]), int(v.shape[0]*v.shape[1])
		if v.axes == 3 {
			a.depth = int(v.shape[0])
		}
	}
	a.cells = views[trimmed(v.dtype[:])](a)
	return a
}

// arrayLike is array for an argument that must have the shape of another.
func (c *call) arrayLike(name string, other *array) *array {
	a := c.array(name)
	if a != nil && !a.sameShape(other) {
		refuse("ValueError", "%s has the shape %s, but %s has %s", name, a.shapeText(), other.key(), other.shapeText())
	}
	return a
}

func (a *array) sameShape(other *array) bool { return a.axes == other.axes && a.shape == other.shape }

func (a *array) shapeText() string {
	switch a.axes {
	case 1:
		return fmt.Sprintf("(%d,)", a.shape[2])
	case 3:
		return fmt.Sprintf("(%d, %d, %d)", a.shape[0], a.shape[1], a.shape[2])
	}
	return fmt.Sprintf("(%d, %d)", a.shape[1], a.shape[2])
}

func (a *array) isBool() bool { return a.dtype[0] == 'b' }

func (a *array) isInteger() bool { return a.dtype[0] == 'i' || a.dtype[0] == 'u' }

// overlaps reports whether two arrays without gaps share memory.
func (a *array) overlaps(b *array) bool {
	end := func(a *array) uintptr { return uintptr(a.data) + uintptr(a.size())*uintptr(a.dtype[1]-'0') }
	return uintptr(a.data) < end(b) && uintptr(b.data) < end(a)
}

// gridOf returns the cells of an array that Python made of that type.
func gridOf[T grid.Number](a *array) *grid.Grid[T] { return a.cells.grid().(*grid.Grid[T]) }

// floats returns an array as float64, with NaN where it is masked. It copies only
// if it must.
func (c *call) floats(a *array) *grid.Grid[float64] {
	if g, ok := a.cells.grid().(*grid.Grid[float64]); ok && a.masked == nil {
		return g
	}
	g := gridLike[float64](c, a.key()+" as float64", a)
	a.cells.copyFloats(g)
	if a.masked != nil {
		for p := range c.nonZero(a.masked).Cells() {
			g.Set(p.X, p.Y, math.NaN())
		}
	}
	return g
}

func (v view[T]) copyFloats(dst *grid.Grid[float64]) { convert(dst, v.Grid) }

// convert copies the cells of a grid into one of the same size.
func convert[To, From grid.Number](dst *grid.Grid[To], src *grid.Grid[From]) {
	for y := range src.Height {
		row := dst.Row(y)
		for x, cell := range src.Row(y) {
			row[x] = To(cell)
		}
	}
}
