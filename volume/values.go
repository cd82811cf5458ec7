package volume

import (
	"image"
	"reflect"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/cells"
	"github.com/gridflood/gridflood/internal/mem"
)

// values is a grid of any number type. It is called for a slice, a row or a run,
// never for each cell.
type values interface {
	raster
	// grid returns the *grid.Grid, of the built-in type that underlies the cells.
	grid() any
	cellBytes() int
	// slice returns a part with no gaps between its rows. If that has to be a copy,
	// or own asks for one, it is in the memory of *spare.
	slice(r image.Rectangle, own bool, spare *values) values
	// equal compares the cells [from, to) of a slice with those of other that are offset
	// later, as cells.Equal does.
	equal(dst []uint64, other values, offset, from, to int)
	selectRow(dst []uint64, y int, labels bool)
	zerosOfRow(dst []uint64, y int)

	key(x, y int) uint64
	// allAre reports whether some cells of row y have the key, and fill gives it to them.
	allAre(key uint64, x0, x1, y int) bool
	fill(key uint64, x0, x1, y int)
	// The rest do not read the grid. keys returns those of a slice of its type.
	keys(list any) []uint64
	fromKey(key uint64) any
	order(key uint64) uint64
}

func valuesOf(g any) (values, error) {
	cell, err := cells.TypeOf(g)
	if err != nil {
		return nil, err
	}
	v := views[cell.Kind()](reflect.ValueOf(g).UnsafePointer())
	return v, v.Validate()
}

var views = [...]func(unsafe.Pointer) values{
	reflect.Int: view[int], reflect.Int8: view[int8], reflect.Int16: view[int16], reflect.Int32: view[int32], reflect.Int64: view[int64],
	reflect.Uint: view[uint], reflect.Uint8: view[uint8], reflect.Uint16: view[uint16], reflect.Uint32: view[uint32], reflect.Uint64: view[uint64],
	reflect.Uintptr: view[uintptr], reflect.Float32: view[float32], reflect.Float64: view[float64],
}

func view[T grid.Number](g unsafe.Pointer) values { return typed[T]{(*grid.Grid[T])(g)} }

type typed[T grid.Number] struct{ *grid.Grid[T] }

func (v typed[T]) grid() any    { return v.Grid }
func (typed[T]) cellBytes() int { return int(unsafe.Sizeof(T(0))) }

func (v typed[T]) slice(r image.Rectangle, own bool, spare *values) values {
	part := v.SubGrid(r)
	if !own && part.Stride == part.Width {
		return typed[T]{part}
	}
	if *spare == nil {
		*spare = typed[T]{&grid.Grid[T]{Cells: mem.Make[T](r.Dx() * r.Dy()), Width: r.Dx(), Height: r.Dy(), Stride: r.Dx()}}
	}
	for y := range part.Height {
		copy((*spare).(typed[T]).Row(y), part.Row(y))
	}
	return *spare
}

func (v typed[T]) equal(dst []uint64, other values, offset, from, to int) {
	cells.Equal(dst, v.Cells[from:to], other.(typed[T]).Cells[from+offset:])
}

func (v typed[T]) selectRow(dst []uint64, y int, labels bool) { cells.Select(dst, v.Row(y), labels) }
func (v typed[T]) zerosOfRow(dst []uint64, y int)             { cells.Zeros(dst, v.Row(y)) }

func (v typed[T]) key(x, y int) uint64 { return cells.Key(v.Cells[y*v.Stride+x]) }

func (v typed[T]) allAre(key uint64, x0, x1, y int) bool {
	value := cells.FromKey[T](key)
	for _, cell := range v.Row(y)[x0:x1] {
		if cell != value {
			return false
		}
	}
	return true
}

func (v typed[T]) fill(key uint64, x0, x1, y int) {
	value, run := cells.FromKey[T](key), v.Row(y)[x0:x1]
	for x := range run {
		run[x] = value
	}
}

func (typed[T]) fromKey(key uint64) any  { return cells.FromKey[T](key) }
func (typed[T]) order(key uint64) uint64 { return cells.Order[T](key) }

func (typed[T]) keys(list any) []uint64 {
	keys := make([]uint64, len(list.([]T)))
	for i, value := range list.([]T) {
		keys[i] = cells.Key(value)
	}
	return keys
}
