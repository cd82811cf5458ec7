package escape

import (
	"encoding/binary"
	"math"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/simd"
)

// hazardSteps holds the hazard's steps to each cell, or -1.
type hazardSteps struct {
	steps []int32
	// A front that read those would touch eight rows in each tile. So they are
	// repeated a tile to a cache line, as bytes above the tile's least, up to 255.
	least []uint32
	above []simd.Tile

	board  *board
	width  int
	warmth uint32 // keeps the reads of warm from being compiled away
}

func (h *hazardSteps) tile(b *board, width, height, workers int) {
	h.board, h.width = b, width
	h.least, h.above = make([]uint32, len(b.tiles)), mem.Make[simd.Tile](len(b.tiles))
	parallel.For(min(parallel.Workers(workers), len(h.steps)>>18+1), (height+7)/8, func(_, row int) {
		y, first := 8*row, b.patchOf(0, 8*row).tile
		for x := 0; x < width; x += 8 {
			var block [8][8]int32
			for j := range block {
				if at := (y+j)*width + x; y+j < height && x+8 <= width {
					block[j] = [8]int32(h.steps[at:])
				} else if block[j] = [8]int32{-1, -1, -1, -1, -1, -1, -1, -1}; y+j < height {
					copy(block[j][:], h.steps[at:at+width-x])
				}
			}
			h.least[first+x/8] = narrow(&h.above[first+x/8], &block)
		}
	})
}

// narrow returns the least of a block, in which -1 counts as the greatest, and
// writes how far each cell is above it.
func narrow(above *simd.Tile, block *[8][8]int32) uint32 {
	least := uint32(math.MaxUint32)
	for j := range block {
		r := &block[j]
		least = min(least, min(min(uint32(r[0]), uint32(r[1])), min(uint32(r[2]), uint32(r[3]))),
			min(min(uint32(r[4]), uint32(r[5])), min(uint32(r[6]), uint32(r[7]))))
	}
	over := func(steps int32) uint64 { return uint64(min(uint32(steps)-least, 255)) }
	for j := range block {
		r := &block[j]
		binary.LittleEndian.PutUint64(above[8*j:], over(r[0])|over(r[1])<<8|over(r[2])<<16|over(r[3])<<24|
			over(r[4])<<32|over(r[5])<<40|over(r[6])<<48|over(r[7])<<56)
	}
	return least
}

// warm brings a front's tiles into the cache. In a loop this short the reads overlap.
func (h *hazardSteps) warm(front []simd.Stamp) {
	var sum uint32
	for _, v := range front {
		sum += h.least[v.Tile()] + uint32(h.above[v.Tile()][0])
	}
	h.warmth = sum
}

// reachedBy returns the cells of p that the hazard takes within so many steps.
// It must take them all at some time.
func (h *hazardSteps) reachedBy(steps int32, p patch) (reached uint64) {
	switch limit := steps - int32(h.least[p.tile]); {
	case limit < 0:
	case limit < 255:
		var within [1]uint64
		simd.PackRange(within[:], h.above[p.tile][:], 0, uint8(limit))
		return p.cells & within[0]
	default:
		x, y := h.board.corner(p.tile)
		for cells := p.cells; cells != 0; cells &= cells - 1 {
			if bit := simd.LowestBit(cells); h.steps[(y+bit>>3)*h.width+x+bit&7] <= steps {
				reached |= cells & -cells
			}
		}
	}
	return reached
}
