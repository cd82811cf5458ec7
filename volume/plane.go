package volume

import "math/bits"

// plane has a bit for each cell of a slice, that of x, y being bit y*width + x. So a
// neighbour is at a fixed offset, and a slice is one long row however narrow it is.
// Zeros follow, for a row and two words, so that reading ahead needs no test.
type plane []uint64

// from returns the 64 bits from bit p on.
func (pl plane) from(p uint) uint64 { return joinWords(pl[p/64], pl[p/64+1], p%64) }

// upTo returns the 64 bits that start back bits before word i.
func (pl plane) upTo(i int, back uint) uint64 {
	p := 64*i - int(back)
	if p < 0 {
		return pl[0] << uint(-p)
	}
	return pl.from(uint(p))
}

// joinWords returns the 64 bits from bit shift of low on.
func joinWords(low, high uint64, shift uint) uint64 { return low>>(shift&63) | high<<1<<(^shift&63) }

// countBits returns how many of the bits [from, to) are set. There is at least one bit.
func countBits(words []uint64, from, to int) int64 {
	first, last := uint(from), uint(to-1)
	word, n := words[first/64]>>(first%64)<<(first%64), 0
	for i := first / 64; i < last/64; i++ {
		n += bits.OnesCount64(word)
		word = words[i+1]
	}
	return int64(n + bits.OnesCount64(word<<(63-last%64)))
}
