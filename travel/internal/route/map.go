// Package route finds the cheapest route between two sets of cells: by jump
// point search where all ground costs the same, and by A* elsewhere.
package route

import (
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
)

// Costs gives the costs of a map.
type Costs struct {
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
	prices        Costs
	norm          norm
	rows, columns lines // columns only for jumps
	jumps         bool
	regions       regions
}

// NewMap prepares a map of at most math.MaxInt32 cells. It does not keep open.
func NewMap(open *bitmap.Bitmap, set moves.Set, prices Costs, workers int, memory *budget.Account) (*Map, error) {
	regions, err := findRegions(open, &set, workers, memory)
	if err != nil {
		return nil, err
	}
	m := &Map{width: open.Width, height: open.Height, moves: set, prices: prices, norm: newNorm(&set), regions: regions}
	m.rows = newLines(open, memory)
	if m.jumps = prices.Around == nil && canJump(&set); m.jumps {
		cuts := set.Count == 8 && set.Sides < 2
		m.rows.markStops(open, cuts)
		columns, err := open.Transposed(memory)
		if err != nil {
			return nil, err
		}
		m.columns = newLines(columns, memory)
		m.columns.markStops(columns, cuts)
	}
	return m, memory.Err()
}

// Bytes returns the memory of a Map and one Search, less the regions and the nodes.
func Bytes(width, height int) float64 {
	const withGoals = 4.0 / 3
	w, h := float64(width), float64(height)
	return withGoals*(linesBytes(width, height)+linesBytes(height, width)) + bitmap.Bytes(height, width) + w + h + 4*w*h
}

func (m *Map) cell(x, y int) int32 { return int32(y*m.width + x) }

func (m *Map) point(cell int32) (x, y int) {
	return int(uint32(cell) % uint32(m.width)), int(uint32(cell) / uint32(m.width))
}
