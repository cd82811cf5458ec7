package escape

import "github.com/gridflood/gridflood/grid"

// Breadth-first search with four neighbours, on tiles of 8×8 cells. A tile is
// one word, in which the cell x, y is bit 8*y+x, so a few shifts move all of
// the front that lies in it.

const (
	firstColumn = 0x0101010101010101
	lastColumn  = firstColumn << 7
)

// A board holds the cells that no front has taken. Closed tiles surround it.
type board struct {
	tiles  []tile
	stride int
}

type tile struct {
	free uint64
	next uint64 // what the front being built has taken; 0 between steps
}

// A patch is some cells of a tile.
type patch struct {
	cells uint64
	tile  int
}

func newBoard(open *grid.Mask) *board {
	b := &board{stride: (open.Width()+7)/8 + 1}
	b.tiles = make([]tile, ((open.Height()+7)/8+2)*b.stride)
	b.eachTile(open, func(at int, cells uint64) { b.tiles[at].free = cells })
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

// corner returns the first cell of a tile.
func (b *board) corner(tile int) (x, y int) {
	row := uint32(tile) / uint32(b.stride)
	return 8 * (tile - int(row)*b.stride), 8 * (int(row) - 1)
}

// within returns the neighbours of cells that lie in the same tile.
func within(cells uint64) uint64 {
	return cells&^lastColumn<<1 | cells&^firstColumn>>1 | cells<<8 | cells>>8
}

// take adds the free ones of some cells to next, the front being built.
func (t *tile) take(next []patch, at int, cells uint64) []patch {
	if cells &= t.free; cells != 0 {
		if t.next == 0 {
			next = append(next, patch{tile: at})
		}
		t.free ^= cells
		t.next |= cells
	}
	return next
}

// spread takes the free neighbours of a front into next.
func (b *board) spread(next, front []patch) []patch {
	tiles, stride := b.tiles, b.stride
	for _, p := range front {
		at, cells := p.tile, p.cells
		next = tiles[at].take(next, at, within(cells))
		next = tiles[at+1].take(next, at+1, cells&lastColumn>>7)
		next = tiles[at-1].take(next, at-1, cells&firstColumn<<7)
		next = tiles[at+stride].take(next, at+stride, cells>>56)
		next = tiles[at-stride].take(next, at-stride, cells<<56)
	}
	return next
}

// gather finishes a front that was being built.
func (b *board) gather(next []patch) {
	for i := range next {
		t := &b.tiles[next[i].tile]
		next[i].cells, t.next = t.next, 0
	}
}
