package region

import (
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

// values is a grid of any number type. It is called for a row or a run, never
// for each cell.
type values interface {
	// selection checks m against the grid. For a nil m it returns the cells
	// that are not NaN, in spare.
	selection(m, spare *grid.Mask) (*grid.Mask, error)
	// equal compares n cells from a on with n from b on, as simd.Equal does.
	equal(dst []uint64, a, b image.Point, n int)
	// key is the same for two cells exactly if equal says that they are.
	key(x, y int) uint64
	// fromKey returns the value that has the key, in the grid's type. It does
	// not read the grid.
	fromKey(key uint64) any
}

func valuesOf(g any) (values, error) {
	switch g := g.(type) {
	case *grid.Grid[uint8]:
		return (*valueGrid[uint8])(g), nil
	case *grid.Grid[int8]:
		return (*valueGrid[int8])(g), nil
	case *grid.Grid[uint16]:
		return (*valueGrid[uint16])(g), nil
	case *grid.Grid[int16]:
		return (*valueGrid[int16])(g), nil
	case *grid.Grid[uint32]:
		return (*valueGrid[uint32])(g), nil
	case *grid.Grid[int32]:
		return (*valueGrid[int32])(g), nil
	case *grid.Grid[uint64]:
		return (*valueGrid[uint64])(g), nil
	case *grid.Grid[int64]:
		return (*valueGrid[int64])(g), nil
	case *grid.Grid[uint]:
		return (*valueGrid[uint])(g), nil
	case *grid.Grid[int]:
		return (*valueGrid[int])(g), nil
	case *grid.Grid[uintptr]:
		return (*valueGrid[uintptr])(g), nil
	case *grid.Grid[float32]:
		return (*valueGrid[float32])(g), nil
	case *grid.Grid[float64]:
		return (*valueGrid[float64])(g), nil
	}
	return nil, fmt.Errorf("the values are a %T, not a *grid.Grid of a built-in number type", g)
}

type valueGrid[T grid.Number] grid.Grid[T]

func (v *valueGrid[T]) isFloat() bool { return T(1)/2 != 0 }

func (v *valueGrid[T]) selection(m, spare *grid.Mask) (*grid.Mask, error) {
	g := (*grid.Grid[T])(v)
	if err := g.Validate(); err != nil {
		return nil, err
	}
	if m != nil {
		return m, checkSize("the grid of values", g.Width, g.Height, m)
	}
	resize(spare, g.Width, g.Height)
	for y := range g.Height {
		missing := spare.Row(y)
		clear(missing)
		if !v.isFloat() {
			continue
		}
		for x, value := range g.Row(y) {
			if value != value {
				missing[x/64] |= 1 << (x % 64)
			}
		}
	}
	spare.Invert()
	return spare, nil
}

func (v *valueGrid[T]) equal(dst []uint64, a, b image.Point, n int) {
	simd.Equal(dst, v.Cells[a.Y*v.Stride+a.X:][:n], v.Cells[b.Y*v.Stride+b.X:][:n])
}

func (v *valueGrid[T]) key(x, y int) uint64 {
	switch value := v.Cells[y*v.Stride+x]; {
	case !v.isFloat() || value == 0:
		return uint64(value)
	case value != value:
		return math.Float64bits(math.NaN())
	default:
		return math.Float64bits(float64(value))
	}
}

func (v *valueGrid[T]) fromKey(key uint64) any {
	if v.isFloat() {
		return T(math.Float64frombits(key))
	}
	return T(key)
}
