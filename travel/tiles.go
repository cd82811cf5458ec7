package travel

import (
	"math"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/queue"
	"github.com/gridflood/gridflood/internal/simd"
)

// tileSearch is a breadth-first search whose unit is not a cell but the part of
// the front that lies in a tile of 8×8 cells. That part is one word, which a few
// shifts move one step on.
//
// Distances go first into a byte a cell, counted from the step at which the
// search entered the tile, so a tile's are one cache line. A last pass widens
// them into the result. Cells that the search comes to much later, as in a
// maze, go straight to the result.
type tileSearch struct {
	// Tiles lie row by row, inside a frame of closed ones.
	tiles  []simd.BitTile
	stride int
	cuts   []tileCuts // with eight neighbours only
	bytes  []simd.Tile
	bases  []int32

	// visits[head:tail] is the queue. A visit's value is its number of steps.
	visits     []simd.Stamp
	head, tail int
}

const visitsPerBatch = 256

// run writes the steps to each cell into distance, which must be all zeros.
func (s *tileSearch) run(q *fieldQuery, distance []int32, limit int32) error {
	b := &q.board
	s.reset(b)
	if q.moves.Count == 8 {
		s.findCuts(q.moves.Sides)
	}
	for _, source := range q.sources {
		s.makeRoom()
		x, y := b.position(int(source.cell))
		i := (y/8+1)*s.stride + x/8 + 1
		s.tail = s.tiles[i].Reach(1<<(y%8*8+x%8), uint64(i), s.visits, s.tail)
	}
	for s.head < s.tail && s.visits[s.head].Value() <= limit {
		s.makeRoom()
		start := s.head
		if q.moves.Count == 8 {
			s.spreadEight()
		} else {
			s.head, s.tail = simd.SpreadFour(s.tiles, s.stride, s.visits, s.head, s.tail, visitsPerBatch)
		}
		batch := s.visits[start:s.head]
		for batch[len(batch)-1].Value() > limit {
			batch = batch[:len(batch)-1]
		}
		s.record(batch, distance, b.width)
		if err := q.work.Add(4 * len(batch)); err != nil {
			return err
		}
	}
	for y := range b.height {
		first := (y/8+1)*s.stride + 1
		simd.AddTileRow(distance[y*b.width:][:b.width], s.bytes[first:], s.bases[first:], y%8)
		if err := q.work.Add(b.width / 8); err != nil {
			return err
		}
	}
	return nil
}

func (s *tileSearch) reset(b *board) {
	across, down := (b.width+7)/8, (b.height+7)/8
	s.stride = simd.TileStride(b.width) // One column is the frame of both sides.
	count := (down+2)*s.stride + 1
	s.tiles, s.bytes, s.bases = zeroed(s.tiles, count), zeroed(s.bytes, count), mem.Resize(s.bases, count)
	fillCells(s.bases, math.MaxInt32)
	for y := 0; y < b.height; y += 8 {
		tiles := s.tiles[(y/8+1)*s.stride+1:][:across]
		for x := 0; x < b.width; x += 64 {
			block := b.eightTiles(x, y)
			for i := range min(8, across-x/8) {
				tiles[x/8+i] = simd.BitTile{Left: block[i], Corner: int32(y*b.width + x + 8*i)}
			}
		}
	}
	s.visits, s.head, s.tail = s.visits[:0], 0, 0
}

// makeRoom moves the queue to the start of its memory if that is nearly full.
// Tiles then lose track of their visits, which only splits a few in two.
func (s *tileSearch) makeRoom() {
	if s.tail+simd.MostPerVisit <= len(s.visits) {
		return
	}
	waiting := s.visits[s.head:s.tail]
	if 2*len(waiting)+simd.MostPerVisit > len(s.visits) {
		s.visits = mem.Resize(s.visits, max(4*len(waiting), min(len(s.tiles)+128, 1024)))
	}
	s.head, s.tail = 0, copy(s.visits, waiting)
	clear(s.visits[s.tail:])
}

// record notes the distances that a batch of visits found.
func (s *tileSearch) record(batch []simd.Stamp, distance []int32, width int) {
	// Bytes do not pay in corridors, where a visit has one cell.
	several := 0
	for _, visit := range batch[max(0, len(batch)-8):] {
		several += queue.Bit(visit.Cells&(visit.Cells-1) != 0)
	}
	if several >= 3 {
		batch = simd.StampTiles(s.bytes, s.bases, batch)
	}
	for _, visit := range batch {
		corner := int(s.tiles[visit.Tile()].Corner)
		for cells := visit.Cells; cells != 0; cells &= cells - 1 {
			i := simd.LowestBit(cells)
			distance[corner+i>>3*width+i&7] = visit.Value() + 1 // The last pass adds -1.
		}
	}
}
