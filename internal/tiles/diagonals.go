package tiles

import "github.com/gridflood/gridflood/internal/budget"

// cornerCuts holds the cells of a tile from which the corner rule allows each
// diagonal step.
type cornerCuts struct{ southEast, southWest, northEast, northWest uint64 }

// AllowDiagonals makes a search one with eight neighbours, before any cell is
// reached. So many of the two cells beside a diagonal step must be open.
func (f *Front) AllowDiagonals(sides int) {
	passes := func(one, other uint64) uint64 {
		return [3]uint64{^uint64(0), one | other, one & other}[sides]
	}
	f.cuts = budget.Resize(f.memory, f.cuts, len(f.Tiles))
	for i := f.Stride; i < len(f.cuts)-f.Stride; i++ {
		open := f.Tiles[i].Left
		// The cells whose neighbour on each side is open.
		east, _ := moveWest(open)
		_, fromEast := moveWest(f.Tiles[i+1].Left)
		west, _ := moveEast(open)
		_, fromWest := moveEast(f.Tiles[i-1].Left)
		east, west = east|fromEast, west|fromWest
		south, north := open>>8|f.Tiles[i+f.Stride].Left<<56, open<<8|f.Tiles[i-f.Stride].Left>>56
		f.cuts[i] = cornerCuts{passes(south, east), passes(south, west), passes(north, east), passes(north, west)}
	}
}

// spreadEight is spreadFour with diagonals. It moves cells sideways first, and
// then up and down in each of three columns of tiles.
func (f *Front) spreadEight(count int) {
	for end := f.head + count; f.head < min(f.tail, end) && f.tail+mostPerVisit <= len(f.visits); f.head++ {
		visit := f.visits[f.head]
		cells, key, cuts := visit.Cells, visit.Key+OneStep, &f.cuts[visit.Tile()]
		east, eastOut := moveEast(cells)
		southEast, southEastOut := moveEast(cells & cuts.southEast)
		northEast, northEastOut := moveEast(cells & cuts.northEast)
		if eastOut != 0 {
			f.reachColumn(key+1, eastOut, southEastOut, northEastOut)
		}
		west, westOut := moveWest(cells)
		southWest, southWestOut := moveWest(cells & cuts.southWest)
		northWest, northWestOut := moveWest(cells & cuts.northWest)
		if westOut != 0 {
			f.reachColumn(key-1, westOut, southWestOut, northWestOut)
		}
		f.reachColumn(key, east|west, cells|southEast|southWest, cells|northEast|northWest)
	}
}

// reachColumn reaches some cells of a tile as they are, some a row lower, and
// some a row higher.
func (f *Front) reachColumn(key, level, down, up uint64) {
	i, stride := uint64(uint32(key)), uint64(f.Stride)
	tail := f.Tiles[i].reach(level|down<<8|up>>8, key, f.visits, f.tail)
	tail = f.Tiles[i+stride].reach(down>>56, key+stride, f.visits, tail)
	f.tail = f.Tiles[i-stride].reach(up<<56, key-stride, f.visits, tail)
}
