package region

import (
	"context"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/region/internal/kernel"
)

// floodFill is a scanline fill from the border that takes 256 cells at each step.
// It sweeps down and up in turn, over the parts of rows that lie beside a change.
// It gives up before it has done more than O(cells) work.
type floodFill struct {
	dst, solid *grid.Mask
	diagonals  bool
	outside    []uint64 // a row that is all reached
	// due[y+1] has a bit for each part of row y that is due a visit. All that
	// have any lie from first to last.
	due         []uint64
	first, last int
	partSize    int
	allParts    uint64
	// credit is how many cells the flood is ahead of the pace of labelling.
	credit int
}

// In the time of a pass over a row, and of a word within it, so many cells can be labelled.
const passCost, wordCost = 32, 2

// fillInside sets all of dst but the gaps of solid that have a path to the
// border. It gives up once it has fallen well behind the pace of labelling, or
// ctx has ended.
func (f *floodFill) fillInside(ctx context.Context, dst, solid *grid.Mask, conn grid.Conn) (done bool) {
	width, height := dst.Width(), dst.Height()
	if width == 0 || height == 0 || ctx.Err() != nil {
		return false
	}
	f.dst, f.solid, f.diagonals = dst, solid, conn == grid.Eight
	defer func() { f.dst, f.solid = nil, nil }()
	words := simd.Words(width)
	f.outside, f.due = mem.Resize(f.outside, words), mem.Resize(f.due, height+2)
	clear(f.outside)
	clear(f.due)
	f.partSize = kernel.PartSize(words)
	lastPart := uint64(1) << ((words - 1) / f.partSize)
	f.allParts = lastPart<<1 - 1
	f.due[1], f.due[height], f.first, f.last = f.allParts, f.allParts, height, -1

	most := 4*words*height + 512*height + 16*width
	f.credit = most
	setAll(dst)
	for y := range height {
		if !f.visit(y, 1|lastPart) {
			return false
		}
	}
	for direction := -1; f.first <= f.last; direction = -direction {
		if ctx.Err() != nil {
			return false
		}
		y, end := f.first, f.last
		if direction < 0 {
			y, end = end, y
		}
		f.first, f.last = height, -1
		for ; y >= 0 && y < height && (f.due[y+1] != 0 || (end-y)*direction > 0); y += direction {
			if f.credit--; f.due[y+1] == 0 {
				continue
			}
			if !f.visit(y, 0) {
				return false
			}
			f.credit = min(f.credit, most)
		}
	}
	return true
}

func setAll(m *grid.Mask) {
	top := m.Row(0)
	for i := range top {
		top[i] = ^uint64(0)
	}
	top[len(top)-1] >>= -m.Width() & 63
	for y := 1; y < m.Height(); y++ {
		copy(m.Row(y), top)
	}
}

// visit floods row y from the rows beside it, and from its own ends in the parts
// given. It returns false if the credit runs out, as it can within one wide row:
// a pass takes whole parts, and may gain only a word.
func (f *floodFill) visit(y int, ends uint64) bool {
	row, above, below := kernel.FloodRow{Left: f.dst.Row(y), Solid: f.solid.Row(y)}, f.outside, f.outside
	if y > 0 {
		above = f.dst.Row(y - 1)
	}
	if y+1 < f.dst.Height() {
		below = f.dst.Row(y + 1)
	}
	var changed uint64
	a, b, sideways := above, below, f.diagonals
	for parts := f.due[y+1]; parts|ends != 0; {
		more, atEnds, cleared := row.Enter(a, b, parts, sideways)
		f.credit += cleared - passCost - wordCost*f.partSize*bits.OnesCount64(parts)
		if f.credit < 0 {
			return false
		}
		// Further passes take the flood from word to word along the row.
		a, b, sideways = row.Left, row.Left, true
		changed, parts, ends = changed|more, f.widened(atEnds)|ends, 0
	}
	f.due[y+1] = 0
	if changed == 0 {
		return true
	}
	if f.diagonals {
		changed = f.widened(changed)
	}
	f.due[y] |= changed
	f.due[y+2] |= changed
	f.first, f.last = min(f.first, max(y-1, 0)), max(f.last, min(y+1, f.dst.Height()-1))
	return true
}

func (f *floodFill) widened(parts uint64) uint64 { return (parts | parts<<1 | parts>>1) & f.allParts }
