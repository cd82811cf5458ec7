package grid

// CellSize is the size of a cell on the ground. On a map in longitude and latitude
// it differs from row to row.
type CellSize struct {
	// Width and Height are measured through the centre.
	Width, Height float64
	// Top and Bottom are the lengths of those sides.
	Top, Bottom float64
	Area        float64
}

// RowSizes gives the size of the cells of row y. It may be called from several goroutines.
type RowSizes func(y int) CellSize
