// Package route finds the cheapest route between two sets of cells: by jump
// point search where all ground costs the same, and by A* elsewhere.
package route

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
)

// Ground gives the costs of a map.
type Ground struct {
	// Least is the cost of the cheapest open cell.
	Least float64
	// Around writes the cost of x, y to the last place of costs, and that of its
	// neighbour in direction d to place d for each bit d of directions. It is
	// nil if every open cell costs Least.
	Around func(costs *[9]float64, x, y int, directions uint8)
	// Enter chooses the enter rule over the mean rule.
	Enter bool
}

// Map is a prepared map. Searches only read it.
type Map struct {
	width, height int
	moves         moves.Set
	ground        Ground
	norm          norm
	rows, columns lanes // columns only for jumps
	jumps         bool
	regions       regions
}

// NewMap prepares a map of at most math.MaxInt32 cells. It does not keep open.
func NewMap(open *grid.Mask, set moves.Set, ground Ground, workers int) (*Map, error) {
	regions, err := findRegions(open, &set, workers)
	if err != nil {
		return nil, err
	}
	m := &Map{width: open.Width(), height: open.Height(), moves: set, ground: ground, norm: newNorm(&set), regions: regions}
	m.rows = rowsOf(open)
	m.jumps = ground.Around == nil && canJump(&set)
	if m.jumps {
		m.columns = m.rows.transposed(m.width, m.height)
		cuts := set.Count == 8 && set.Sides < 2
		m.rows.markStops(cuts)
		m.columns.markStops(cuts)
	}
	return m, nil
}

// Open reports whether a cell, which must be on the map, can be entered.
func (m *Map) Open(x, y int) bool { return m.rows.isOpen(m.rows.place(y, x)) }

func (m *Map) cell(x, y int) int32 { return int32(y*m.width + x) }

func (m *Map) point(cell int32) (x, y int) {
	return int(uint32(cell) % uint32(m.width)), int(uint32(cell) / uint32(m.width))
}
