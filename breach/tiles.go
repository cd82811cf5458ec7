package breach

import (
	"image"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/tiles"
)

// doorTiles numbers the doors tile by tile, so that neighbours lie close in
// memory. On a large map that nearly halves the time of a search.
//
// A tile is 8×8 cells. Four make a stack, and the stacks go in row order.
type doorTiles struct {
	bits   []uint64 // the cell x, y of a tile is bit 8y+x
	first  []int32  // for each tile, the doors before it
	across int
}

const (
	stack = 4
	// innerCells are those whose neighbours are all in the same tile.
	innerCells = 0x007e7e7e7e7e7e00
)

func newDoorTiles(doors *grid.Mask) doorTiles {
	t := doorTiles{across: (doors.Width() + 7) / 8}
	n := t.across * stack * ((doors.Height() + 8*stack - 1) / (8 * stack))
	t.bits, t.first = make([]uint64, n), make([]int32, n)
	tiles.Each(doors, nil, func(column, row int, cells uint64) { t.bits[t.index(uint(8*column), uint(8*row))] = cells })
	for i := 1; i < n; i++ {
		t.first[i] = t.first[i-1] + int32(bits.OnesCount64(t.bits[i-1]))
	}
	return t
}

func (t *doorTiles) index(x, y uint) uint {
	return (y/8/stack*uint(t.across)+x/8)*stack + y/8%stack
}

// corner is the inverse of index.
func (t *doorTiles) corner(i int) image.Point {
	return image.Pt(i/stack%t.across, i/stack/t.across*stack+i%stack).Mul(8)
}

// at returns the number of the door at a cell of the map, or none.
func (t *doorTiles) at(x, y int) int32 {
	i := t.index(uint(x), uint(y))
	if upToCell := t.bits[i] << (63 - y&7*8 - x&7); upToCell>>63 != 0 {
		return t.first[i] + int32(bits.OnesCount64(upToCell)) - 1
	}
	return none
}

// cell is the inverse of at.
func (t *doorTiles) cell(door int32) image.Point {
	next, _ := slices.BinarySearch(t.first, door+1)
	tile := t.bits[next-1]
	for range door - t.first[next-1] {
		tile &= tile - 1
	}
	return t.corner(next - 1).Add(firstCell(tile))
}

func firstCell(tile uint64) image.Point {
	bit := bits.TrailingZeros64(tile)
	return image.Pt(bit%8, bit/8)
}
