package job

import (
	"cmp"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// sampleKeys returns a function that gives equal numbers for the cells of m that
// hold one value, by their index.
func sampleKeys(m *mapfile.Map) func(i int) uint64 {
	if bytes, ok := m.Classes().(*grid.Grid[uint8]); ok {
		return func(i int) uint64 { return uint64(bytes.Cells[i]) }
	}
	cells := reflect.ValueOf(m.Classes()).Elem().FieldByName("Cells")
	return func(i int) uint64 {
		switch sample := cells.Index(i); {
		case sample.CanInt():
			return uint64(sample.Int())
		case sample.CanUint():
			return sample.Uint()
		default:
			return math.Float64bits(sample.Float())
		}
	}
}

// compareCells orders the values of cells: numbers by size, and then all else by its text.
func compareCells(a, b mapfile.Value) int {
	if !a.IsNumber || !b.IsNumber {
		return strings.Compare(a.Text, b.Text)
	}
	x, _ := strconv.ParseFloat(a.Text, 64)
	y, _ := strconv.ParseFloat(b.Text, 64)
	return cmp.Or(cmp.Compare(x, y), strings.Compare(a.Text, b.Text))
}
