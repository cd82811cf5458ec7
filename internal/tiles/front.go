package tiles

import (
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/simd"
)

// Front is a breadth-first search whose unit is not a cell but the part of the
// front that lies in one tile. It takes O(cells) time at worst, in corridors, and
// several times less where the front is wide. The zero value is ready for Reset.
type Front struct {
	// Tiles lie in rows of Stride, inside a frame of closed ones.
	Tiles  []Tile
	Stride int

	memory     *budget.Account
	visits     []Visit // visits[head:tail] is the queue
	head, tail int
	cuts       []cornerCuts // empty for four neighbours
}

// Tile is 8×8 cells of a [Front].
type Tile struct {
	Left   uint64 // the open cells that are not yet reached
	latest uint32 // where in the queue the tile was last put
	Tag    int32  // for the caller
}

// Visit is the cells of one tile that were reached in so many steps.
type Visit struct {
	Cells uint64
	Key   uint64 // the steps, below 2³¹, times OneStep, plus the tile's index
}

// Tile returns the index of the visit's tile.
func (v Visit) Tile() uint32 { return uint32(v.Key) }

// Steps returns the visit's number of steps.
func (v Visit) Steps() int32 { return int32(v.Key >> 32) }

const (
	// OneStep is what a step adds to the key of a visit.
	OneStep = 1 << 32
	// mostPerVisit is the number of visits that one can lead to.
	mostPerVisit = 9
)

// layout returns the length of a row of tiles, with at least one more for the frame,
// and the number of tiles. Those of a straight front are a stride apart, or one
// more or less. Were that a power of two, they would all compete for one set of
// the cache.
func layout(width, height int) (stride, count int) {
	if stride = (width+7)/8 + 1; stride > 8 {
		stride = (stride+1)&^3 + 2
	}
	return stride, ((height+7)/8+2)*stride + 1
}

// Bytes returns the memory of a [Front] and its [Painter], less the queue.
func Bytes(width, height int, diagonals bool) float64 {
	stride, _ := layout(width, 0)
	each := unsafe.Sizeof(Tile{})
	if bytesPay(width, height) {
		each += unsafe.Sizeof(byteTile{}) + 4
	}
	if diagonals {
		each += unsafe.Sizeof(cornerCuts{})
	}
	return float64(each) * (float64((height+7)/8+2)*float64(stride) + 1)
}

// Reset starts a search with four neighbours over the cells that are set in open
// and, unless it is nil, in also. Once memory has refused anything, the search is
// not to be trusted.
func (f *Front) Reset(open, also *grid.Mask, memory *budget.Account) {
	stride, count := layout(open.Width(), open.Height())
	*f = Front{Tiles: budget.Zeroed(memory, f.Tiles, count), Stride: stride, memory: memory, visits: f.visits, cuts: f.cuts[:0]}
	clear(f.visits)
	if len(f.Tiles) > 0 {
		Each(open, also, func(column, row int, cells uint64) { f.Tiles[f.Index(column, row)].Left = cells })
	}
}

// Index returns the index of a tile in Tiles.
func (f *Front) Index(column, row int) int { return (row+1)*f.Stride + column + 1 }

// Locate returns the index of a cell's tile, and the cell's bit in it.
func (f *Front) Locate(x, y int) (tile int, cell uint64) {
	return f.Index(x>>3, y>>3), 1 << (y&7*8 + x&7)
}

// Waiting returns the visits that have yet to spread.
func (f *Front) Waiting() []Visit { return f.visits[f.head:f.tail] }

// Reach queues a visit to those of a tile's cells that are left. The key's low
// half must be 0.
func (f *Front) Reach(tile int, cells, key uint64) {
	if f.makeRoom(1) {
		f.tail = f.Tiles[tile].reach(cells, key|uint64(tile), f.visits, f.tail)
	}
}

// Push queues visits to cells that are no longer left.
func (f *Front) Push(visits []Visit) {
	if f.makeRoom(len(visits)) {
		f.tail += copy(f.visits[f.tail:], visits)
	}
}

// Spread takes up to count visits one step on, and returns them. They are the
// caller's until the next change of the front.
func (f *Front) Spread(count int) []Visit {
	if !f.makeRoom(count + mostPerVisit) {
		return nil
	}
	first := f.head
	if len(f.cuts) > 0 {
		f.spreadEight(count)
	} else {
		f.head, f.tail = spreadFour(f.Tiles, f.Stride, f.visits, f.head, f.tail, count)
	}
	return f.visits[first:f.head]
}

// makeRoom lets so many visits join the queue, by moving it to the start of its
// memory if need be. Tiles then lose track of their visits, which only splits a
// few in two.
func (f *Front) makeRoom(visits int) bool {
	if f.tail+visits <= len(f.visits) {
		return true
	}
	waiting := f.Waiting()
	if need := len(waiting) + visits; 2*need > len(f.visits) {
		var room []Visit
		if !budget.Grow(f.memory, &room, max(4*need, 1024)) {
			return false
		}
		f.visits = room[:cap(room)]
	}
	f.head, f.tail = 0, copy(f.visits, waiting)
	clear(f.visits[f.tail:])
	return true
}

// reach queues those of some cells that are left, and returns the new tail. They
// join the tile's latest visit if that has the same key. So the queue must hold
// no stale visit from its tail on.
func (t *Tile) reach(cells, key uint64, visits []Visit, tail int) int {
	if cells &= t.Left; cells == 0 {
		return tail
	}
	t.Left ^= cells
	if v := &visits[t.latest]; v.Key == key {
		v.Cells |= cells
		return tail
	}
	t.latest = uint32(tail)
	visits[tail] = Visit{Cells: cells, Key: key}
	return tail + 1
}

// spreadFour takes the visits from head on one step in four directions. It stops
// after count of them, or when the queue is empty or nearly full. Tiles lie in
// rows of stride, and those that are visited must have all four neighbours.
func spreadFour(tiles []Tile, stride int, visits []Visit, head, tail, count int) (newHead, newTail int) {
	end := head + count
	if simd.Vector() && head >= 0 && stride > 0 && len(tiles) > 2*stride && len(visits) > 0 {
		// The assembly stops at anything out of range, for the loop to report.
		head, tail = spreadFourAVX2(&tiles[0], len(tiles), stride, &visits[0], len(visits), head, tail, end)
	}
	for row := uint64(stride); head < min(tail, end) && tail+mostPerVisit <= len(visits); head++ {
		cells, key := visits[head].Cells, visits[head].Key+OneStep
		i := uint64(uint32(key))
		east, eastOut := moveEast(cells)
		west, westOut := moveWest(cells)
		tail = tiles[i].reach(east|west|cells<<8|cells>>8, key, visits, tail)
		tail = tiles[i+1].reach(eastOut, key+1, visits, tail)
		tail = tiles[i-1].reach(westOut, key-1, visits, tail)
		tail = tiles[i+row].reach(cells>>56, key+row, visits, tail)
		tail = tiles[i-row].reach(cells<<56, key-row, visits, tail)
	}
	return head, tail
}
