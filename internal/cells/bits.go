package cells

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
)

// Flatten writes the rows [y0, y1) of m to dst with no bits between them, so that
// cell x, y is bit (y-y0)*width + x. It clears the rest of dst.
func Flatten(dst []uint64, m *grid.Mask, y0, y1 int) {
	clear(dst)
	for y, at := y0, uint(0); y < y1; y, at = y+1, at+uint(m.Width()) {
		to, shift := dst[at/64:], at%64
		if shift == 0 {
			copy(to, m.Row(y))
			continue
		}
		for i, word := range m.Row(y) {
			to[i] |= word << shift
			if over := word >> (64 - shift); over != 0 {
				to[i+1] = over
			}
		}
	}
}

// NextBit returns the first position from x on whose bit differs from those of skip, or else end.
func NextBit(words []uint64, x, end int, skip uint64) int {
	for ; x < end; x = (x | 63) + 1 {
		if word := (words[x>>6] ^ skip) >> (x & 63); word != 0 {
			return min(x+bits.TrailingZeros64(word), end)
		}
	}
	return end
}

// SetBits sets the bits [from, to), which are at least one.
func SetBits(words []uint64, from, to int) {
	first, last := uint(from), uint(to-1)
	head, tail := ^uint64(0)<<(first%64), ^uint64(0)>>(63-last%64)
	for i := first / 64; i < last/64; i++ {
		words[i] |= head
		head = ^uint64(0)
	}
	words[last/64] |= head & tail
}
