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
	done := 0
	if vector && len(src) >= 64 {
		done = len(src) / 64
		packRangeAVX2(&dst[0], &src[0], done, lo, hi-lo)
	}
	packRangeGo(dst[done:], src[done*64:], lo, hi-lo)
}

func packRangeGo(dst []uint64, src []uint8, lo, span uint8) {
	los, spans := uint64(lo)*lowBits, uint64(span)*lowBits
	for i := range dst {
		cells := src[i*64 : min(i*64+64, len(src))]
		var word uint64
		n := 0
		for ; n+8 <= len(cells); n += 8 {
			// Eight bytes at once: cell-lo <= span, with no borrow between bytes.
			x := binary.LittleEndian.Uint64(cells[n:])
			offset := ((x | highBits) - (los &^ highBits)) ^ ((x ^ ^los) & highBits)
			within := spans&^offset | ^(spans^offset)&((spans|highBits)-(offset&^highBits))
			word |= (within & highBits) * 0x0002040810204081 >> 56 << (n & 63)
		}
		for ; n < len(cells); n++ {
			if cells[n]-lo <= span {
				word |= 1 << n
			}
		}
		dst[i] = word
	}
}

// Unpack writes bit i of src, as 0 or 1, to dst[i].
func Unpack(dst []uint8, src []uint64) {
	src = src[:Words(len(dst))]
	done := 0
	if vector && len(dst) >= 64 {
		done = len(dst) / 64
		unpackAVX2(&dst[0], &src[0], done)
	}
	unpackGo(dst[done*64:], src[done:])
}

func unpackGo(dst []uint8, src []uint64) {
	i := 0
	for ; i+8 <= len(dst); i += 8 {
		// Copy the eight bits to each byte, keep its own bit, and carry that to the top.
		own := (src[i>>6] >> (i & 63) & 0xff) * lowBits & 0x8040201008040201
		binary.LittleEndian.PutUint64(dst[i:], (own+(highBits-lowBits))>>7&lowBits)
	}
	for ; i < len(dst); i++ {
		dst[i] = uint8(src[i>>6] >> (i & 63) & 1)
	}
}
