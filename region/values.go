package region

import (
	"fmt"
	"image"
	"math"
	"reflect"
	"strings"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region/internal/kernel"
)

// values is a grid of any number type. It is called for a row or a run, never
// for each cell.
type values interface {
	// selection checks m against the grid. For a nil m it returns the cells
	// that are not NaN, nor 0 if they are labels, in spare.
	selection(m, spare *grid.Mask, labels bool) (*grid.Mask, error)
	// equal compares n cells from a on with n from b on, as kernel.Equal does.
	equal(dst []uint64, a, b image.Point, n int)
	// key is the same for two cells exactly if equal says that they are.
	key(x, y int) uint64
	// fromKey returns the value that has the key, in the built-in type. It does
	// not read the grid.
	fromKey(key uint64) any
	// fromKeys is fromKey for a slice, and order returns a number that rises with
	// a key's value. Neither reads the grid, and kind returns them without it.
	fromKeys(keys []uint64) any
	order(key uint64) uint64
	kind() values
}

// valuesOf views a grid as one of the built-in type that underlies its cells. It
// also returns the type that they have.
func valuesOf(g any) (values, reflect.Type, error) {
	t := reflect.TypeOf(g)
	if t != nil && t.Kind() == reflect.Pointer && t.Elem().PkgPath() == gridPackage && strings.HasPrefix(t.Elem().Name(), "Grid[") {
		cell := t.Elem().Field(0).Type.Elem()
		if view := views[cell.Kind()]; view != nil {
			return view(reflect.ValueOf(g).UnsafePointer()), cell, nil
		}
	}
	return nil, nil, fmt.Errorf("the values are a %T, not a *grid.Grid of a number type", g)
}

var gridPackage = reflect.TypeFor[grid.Mask]().PkgPath()

var views = [reflect.UnsafePointer + 1]func(unsafe.Pointer) values{
	reflect.Int: viewAs[int], reflect.Int8: viewAs[int8], reflect.Int16: viewAs[int16], reflect.Int32: viewAs[int32], reflect.Int64: viewAs[int64],
	reflect.Uint: viewAs[uint], reflect.Uint8: viewAs[uint8], reflect.Uint16: viewAs[uint16], reflect.Uint32: viewAs[uint32], reflect.Uint64: viewAs[uint64],
	reflect.Uintptr: viewAs[uintptr], reflect.Float32: viewAs[float32], reflect.Float64: viewAs[float64],
}

func viewAs[T grid.Number](g unsafe.Pointer) values { return (*valueGrid[T])(g) }

type valueGrid[T grid.Number] grid.Grid[T]

func (v *valueGrid[T]) isFloat() bool { return T(1)/2 != 0 }

func (v *valueGrid[T]) selection(m, spare *grid.Mask, labels bool) (*grid.Mask, error) {
	g := (*grid.Grid[T])(v)
	if err := g.Validate(); err != nil {
		return nil, err
	}
	if m != nil {
		return m, checkSize("the grid of values", g.Width, g.Height, m)
	}
	resize(spare, g.Width, g.Height)
	for y := range g.Height {
		v.selectRow(spare.Row(y), y, labels)
	}
	return spare, nil
}

// selectRow writes one row of the selection that a nil mask stands for.
func (v *valueGrid[T]) selectRow(dst []uint64, y int, labels bool) {
	row := (*grid.Grid[T])(v).Row(y)
	if clear(dst); labels {
		markZeros(dst, row)
	}
	for x := 0; v.isFloat() && x < len(row); x++ {
		if value := row[x]; value != value {
			dst[x/64] |= 1 << (x % 64)
		}
	}
	for i := range dst {
		dst[i] = ^dst[i]
	}
	if spare := 64*len(dst) - len(row); spare > 0 {
		dst[len(dst)-1] &= math.MaxUint64 >> spare
	}
}

// zeros is never written. It stands for as many cells of any type.
var zeros [1024]uint64

func markZeros[T grid.Number](dst []uint64, row []T) {
	none := unsafe.Slice((*T)(unsafe.Pointer(&zeros)), len(zeros))
	for x := 0; x < len(row); x += len(none) {
		kernel.Equal(dst[x/64:], row[x:min(x+len(none), len(row))], none)
	}
}

func (v *valueGrid[T]) equal(dst []uint64, a, b image.Point, n int) {
	kernel.Equal(dst, v.Cells[a.Y*v.Stride+a.X:][:n], v.Cells[b.Y*v.Stride+b.X:][:n])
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

func (v *valueGrid[T]) fromKey(key uint64) any { return v.valueOf(key) }

func (v *valueGrid[T]) valueOf(key uint64) T {
	if v.isFloat() {
		return T(math.Float64frombits(key))
	}
	return T(key)
}

func (v *valueGrid[T]) fromKeys(keys []uint64) any {
	all := make([]T, len(keys))
	for i, key := range keys {
		all[i] = v.valueOf(key)
	}
	return all
}

func (v *valueGrid[T]) order(key uint64) uint64 {
	const sign = 1 << 63
	var zero T
	switch {
	case v.isFloat() && key >= sign:
		return ^key
	case zero-1 < 0:
		return key ^ sign
	}
	return key
}

func (*valueGrid[T]) kind() values { return (*valueGrid[T])(nil) }
