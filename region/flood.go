package region

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

// flood is a flood fill that takes a word of 64 cells at each step.
type flood struct {
	pending []seed
}

// seed is some cells of one word from which the flood goes on.
type seed struct {
	cells   uint64
	word, y int32
}

// clearOutside clears the cells of m that have a path to the border. It gives
// up, leaving m in part cleared, if that takes many more steps than m has words.
func (f *flood) clearOutside(m *grid.Mask, conn grid.Conn) (done bool) {
	width, height := m.Width(), m.Height()
	if width == 0 || height == 0 {
		return true
	}
	if height > maxWidth {
		return false
	}
	words := simd.Words(width)
	budget := words*height + words*height/2 + 64
	from := func(word, y int, cells uint64) {
		if cells &= m.Row(y)[word]; cells != 0 && budget > 0 {
			budget = f.spread(m, conn, seed{cells, int32(word), int32(y)}, budget)
		}
	}
	for word := range words {
		from(word, 0, ^uint64(0))
		from(word, height-1, ^uint64(0))
	}
	for y := range height {
		from(0, y, 1)
		from(words-1, y, 1<<((width-1)%64))
	}
	return budget > 0
}

// spread clears all that start reaches, and returns the steps left of budget.
func (f *flood) spread(m *grid.Mask, conn grid.Conn, start seed, budget int) int {
	pending := append(f.pending[:0], start)
	for len(pending) > 0 && budget > 0 {
		s := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		row := m.Row(int(s.y))
		first, last := int(s.word), int(s.word)
		if s.cells&row[first] == 0 {
			continue
		}

		// Clear the runs that hold the seed, through as many words as they span.
		atFirst := runsHolding(row[first], s.cells)
		atLast := atFirst
		row[first] &^= atFirst
		middle := atFirst
		for atFirst&1 != 0 && first > 0 && row[first-1]>>63 != 0 {
			first--
			atFirst = runsHolding(row[first], 1<<63)
			row[first] &^= atFirst
		}
		for atLast>>63 != 0 && last+1 < len(row) && row[last+1]&1 != 0 {
			last++
			atLast = row[last] &^ (row[last] + 1)
			row[last] &^= atLast
		}
		budget -= last - first + 1

		for y := s.y - 1; y <= s.y+1; y += 2 {
			if y < 0 || int(y) >= m.Height() {
				continue
			}
			next := m.Row(int(y))
			for word := first; word <= last; word++ {
				cleared := ^uint64(0)
				switch word {
				case int(s.word):
					cleared = middle
				case first:
					cleared = atFirst
				case last:
					cleared = atLast
				}
				if conn == grid.Eight {
					cleared |= cleared<<1 | cleared>>1
				}
				if cells := cleared & next[word]; cells != 0 {
					pending = append(pending, seed{cells, int32(word), y})
				}
			}
			if conn == grid.Eight && first > 0 && atFirst&(next[first-1]>>63) != 0 {
				pending = append(pending, seed{1 << 63, int32(first - 1), y})
			}
			if conn == grid.Eight && last+1 < len(next) && (atLast>>63)&next[last+1] != 0 {
				pending = append(pending, seed{1, int32(last + 1), y})
			}
		}
	}
	f.pending = pending
	return budget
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
