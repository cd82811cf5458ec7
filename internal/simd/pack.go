package simd

import "encoding/binary"

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// Words returns the number of 64-bit words that hold so many bits.
func Words(bits int) int { return (bits + 63) / 64 }

// PackRange sets bit i of dst if lo <= src[i] <= hi and clears it otherwise,
// along with the rest of the last word. lo must not exceed hi.
func PackRange(dst []uint64, src []uint8, lo, hi uint8) {
	dst = dst[:Words(len(src))]
	if len(src) > 0 && len(src) <= 16 { // a row of a narrow map
		var word uint64
		for i, cell := range src {
			word |= (uint64(cell-lo) - uint64(hi-lo) - 1) >> 63 << (i & 63)
		}
		dst[0] = word
		return
	}
	if !vector || len(src) < 64 {
		packRangeGo(dst, src, lo, hi-lo)
		return
	}
	whole := len(src) / 64
	packRangeVector(&dst[0], &src[0], whole, lo, hi-lo)
	if whole < len(dst) { // The last 64 cells overlap those before.
		packRangeVector(&dst[whole], &src[len(src)-64], 1, lo, hi-lo)
		dst[whole] >>= -len(src) & 63
	}
}

func packRangeGo(dst []uint64, src []uint8, lo, span uint8) {
	whole := len(src) / 64
	for i := range whole {
		dst[i] = packWord((*[64]uint8)(src[i*64:]), lo, span)
	}
	switch rest := src[whole*64:]; {
	case len(rest) == 0:
	case len(rest) <= 16: // These are all the rows of a narrow map, where a whole word is mostly waste.
		var word uint64
		for i, cell := range rest {
			word |= (uint64(cell-lo) - uint64(span) - 1) >> 63 << (i & 63)
		}
		dst[whole] = word
	default:
		var last [64]uint8
		copy(last[:], rest)
		dst[whole] = packWord(&last, lo, span) & (1<<len(rest) - 1)
	}
}

// packWord tests eight bytes at once, leaving the answers in their high bits,
// and gathers those with a multiplication.
func packWord(cells *[64]uint8, lo, span uint8) (word uint64) {
	const gather = 0x0002040810204081
	if lo == 1 && span == 254 {
		at := func(n int) uint64 { return binary.LittleEndian.Uint64(cells[n:]) }
		a, b, c, d, e, f, g, h := at(0), at(8), at(16), at(24), at(32), at(40), at(48), at(56)
		if (a|b|c|d|e|f|g|h)&^lowBits == 0 { // Bools need no test.
			return transposed(a | b<<1 | c<<2 | d<<3 | e<<4 | f<<5 | g<<6 | h<<7)
		}
		for n := 0; n <= 56; n += 8 {
			x := binary.LittleEndian.Uint64(cells[n:])
			nonZero := (x&^highBits + (highBits - lowBits)) | x
			word = word>>8 | (nonZero&highBits)*gather&(0xff<<56)
		}
		return word
	}
	los, spans := uint64(lo)*lowBits, uint64(span)*lowBits
	for n := 0; n <= 56; n += 8 {
		// cell-lo <= span, with no borrow between bytes.
		x := binary.LittleEndian.Uint64(cells[n:])
		offset := ((x | highBits) - (los &^ highBits)) ^ ((x ^ ^los) & highBits)
		within := spans&^offset | ^(spans^offset)&((spans|highBits)-(offset&^highBits))
		word = word>>8 | (within&highBits)*gather&(0xff<<56)
	}
	return word
}

// transposed swaps bit j of byte i with bit i of byte j, by blocks of 1, 2 and 4 bits.
func transposed(word uint64) uint64 {
	swap := func(block uint64, distance int) {
		differ := (word ^ word>>distance) & block
		word ^= differ ^ differ<<distance
	}
	swap(0x00aa00aa00aa00aa, 7)
	swap(0x0000cccc0000cccc, 14)
	swap(0x00000000f0f0f0f0, 28)
	return word
}
