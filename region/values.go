package region

import (
	"image"
	"reflect"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/cells"
)

// values is a grid of any number type. It is called for a row or a run, never
// for each cell.
type values interface {
	// selection checks m against the grid. For a nil m it returns the cells
	// that are not NaN, nor 0 if they are labels, in spare.
	selection(m, spare *grid.Mask, labels bool) (*grid.Mask, error)
	// equal compares n cells from a on with n from b on, as cells.Equal does.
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
	cell, err := cells.TypeOf(g)
	if err != nil {
		return nil, nil, err
	}
	return views[cell.Kind()](reflect.ValueOf(g).UnsafePointer()), cell, nil
}

var views = [reflect.UnsafePointer + 1]func(unsafe.Pointer) values{
	reflect.Int: viewAs[int], reflect.Int8: viewAs[int8], reflect.Int16: viewAs[int16], reflect.Int32: viewAs[int32], reflect.Int64: viewAs[int64],
	reflect.Uint: viewAs[uint], reflect.Uint8: viewAs[uint8], reflect.Uint16: viewAs[uint16], reflect.Uint32: viewAs[uint32], reflect.Uint64: viewAs[uint64],
	reflect.Uintptr: viewAs[uintptr], reflect.Float32: viewAs[float32], reflect.Float64: viewAs[float64],
}

func viewAs[T grid.Number](g unsafe.Pointer) values { return (*valueGrid[T])(g) }

type valueGrid[T grid.Number] grid.Grid[T]

func (v *valueGrid[T]) isFloat() bool { return cells.IsFloat[T]() }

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
	cells.Select(dst, (*grid.Grid[T])(v).Row(y), labels)
}

func (v *valueGrid[T]) equal(dst []uint64, a, b image.Point, n int) {
	cells.Equal(dst, v.Cells[a.Y*v.Stride+a.X:][:n], v.Cells[b.Y*v.Stride+b.X:][:n])
}

func (v *valueGrid[T]) key(x, y int) uint64 { return cells.Key(v.Cells[y*v.Stride+x]) }

func (v *valueGrid[T]) fromKey(key uint64) any { return v.valueOf(key) }

func (v *valueGrid[T]) valueOf(key uint64) T { return cells.FromKey[T](key) }

func (v *valueGrid[T]) fromKeys(keys []uint64) any {
	all := make([]T, len(keys))
	for i, key := range keys {
		all[i] = v.valueOf(key)
	}
	return all
}

func (v *valueGrid[T]) order(key uint64) uint64 { return cells.Order[T](key) }

func (*valueGrid[T]) kind() values { return (*valueGrid[T])(nil) }
