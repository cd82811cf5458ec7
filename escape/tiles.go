package escape

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
)

// Breadth-first search with four neighbours, on tiles of 8×8 cells. A tile is
// one word, in which the cell x, y is bit 8*y+x, so a few shifts move all of
// the front that lies in it.

const (
	firstColumn = 0x0101010101010101
	lastColumn  = firstColumn << 7
)

// A board holds the cells that no front has taken, and the queue of visits to
// them. Closed tiles surround it.
type board struct {
	tiles  []simd.BitTile
	stride int

	visits     []simd.Stamp
	head, tail int
}

// A patch is some cells of a tile.
type patch struct {
	cells uint64
	tile  int
}

func newBoard(open *grid.Mask) *board {
	b := &board{stride: simd.TileStride(open.Width())}
	b.tiles = mem.Make[simd.BitTile](((open.Height()+7)/8 + 2) * b.stride)
	b.eachTile(open, func(at int, cells uint64) { b.tiles[at].Left = cells })
	return b
}

// hazardBoard returns the cells that are open to the hazard, with its sources queued.
func (r *Race) hazardBoard() *board {
	b := newBoard(r.open)
	if r.options.Hazard != nil {
		b.eachTile(r.options.Hazard, func(at int, cells uint64) { b.take(patch{cells, at}, 0) })
	}
	return b
}

// eachTile calls visit with the cells of m in each tile where it has any.
func (b *board) eachTile(m *grid.Mask, visit func(tile int, cells uint64)) {
	for y := 0; y < m.Height(); y += 8 {
		var rows [8][]uint64
		count := min(8, m.Height()-y)
		for j := range count {
			rows[j] = m.Row(y + j)
		}
		for i := range rows[0] {
			var block [8]uint64
			var some uint64
			for j := range count {
				block[j] = rows[j][i]
				some |= block[j]
			}
			if some == 0 {
				continue
			}
			transposeBytes(&block)
			for j, cells := range block {
				if cells != 0 {
					visit((y/8+1)*b.stride+i*8+j, cells)
				}
			}
		}
	}
}

// transposeBytes swaps byte i of word j with byte j of word i.
func transposeBytes(block *[8]uint64) {
	swap := func(i, j int, shift uint, low uint64) {
		differ := (block[i]>>shift ^ block[j]) & low
		block[i] ^= differ << shift
		block[j] ^= differ
	}
	for i := range 4 {
		swap(i, i+4, 32, 0x00000000ffffffff)
	}
	for _, i := range [4]int{0, 1, 4, 5} {
		swap(i, i+2, 16, 0x0000ffff0000ffff)
	}
	for i := 0; i < 8; i += 2 {
		swap(i, i+1, 8, 0x00ff00ff00ff00ff)
	}
}

func (b *board) patchOf(x, y int) patch {
	return patch{1 << (y&7*8 + x&7), (y/8+1)*b.stride + x/8}
}

// An exitTable has the ways out of each tile, at the place in the tile's Corner.
// Tiles without any share place 0.
type exitTable []uint64

func newExitTable() exitTable { return exitTable{0} }

func (e *exitTable) add(b *board, p patch) {
	t := &b.tiles[p.tile]
	if t.Corner == 0 {
		t.Corner, *e = int32(len(*e)), append(*e, 0)
	}
	(*e)[t.Corner] |= p.cells
}

// corner returns the first cell of a tile.
func (b *board) corner(tile int) (x, y int) {
	row := uint32(tile) / uint32(b.stride)
	return 8 * (tile - int(row)*b.stride), 8 * (int(row) - 1)
}

// waiting returns the visits that have yet to spread.
func (b *board) waiting() []simd.Stamp { return b.visits[b.head:b.tail] }

// makeRoom lets so many visits join the queue.
func (b *board) makeRoom(visits int) {
	if b.tail+visits <= len(b.visits) {
		return
	}
	waiting := b.waiting()
	if need := len(waiting) + visits; 2*need > len(b.visits) {
		b.visits = make([]simd.Stamp, max(3*need, 512))
	}
	b.head, b.tail = 0, copy(b.visits, waiting)
	clear(b.visits[b.tail:])
}

// take queues a visit to those cells of p that are left. The key's low half must be 0.
func (b *board) take(p patch, key uint64) {
	b.makeRoom(1)
	b.tail = b.tiles[p.tile].Reach(p.cells, key|uint64(p.tile), b.visits, b.tail)
}

// spread takes up to count visits one step on, and returns them. They last until
// the board's next change.
func (b *board) spread(count int) []simd.Stamp {
	b.makeRoom(5*count + simd.MostPerVisit)
	first := b.head
	b.head, b.tail = simd.SpreadFour(b.tiles, b.stride, b.visits, b.head, b.tail, count)
	return b.visits[first:b.head]
}
