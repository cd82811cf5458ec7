package travel

import (
	"encoding/binary"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/queue"
)

// board holds the open cells of a field's map as bits, inside a frame of closed
// ones, so that a cell's neighbours can be read without a test.
type board struct {
	// bits has the cell x, y in bit x%8 of bits[(y+1)*stride+1+x/8].
	bits                  []uint8
	width, height, stride int
	allOpen               bool
	table                 *exitTable
}

// exitTable maps the open cells of a 3×3 block, row by row, to the steps that
// may leave its centre, as bit d for direction d.
type exitTable [512]uint8

// exitTables is constant. It is indexed by [moves.Set.Sides].
var exitTables = func() (tables [3]exitTable) {
	for block := range len(exitTable{}) {
		var open uint8
		for d := range 8 {
			dx, dy := moves.Delta(d)
			open |= uint8(block>>(4+3*dy+dx)&1) << d
		}
		for sides := range tables {
			tables[sides][block] = (&moves.Set{Count: 8, Sides: sides}).Allowed(open)
		}
	}
	return tables
}()

// reset opens the cells that are set in both masks. A nil mask has all set.
func (b *board) reset(width, height int, set *moves.Set, one, other *grid.Mask) {
	words := (width + 63) / 64
	b.width, b.height, b.stride = width, height, 8*words+2
	b.table = &exitTables[set.Sides]
	b.bits = mem.Resize(b.bits, (height+2)*b.stride+8) // span reads whole words.
	clear(b.bits)
	var closed uint64
	for y := range height {
		row := b.row(y)
		for i := range words {
			all := ^uint64(0) >> max(0, 64*(i+1)-width)
			word := all
			if one != nil {
				word &= one.Row(y)[i]
			}
			if other != nil {
				word &= other.Row(y)[i]
			}
			closed |= all ^ word
			binary.LittleEndian.PutUint64(row[8*i:], word)
		}
	}
	b.allOpen = closed == 0
}

// row returns the bits of row y, which may be a row of the frame.
func (b *board) row(y int) []uint8 { return b.bits[(y+1)*b.stride+1:][:b.stride-2] }

func (b *board) At(x, y int) bool { return b.row(y)[x>>3]>>(x&7)&1 != 0 }

// Set sets or clears a cell. With At, it makes the board a [costs.Cells].
func (b *board) Set(x, y int, on bool) {
	at := &b.row(y)[x>>3]
	*at = *at&^(1<<(x&7)) | uint8(queue.Bit(on))<<(x&7)
	b.allOpen = b.allOpen && on
}

// position turns a cell's index into x and y.
func (b *board) position(cell int) (x, y int) { return cell % b.width, cell / b.width }

// exits returns which of the eight steps may leave x, y, as bit d for direction d.
func (b *board) exits(x, y int) uint8 {
	at, shift := y*b.stride+(x+7)>>3, (x+7)&7
	above := binary.LittleEndian.Uint16(b.bits[at:]) >> shift & 7
	level := binary.LittleEndian.Uint16(b.bits[at+b.stride:]) >> shift & 7
	below := binary.LittleEndian.Uint16(b.bits[at+2*b.stride:]) >> shift & 7
	return b.table[above|level<<3|below<<6]
}

// span returns the 32 cells from x, y on. Those off the map are closed.
func (b *board) span(x, y int) uint32 {
	word := binary.LittleEndian.Uint64(b.bits[(y+1)*b.stride+1+x>>3:]) >> (x & 7)
	return uint32(word & (1<<min(32, b.width-x) - 1))
}
