package volume

import (
	"context"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

// flood is a fill through faces from the border, a word at a step. It sweeps the rows
// in each of four orders in turn, and visits those that lie beside a change.
type flood struct {
	*stack
	// wet has the gaps that have been reached.
	wet *grid.Mask
	// outside is a row that is all wet, and lastWord has the cells of a row's last word.
	outside  []uint64
	lastWord uint64
}

// maxFloodSweeps is how many visits to every row take about a third of the time of labelling.
const maxFloodSweeps = 16

// floodCavities sets the cells of dst, which is clear, that are gaps of s.Mask with no
// path to the border. It gives up on a maze, within O(cells) work, or if ctx ends.
func (s *stack) floodCavities(ctx context.Context, dst *grid.Mask) (done bool) {
	f := flood{stack: s, wet: dst, outside: make([]uint64, simd.Words(s.width)), lastWord: ^uint64(0) >> (-s.width & 63)}
	for i := range f.outside {
		f.outside[i]--
	}
	// Row r is settled[r+height], so that every row has its four neighbours.
	settled, height := make([]bool, s.rows()+2*s.height), s.height
	visitCost := int64(len(f.outside) + 4)
	credit := maxFloodSweeps * visitCost * int64(s.rows())
	for sweep, changed := 0, true; changed; sweep++ {
		changed = false
		for i := range s.Depth {
			if credit -= int64(height/2 + 1); credit < 0 || ctx.Err() != nil {
				return false
			}
			z := fromEnd(sweep&1 != 0, i, s.Depth)
			for j := range height {
				y := fromEnd((sweep^sweep>>1)&1 != 0, j, height)
				at := (z+1)*height + y
				if settled[at] {
					continue
				}
				if settled[at], credit = true, credit-visitCost; f.visit(y, z) {
					settled[at-1], settled[at+1], settled[at-height], settled[at+height], changed = false, false, false, false, true
				}
			}
		}
	}
	_ = dst.Or(s.Mask) // They are of one size.
	dst.Invert()
	return true
}

// fromEnd returns the i-th of n, counted from the last if backward is set.
func fromEnd(backward bool, i, n int) int {
	if backward {
		return n - 1 - i
	}
	return i
}

func (f *flood) wetRow(y, z int) []uint64 {
	if uint(y) >= uint(f.height) || uint(z) >= uint(f.Depth) {
		return f.outside
	}
	return f.wet.Row(z*f.height + y)
}

// visit floods a row from its ends and from the four beside it, and reports whether it changed.
func (f *flood) visit(y, z int) (changed bool) {
	wet := f.wet.Row(z*f.height + y)
	n := len(wet)
	solid, a, b, c, d := f.Mask.Row(z*f.height + y)[:n], f.wetRow(y-1, z)[:n], f.wetRow(y+1, z)[:n], f.wetRow(y, z-1)[:n], f.wetRow(y, z+1)[:n]
	entered := uint64(1)
	for i := range wet {
		dry := ^solid[i] &^ wet[i]
		if i == n-1 {
			dry, entered = dry&f.lastWord, entered|f.lastWord&^(f.lastWord>>1)
		}
		if entered = dry & (entered | a[i] | b[i] | c[i] | d[i]); entered != 0 {
			wet[i], changed = wet[i]|simd.RunsHolding(dry, entered), true
		}
		entered = wet[i] >> 63
	}
	for i := n - 2; i >= 0 && changed; i-- {
		if dry := ^solid[i] &^ wet[i]; dry&(wet[i+1]<<63) != 0 {
			wet[i] |= simd.RunsHolding(dry, 1<<63)
		}
	}
	return changed
}
