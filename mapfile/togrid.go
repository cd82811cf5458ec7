package mapfile

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// ToGrid returns the [Map.Samples] of m as T. It shares their memory if T is the
// [Header.Type], and otherwise converts a copy. A sample that T cannot hold
// exactly is an error, even if it stands for no-data.
func ToGrid[T grid.Number](m *Map) (*grid.Grid[T], error) {
	if m == nil {
		return nil, errNilMap
	}
	b, to := m.band, typeOf[T]()
	if b.Type == to {
		return gridOf[T](b), nil
	}
	g := grid.New[T](b.Width, b.Rows)
	if i := raster.ConvertExactly(raster.Band{Type: to, Bytes: raster.BytesOf(g.Cells)}, b); i >= 0 {
		return nil, m.errorf("%s cannot hold the %s of cell %d,%d", to, b.Type.AppendText(nil, b.At(i)), i%b.Width, i/b.Width)
	}
	return g, nil
}
