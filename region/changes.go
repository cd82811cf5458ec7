package region

import (
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/cells"
)

// Changes says which cells were given another value.
type Changes struct {
	// Regions is the number of holes, depressions or small regions that were
	// changed, and Cells the number of their cells.
	Regions, Cells int64
	// Area is the area of those cells on Options.Ground if there is one, and otherwise Cells.
	Area float64
	// Mask has those cells.
	Mask *grid.Mask
}

// cellArea returns the area of a cell of row y, or 1 if there is no ground. It keeps
// 36 bits, so that a small region's area is the same in any order of addition.
func cellArea(g *Ground, y int) float64 {
	if g == nil {
		return 1
	}
	const dropped = 1<<17 - 1
	return math.Float64frombits((math.Float64bits(g.Sizes(y).Area) + dropped/2) &^ dropped)
}

// add counts a run of cells of some area each, and marks it.
func (c *Changes) add(y int, run rowRun, cell float64) {
	c.Cells += int64(run.x1 - run.x0)
	c.Area += float64(cell * run.length())
	markRun(c.Mask.Row(y), run)
}

func markRun(row []uint64, run rowRun) { cells.SetBits(row, int(run.x0), int(run.x1)) }
