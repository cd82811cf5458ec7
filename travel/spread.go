package travel

import (
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
)

const (
	westColumn = 0x0101010101010101
	oneStep    = 1 << 32 // in the key of a visit
)

// moveEast moves a tile's cells one column, and returns apart those that stay in
// the tile and those that enter the next.
func moveEast(cells uint64) (stay, leave uint64) {
	leave = cells >> 7 & westColumn
	return (cells ^ leave<<7) << 1, leave
}

func moveWest(cells uint64) (stay, leave uint64) {
	leave = cells & westColumn
	return (cells ^ leave) >> 1, leave << 7
}

// reach queues those of some cells that are open and new, and returns the new
// tail. They join the tile's latest visit if that is for the same step.
func (t *tile) reach(cells, key uint64, visits []simd.Stamp, tail int) int {
	if cells &= t.left; cells == 0 {
		return tail
	}
	t.left ^= cells
	if v := &visits[t.latest]; v.Key == key {
		v.Cells |= cells
		return tail
	}
	t.latest = uint32(tail)
	visits[tail] = simd.Stamp{Cells: cells, Key: key}
	return tail + 1
}

// spreadFour takes a batch of visits one step on.
func (s *tileSearch) spreadFour() {
	tiles, stride, visits, head, tail := s.tiles, uint64(s.stride), s.visits, s.head, s.tail
	for end := head + visitsPerBatch; head < tail && head < end && tail+mostPerVisit <= len(visits); head++ {
		cells, key := visits[head].Cells, visits[head].Key+oneStep
		i := uint64(uint32(key))
		east, eastOut := moveEast(cells)
		west, westOut := moveWest(cells)
		tail = tiles[i].reach(east|west|cells<<8|cells>>8, key, visits, tail)
		tail = tiles[i+1].reach(eastOut, key+1, visits, tail)
		tail = tiles[i-1].reach(westOut, key-1, visits, tail)
		tail = tiles[i+stride].reach(cells>>56, key+stride, visits, tail)
		tail = tiles[i-stride].reach(cells<<56, key-stride, visits, tail)
	}
	s.head, s.tail = head, tail
}

// tileCuts holds the cells of a tile from which the corner rule allows each
// diagonal step.
type tileCuts struct{ southEast, southWest, northEast, northWest uint64 }

// findCuts must run while every open cell is left.
func (s *tileSearch) findCuts(sides int) {
	passes := func(one, other uint64) uint64 {
		return [3]uint64{^uint64(0), one | other, one & other}[sides]
	}
	s.cuts = mem.Resize(s.cuts, len(s.tiles))
	for i := s.stride; i < len(s.tiles)-s.stride; i++ {
		open := s.tiles[i].left
		// The cells whose neighbour on each side is open.
		east, _ := moveWest(open)
		_, fromEast := moveWest(s.tiles[i+1].left)
		west, _ := moveEast(open)
		_, fromWest := moveEast(s.tiles[i-1].left)
		east, west = east|fromEast, west|fromWest
		south, north := open>>8|s.tiles[i+s.stride].left<<56, open<<8|s.tiles[i-s.stride].left>>56
		s.cuts[i] = tileCuts{passes(south, east), passes(south, west), passes(north, east), passes(north, west)}
	}
}

// spreadEight is spreadFour with diagonals. It moves cells sideways first, and
// then up and down in each of three columns of tiles.
func (s *tileSearch) spreadEight() {
	for end := s.head + visitsPerBatch; s.head < min(s.tail, end) && s.tail+mostPerVisit <= len(s.visits); s.head++ {
		visit := s.visits[s.head]
		cells, key, cuts := visit.Cells, visit.Key+oneStep, &s.cuts[visit.Tile()]
		east, eastOut := moveEast(cells)
		southEast, southEastOut := moveEast(cells & cuts.southEast)
		northEast, northEastOut := moveEast(cells & cuts.northEast)
		if eastOut != 0 {
			s.reachColumn(key+1, eastOut, southEastOut, northEastOut)
		}
		west, westOut := moveWest(cells)
		southWest, southWestOut := moveWest(cells & cuts.southWest)
		northWest, northWestOut := moveWest(cells & cuts.northWest)
		if westOut != 0 {
			s.reachColumn(key-1, westOut, southWestOut, northWestOut)
		}
		s.reachColumn(key, east|west, cells|southEast|southWest, cells|northEast|northWest)
	}
}

// reachColumn reaches some cells of a tile as they are, some a row lower, and
// some a row higher.
func (s *tileSearch) reachColumn(key, level, down, up uint64) {
	i, stride := uint64(uint32(key)), uint64(s.stride)
	tail := s.tiles[i].reach(level|down<<8|up>>8, key, s.visits, s.tail)
	tail = s.tiles[i+stride].reach(down>>56, key+stride, s.visits, tail)
	s.tail = s.tiles[i-stride].reach(up<<56, key-stride, s.visits, tail)
}
