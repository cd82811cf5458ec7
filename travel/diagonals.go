package travel

import (
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
)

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
		open := s.tiles[i].Left
		// The cells whose neighbour on each side is open.
		east, _ := simd.MoveWest(open)
		_, fromEast := simd.MoveWest(s.tiles[i+1].Left)
		west, _ := simd.MoveEast(open)
		_, fromWest := simd.MoveEast(s.tiles[i-1].Left)
		east, west = east|fromEast, west|fromWest
		south, north := open>>8|s.tiles[i+s.stride].Left<<56, open<<8|s.tiles[i-s.stride].Left>>56
		s.cuts[i] = tileCuts{passes(south, east), passes(south, west), passes(north, east), passes(north, west)}
	}
}

// spreadEight is [simd.SpreadFour] with diagonals. It moves cells sideways first, and
// then up and down in each of three columns of tiles.
func (s *tileSearch) spreadEight() {
	for end := s.head + visitsPerBatch; s.head < min(s.tail, end) && s.tail+simd.MostPerVisit <= len(s.visits); s.head++ {
		visit := s.visits[s.head]
		cells, key, cuts := visit.Cells, visit.Key+simd.OneStep, &s.cuts[visit.Tile()]
		east, eastOut := simd.MoveEast(cells)
		southEast, southEastOut := simd.MoveEast(cells & cuts.southEast)
		northEast, northEastOut := simd.MoveEast(cells & cuts.northEast)
		if eastOut != 0 {
			s.reachColumn(key+1, eastOut, southEastOut, northEastOut)
		}
		west, westOut := simd.MoveWest(cells)
		southWest, southWestOut := simd.MoveWest(cells & cuts.southWest)
		northWest, northWestOut := simd.MoveWest(cells & cuts.northWest)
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
	tail := s.tiles[i].Reach(level|down<<8|up>>8, key, s.visits, s.tail)
	tail = s.tiles[i+stride].Reach(down>>56, key+stride, s.visits, tail)
	s.tail = s.tiles[i-stride].Reach(up<<56, key-stride, s.visits, tail)
}
