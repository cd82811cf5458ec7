package simd

// BitTile is 8×8 cells in a breadth-first search. The cell x, y is bit 8y+x.
//
// The search's queue is a list of visits. A visit is a [Stamp]: the cells of one
// tile that were reached in so many steps.
type BitTile struct {
	Left   uint64 // the open cells that are not yet reached
	latest uint32 // where in the queue the tile was last put
	Corner int32  // for the caller: where the tile lies
}

const (
	// OneStep is what a step adds to the key of a visit.
	OneStep = 1 << 32
	// MostPerVisit is the number of visits that one can lead to.
	MostPerVisit = 9

	westColumn = 0x0101010101010101
)

// TileStride returns the length of a row of tiles for a map of that width, with at
// least one more for a frame. The tiles of a straight front are a stride apart, or
// one more or less. Were that a power of two, they would all compete for one set of
// the cache.
func TileStride(width int) int { return ((width+7)/8+2)&^3 + 2 }

// MoveEast moves a tile's cells one column, and returns apart those that stay in
// the tile and those that enter the next.
func MoveEast(cells uint64) (stay, leave uint64) {
	leave = cells >> 7 & westColumn
	return (cells ^ leave<<7) << 1, leave
}

// MoveWest is MoveEast in the other direction.
func MoveWest(cells uint64) (stay, leave uint64) {
	leave = cells & westColumn
	return (cells ^ leave) >> 1, leave << 7
}

// Reach queues those of some cells that are left, and returns the new tail. They
// join the tile's latest visit if that has the same key. So the queue must hold
// no stale visit from its tail on.
func (t *BitTile) Reach(cells, key uint64, visits []Stamp, tail int) int {
	if cells &= t.Left; cells == 0 {
		return tail
	}
	t.Left ^= cells
	if v := &visits[t.latest]; v.Key == key {
		v.Cells |= cells
		return tail
	}
	t.latest = uint32(tail)
	visits[tail] = Stamp{Cells: cells, Key: key}
	return tail + 1
}

// SpreadFour takes the visits from head on one step in four directions. It stops
// after count of them, or when the queue is empty or nearly full. Tiles lie in
// rows of stride, and those that are visited must have all four neighbours.
func SpreadFour(tiles []BitTile, stride int, visits []Stamp, head, tail, count int) (newHead, newTail int) {
	end := head + count
	if vector && head >= 0 && stride > 0 && len(tiles) > 2*stride && len(visits) > 0 {
		// The assembly stops at anything out of range, for the loop to report.
		head, tail = spreadFourAVX2(&tiles[0], len(tiles), stride, &visits[0], len(visits), head, tail, end)
	}
	for row := uint64(stride); head < min(tail, end) && tail+MostPerVisit <= len(visits); head++ {
		cells, key := visits[head].Cells, visits[head].Key+OneStep
		i := uint64(uint32(key))
		east, eastOut := MoveEast(cells)
		west, westOut := MoveWest(cells)
		tail = tiles[i].Reach(east|west|cells<<8|cells>>8, key, visits, tail)
		tail = tiles[i+1].Reach(eastOut, key+1, visits, tail)
		tail = tiles[i-1].Reach(westOut, key-1, visits, tail)
		tail = tiles[i+row].Reach(cells>>56, key+row, visits, tail)
		tail = tiles[i-row].Reach(cells<<56, key-row, visits, tail)
	}
	return head, tail
}
