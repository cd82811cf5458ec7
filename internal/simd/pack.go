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
	done := 0
	if vector && len(src) >= 64 {
		done = len(src) / 64
		packRangeAVX2(&dst[0], &src[0], done, lo, hi-lo)
	}
	packRangeGo(dst[done:], src[done*64:], lo, hi-lo)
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
