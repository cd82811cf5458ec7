package region

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

// flood is a flood fill that takes a word of 64 cells at each step. It clears
// the cells of dst that it reaches, so it can enter those of dst &^ solid.
type flood struct {
	dst, solid *grid.Mask
	diagonals  bool
	pending    []seed
}

// stretchCost is how many cells can be labelled in the time of one step of the flood.
const stretchCost = 32

// seed is some cells of one word from which the flood goes on.
type seed struct {
	cells   uint64
	word, y int32
}

// fillInside sets all of dst but the gaps of solid that have a path to the
// border. It gives up once it has fallen well behind the pace of labelling.
func (f *flood) fillInside(dst, solid *grid.Mask, conn grid.Conn) (done bool) {
	width, height := dst.Width(), dst.Height()
	if width == 0 || height == 0 || height > maxWidth {
		return false
	}
	words, lastCell := simd.Words(width), uint64(1)<<((width-1)%64)
	top := dst.Row(0)
	for i := range top {
		top[i] = ^uint64(0)
	}
	top[words-1] = lastCell<<1 - 1
	for y := 1; y < height; y++ {
		copy(dst.Row(y), top)
	}

	f.dst, f.solid, f.diagonals, f.pending = dst, solid, conn == grid.Eight, f.pending[:0]
	for word := range words {
		f.offer(top, solid.Row(0), word, 0, ^uint64(0))
		f.offer(top, solid.Row(height-1), word, height-1, ^uint64(0))
	}
	for y := range height {
		f.offer(top, solid.Row(y), 0, y, 1)
		f.offer(top, solid.Row(y), words-1, y, lastCell)
	}
	most := stretchCost * (words*height/4 + 2*(width+height))
	credit := most
	for len(f.pending) > 0 && credit > 0 {
		next := f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		if cells := f.spread(next); cells > 0 {
			credit = min(most, credit+cells-stretchCost)
		}
	}
	f.dst, f.solid = nil, nil
	return len(f.pending) == 0
}

func (f *flood) offer(row, solid []uint64, word, y int, cells uint64) {
	if cells &= row[word] &^ solid[word]; cells != 0 {
		f.pending = append(f.pending, seed{cells, int32(word), int32(y)})
	}
}

// spread clears the runs that hold s, through as many words as they span, and
// offers the rows above and below them. It returns about how many cells that was.
func (f *flood) spread(s seed) (cells int) {
	middle, y := int(s.word), int(s.y)
	row, solid := f.dst.Row(y), f.solid.Row(y)
	if s.cells&row[middle] == 0 {
		return 0
	}
	inMiddle := runsHolding(row[middle]&^solid[middle], s.cells)
	row[middle] &^= inMiddle
	first, last, inFirst, inLast := middle, middle, inMiddle, inMiddle
	for inFirst&1 != 0 && first > 0 && (row[first-1]&^solid[first-1])>>63 != 0 {
		first--
		inFirst = ^uint64(0) << bits.Len64(^row[first]|solid[first])
		row[first] &^= inFirst
	}
	for inLast>>63 != 0 && last+1 < len(row) && row[last+1]&^solid[last+1]&1 != 0 {
		last++
		open := row[last] &^ solid[last]
		inLast = open &^ (open + 1)
		row[last] &^= inLast
	}

	for _, y := range [...]int{y - 1, y + 1} {
		if y < 0 || y >= f.dst.Height() {
			continue
		}
		row, solid := f.dst.Row(y), f.solid.Row(y)
		for word := first; word <= last; word++ {
			cleared := ^uint64(0)
			switch word {
			case middle:
				cleared = inMiddle
			case first:
				cleared = inFirst
			case last:
				cleared = inLast
			}
			if f.diagonals {
				cleared |= cleared<<1 | cleared>>1
			}
			f.offer(row, solid, word, y, cleared)
		}
		if f.diagonals && first > 0 {
			f.offer(row, solid, first-1, y, inFirst<<63)
		}
		if f.diagonals && last+1 < len(row) {
			f.offer(row, solid, last+1, y, inLast>>63)
		}
	}
	return bits.OnesCount64(inMiddle) + 64*(last-first)
}

// runsHolding returns the runs of word that hold any of cells: upward by a
// carry, and downward by shifts that double.
func runsHolding(word, cells uint64) uint64 {
	cells &= word
	up := word &^ (word + cells)
	cells |= word & (cells >> 1)
	word &= word >> 1
	cells |= word & (cells >> 2)
	word &= word >> 2
	cells |= word & (cells >> 4)
	word &= word >> 4
	cells |= word & (cells >> 8)
	word &= word >> 8
	cells |= word & (cells >> 16)
	word &= word >> 16
	return up | cells | word&(cells>>32)
}
