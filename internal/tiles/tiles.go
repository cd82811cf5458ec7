// Package tiles cuts a mask into tiles of 8×8 cells, and runs a breadth-first
// search on them. A tile is one word, in which the cell x, y is bit 8y+x, so a
// few shifts move all of a front that lies in it.
package tiles

import "github.com/gridflood/gridflood/grid"

// The cells of a tile's outer columns.
const (
	FirstColumn = 0x0101010101010101
	LastColumn  = FirstColumn << 7
)

// Each calls visit for each tile in which a mask has cells, row by row. If also
// is not nil, only the cells that are set in it too count.
func Each(m, also *grid.Mask, visit func(column, row int, cells uint64)) {
	if also == nil {
		also = m
	}
	for y := 0; y < m.Height(); y += 8 {
		var rows, others [8][]uint64
		count := min(8, m.Height()-y)
		for j := range count {
			rows[j], others[j] = m.Row(y+j), also.Row(y+j)
		}
		for i := range rows[0] {
			var block [8]uint64
			var some uint64
			for j := range count {
				block[j] = rows[j][i] & others[j][i]
				some |= block[j]
			}
			if some == 0 {
				continue
			}
			transposeBytes(&block)
			for j, cells := range &block {
				if cells != 0 {
					visit(8*i+j, y/8, cells)
				}
			}
		}
	}
}

// transposeBytes swaps byte i of word j with byte j of word i, by swapping ever
// smaller blocks.
func transposeBytes(block *[8]uint64) {
	swap := func(i, j int, shift uint, low uint64) {
		differ := (block[i]>>shift ^ block[j]) & low
		block[i] ^= differ << shift
		block[j] ^= differ
	}
	for i := range 4 {
		swap(i, i+4, 32, 0x00000000ffffffff)
	}
	for i := range 4 {
		swap(i+i&2, i+i&2+2, 16, 0x0000ffff0000ffff)
	}
	for i := range 4 {
		swap(2*i, 2*i+1, 8, 0x00ff00ff00ff00ff)
	}
}

// Neighbours returns the cells of a tile that share a side with any of cells.
func Neighbours(cells uint64) uint64 {
	return cells&^LastColumn<<1 | cells&^FirstColumn>>1 | cells<<8 | cells>>8
}

// moveEast moves a tile's cells one column, and returns apart those that stay in
// the tile and those that enter the next.
func moveEast(cells uint64) (stay, leave uint64) {
	leave = cells >> 7 & FirstColumn
	return (cells ^ leave<<7) << 1, leave
}

// moveWest is moveEast in the other direction.
func moveWest(cells uint64) (stay, leave uint64) {
	leave = cells & FirstColumn
	return (cells ^ leave) >> 1, leave << 7
}
