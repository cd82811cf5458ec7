package escape

import (
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/tiles"
)

// hazardFront returns a search over the cells that are open to the hazard, with
// its sources queued.
func (r *Race) hazardFront(memory *budget.Account) (*tiles.Front, error) {
	f := new(tiles.Front)
	if f.Reset(r.open, nil, memory); memory.Err() == nil && r.options.Hazard != nil {
		tiles.Each(r.options.Hazard, nil, func(column, row int, cells uint64) { f.Reach(f.Index(column, row), cells, 0) })
	}
	return f, memory.Err()
}

const visitsPerBatch = 128

// An exitTable has the ways out of each tile, at the place in the tile's Tag.
// Tiles without any share place 0.
type exitTable []uint64

func newExitTable() exitTable { return exitTable{0} }

func (e *exitTable) add(f *tiles.Front, tile int, cells uint64, memory *budget.Account) {
	t := &f.Tiles[tile]
	if t.Tag == 0 {
		if memory.Err() != nil || !budget.Grow(memory, (*[]uint64)(e), 1) {
			return
		}
		t.Tag, *e = int32(len(*e)), append(*e, 0)
	}
	(*e)[t.Tag] |= cells
}

func countCells(visits []tiles.Visit) (cells int) {
	for i := range visits {
		cells += bits.OnesCount64(visits[i].Cells)
	}
	return cells
}
