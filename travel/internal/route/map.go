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

// Map is a prepared map. Searches only read it, and none may run while it is changed.
type Map struct {
	width, height int
	moves         moves.Set
	prices        Costs
	norm          norm
	rows, columns lines // columns only if the map began with jumps
	jumps         bool
	links         moves.Links
	linkEnds      boxes
	regions       regions
	landmarks     landmarks
	memory        *budget.Budget
}

// NewMap prepares a map of at most math.MaxInt32 cells. It does not keep open.
func NewMap(open *bitmap.Bitmap, set moves.Set, links moves.Links, prices Costs, workers int, memory *budget.Account) (*Map, error) {
	m := &Map{width: open.Width, height: open.Height, moves: set, links: links, prices: prices, norm: newNorm(&set), memory: memory.From}
	if err := m.FindRegions(open, workers); err != nil {
		return nil, err
	}
	m.rows = newLines(open, memory)
	if m.jumps = prices.Around == nil && canJump(&set); m.jumps {
		columns, err := open.Transposed(memory)
		if err != nil {
			return nil, err
		}
		m.columns = newLines(columns, memory)
	}
	if m.placeLinks(memory); m.jumps && memory.Err() == nil {
		m.rows.markStops(0, len(m.rows.words)-1, m.cuts())
		m.columns.markStops(0, len(m.columns.words)-1, m.cuts())
	}
	return m, memory.Err()
}

// hasStops reports whether the lines are fit for jumps.
func (m *Map) hasStops() bool { return len(m.columns.words) > 0 }

// cuts reports whether a diagonal step may pass a closed cell.
func (m *Map) cuts() bool { return m.moves.Count == 8 && m.moves.Sides < 2 }

// Change opens or closes a cell, which may have got cheaper, and takes the costs as they
// now are. It takes O(1), and lets go of whatever might no longer be true.
func (m *Map) Change(x, y int, open, cheaper bool, prices Costs) {
	m.prices, m.jumps = prices, prices.Around == nil && m.hasStops()
	if m.HasLandmarks() && (cheaper || open && m.landmarks.cells[m.cell(x, y)][0] == 0) {
		m.dropLandmarks()
	}
	place := m.rows.place(y, x)
	if open == m.rows.isOpen(place) {
		return
	}
	// Cells in separate regions stay so when one is closed.
	if m.regions.stale = true; open {
		m.dropRegions()
	}
	if m.rows.flip(place); m.hasStops() {
		m.columns.flip(m.columns.place(x, y))
		m.rows.markStopsAround(place, m.cuts())
		m.columns.markStopsAround(m.columns.place(x, y), m.cuts())
	}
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
