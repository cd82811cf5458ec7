package tiles

import (
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/queue"
	"github.com/gridflood/gridflood/internal/simd"
)

// Painter turns the visits of a [Front] into each cell's number of steps. Writing
// a wide front straight into the result would miss the cache at every cell. Its
// steps go into a byte a cell instead, counted from when it entered the tile, so
// that a tile's are one cache line. A last pass in row order widens them.
type Painter struct {
	bytes []byteTile
	bases []int32
	// rest has the steps plus 1 of the cells that got no byte: those in corridors,
	// and those that the search came to much later than their tile, as in a maze.
	rest          []int32
	width, stride int
	perStride     uint64 // 2⁶⁴ ÷ stride, rounded up
}

// bytesPay is false for a strip so thin that its front is a few cells, and its
// tiles are mostly frame.
func bytesPay(width, height int) bool { return min(width, height) >= 16 }

// Reset readies the painter for a map of that size. rest must hold a 0 for each cell.
func (p *Painter) Reset(width, height int, rest []int32, memory *budget.Account) {
	stride, count := layout(width, height)
	if !bytesPay(width, height) {
		count = 0
	}
	*p = Painter{budget.Zeroed(memory, p.bytes, count), budget.Resize(memory, p.bases, count), rest, width, stride, math.MaxUint64/uint64(stride) + 1}
	for i := range p.bases {
		p.bases[i] = math.MaxInt32
	}
}

// Paint records a few hundred visits, whose steps must never fall. It may overwrite them.
func (p *Painter) Paint(visits []Visit) {
	// Bytes do not pay in corridors, where a visit has one cell.
	several := 0
	for _, v := range visits[max(0, len(visits)-8):] {
		several += queue.Bit(v.Cells&(v.Cells-1) != 0)
	}
	if several >= 3 && len(p.bytes) > 0 {
		visits = paintBytes(p.bytes, p.bases, visits)
	}
	rest, width, skew, perStride := p.rest, p.width, p.width-p.stride, p.perStride
	for _, v := range visits {
		row, _ := bits.Mul64(uint64(v.Tile()), perStride)
		corner := 8 * (int(row)*skew + int(v.Tile()) - width - 1)
		for cells := v.Cells; cells != 0; cells &= cells - 1 {
			i := simd.LowestBit(cells)
			rest[corner+i>>3*width+i&7] = v.Steps() + 1
		}
	}
}

// FinishRow turns row y of rest, or a copy of it, into the steps of its cells,
// with -1 for those of no visit.
func (p *Painter) FinishRow(row []int32, y int) {
	if len(p.bytes) == 0 {
		for x := range row {
			row[x]--
		}
		return
	}
	first := (y/8+1)*p.stride + 1
	addTileRow(row, p.bytes[first:], p.bases[first:], y)
}

// byteTile holds a byte for each of 8×8 cells, row by row. A byte above 0 stands
// for itself plus the tile's base, and 0 for no value.
type byteTile [64]uint8

// paintBytes gives the cells of visits their steps. A tile's base starts at
// math.MaxInt32, and becomes one less than its first visit's steps. Visits that
// are too far above the base for a byte are moved to the front of the slice, and
// returned.
func paintBytes(tiles []byteTile, bases []int32, visits []Visit) (late []Visit) {
	bases = bases[:len(tiles)]
	if simd.Vector() && len(tiles) > 0 && len(visits) > 0 {
		// A tile out of range makes the count -1, and so a panic.
		return visits[:paintBytesAVX2(&tiles[0], &bases[0], len(tiles), &visits[0], len(visits))]
	}
	late = visits[:0]
	for _, v := range visits {
		tile, base := &tiles[v.Tile()], min(bases[v.Tile()], v.Steps()-1)
		bases[v.Tile()] = base
		if uint32(v.Steps()-base) > 255 {
			late = append(late, v)
			continue
		}
		for cells := v.Cells; cells != 0; cells &= cells - 1 {
			tile[simd.LowestBit(cells)] = uint8(v.Steps() - base)
		}
	}
	return late
}

// addTileRow adds to dst the values of one row of cells, from 0 to 7, that runs
// through tiles side by side. A cell with no value adds -1.
func addTileRow(dst []int32, tiles []byteTile, bases []int32, row int) {
	whole, row := len(dst)/8, row&7
	done := 0
	if simd.Vector() && whole > 0 {
		_, _ = &tiles[whole-1], &bases[whole-1]
		addTileRowAVX2(&dst[0], &tiles[0][8*row], &bases[0], whole)
		done = whole
	}
	for i := done; 8*i < len(dst); i++ {
		cells, base := dst[8*i:min(8*i+8, len(dst))], bases[i]
		for x, b := range tiles[i][8*row:][:len(cells)] {
			cells[x] += (base + int32(b)) | (int32(b)-1)>>31
		}
	}
}
