package simd

// RunsHolding returns the runs of word that hold any of cells, which it must all
// have: upward by a carry, and downward by shifts that double.
func RunsHolding(word, cells uint64) uint64 {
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
