// Package grid holds the types that every other Gridflood package speaks: a
// [Grid], which is a raster or 2D array of values; a [Mask], which is a binary
// image of one bit per cell; and [Conn], the choice of 4- or 8-connectivity.
// [Where] thresholds a grid, and [FromImage] and [ToImage] convert pictures.
//
// A position is x, y: column and row, from 0, from the top left.
package grid

import (
	"errors"
	"fmt"
	"image"
	"math"
	"unsafe"

	"github.com/gridflood/gridflood/internal/mem"
)

// Number is any integer or floating-point type.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

// Conn says which cells are neighbours.
type Conn int

const (
	// Four joins cells that share a side.
	Four Conn = iota
	// Eight also joins cells that share a corner.
	Eight
)

// String returns "4-connected" or "8-connected".
func (c Conn) String() string {
	switch c {
	case Four:
		return "4-connected"
	case Eight:
		return "8-connected"
	}
	return fmt.Sprintf("Conn(%d)", int(c))
}

// Validate returns an error unless c is Four or Eight.
func (c Conn) Validate() error {
	if c != Four && c != Eight {
		return fmt.Errorf("connectivity %d is neither grid.Four nor grid.Eight", int(c))
	}
	return nil
}

// Grid is a rectangle of values in row-major order. Filling in the fields
// wraps a slice of your own, such as the pixels of an image.Gray, without a copy.
type Grid[T any] struct {
	// Cells holds the cell x, y at Cells[y*Stride+x].
	Cells                 []T
	Width, Height, Stride int
}

// New returns a grid of zero values. If a side is negative, or the size is
// beyond the address space, the grid has no cells and fails [Grid.Validate].
func New[T any](width, height int) *Grid[T] {
	g := &Grid[T]{Width: width, Height: height, Stride: width}
	var cell T
	if addressable(width, height, int(unsafe.Sizeof(cell))) {
		g.Cells = mem.Make[T](width * height)
	}
	return g
}

// addressable reports whether make accepts width×height elements of that size.
func addressable(width, height, size int) bool {
	const maxBytes = min(math.MaxInt, 1<<46)
	if width < 0 || height < 0 {
		return false
	}
	return width == 0 || height <= maxBytes/max(size, 1)/width
}

// Validate returns an error if g is nil or its fields contradict each other.
// Every function that takes a grid calls it.
func (g *Grid[T]) Validate() error {
	switch {
	case g == nil:
		return errors.New("the grid is nil")
	case g.Width < 0 || g.Height < 0:
		return fmt.Errorf("the grid's size, %d×%d, is negative", g.Width, g.Height)
	case g.Width == 0 || g.Height == 0:
		return nil
	case g.Stride == 0:
		return fmt.Errorf("the grid has no Stride; for rows without gaps the stride is the width, %d", g.Width)
	case g.Stride < g.Width:
		return fmt.Errorf("the grid's stride, %d, is less than its width, %d", g.Stride, g.Width)
	case len(g.Cells) < g.Width || g.Height-1 > (len(g.Cells)-g.Width)/g.Stride:
		return fmt.Errorf("%d cells are too few for a %d×%d grid of stride %d", len(g.Cells), g.Width, g.Height, g.Stride)
	}
	return nil
}

// Bounds returns the rectangle of the grid's cells, which starts at 0, 0.
func (g *Grid[T]) Bounds() image.Rectangle { return image.Rectangle{Max: image.Pt(g.Width, g.Height)} }

// SubGrid returns the part of g that lies within r, sharing its memory. Unlike a
// sub-image, it counts its cells from 0, 0 again. A grid that fails
// [Grid.Validate] is returned as it is.
func (g *Grid[T]) SubGrid(r image.Rectangle) *Grid[T] {
	if g.Validate() != nil {
		return g
	}
	if r = r.Intersect(g.Bounds()); r.Empty() {
		return new(Grid[T])
	}
	first, end := r.Min.Y*g.Stride+r.Min.X, (r.Max.Y-1)*g.Stride+r.Max.X
	return &Grid[T]{Cells: g.Cells[first:end:end], Width: r.Dx(), Height: r.Dy(), Stride: g.Stride}
}

// Row returns the cells of row y. It shares their memory.
func (g *Grid[T]) Row(y int) []T {
	if g.Width == 0 {
		return nil
	}
	start := y * g.Stride
	return g.Cells[start : start+g.Width : start+g.Width]
}

// At returns the cell x, y, which must be on the grid.
func (g *Grid[T]) At(x, y int) T { return g.Row(y)[x] }

// Set changes the cell x, y, which must be on the grid.
func (g *Grid[T]) Set(x, y int, value T) { g.Row(y)[x] = value }
