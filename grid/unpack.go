package grid

import (
	"encoding/binary"

	"github.com/gridflood/gridflood/internal/simd"
)

// unpack writes bit i of src, as 0 or 1, to dst[i].
func unpack(dst []uint8, src []uint64) {
	src = src[:simd.Words(len(dst))]
	if len(dst) <= 16 { // a row of a narrow map
		for i := range dst {
			dst[i] = uint8(src[0] >> (i & 63) & 1)
		}
		return
	}
	if !simd.Vector() || len(dst) < 64 {
		unpackGo(dst, src)
		return
	}
	whole := len(dst) / 64
	unpackAVX2(&dst[0], &src[0], whole)
	if rest := len(dst) % 64; rest > 0 { // The last 64 cells overlap those before.
		last := src[whole-1]>>rest | src[whole]<<(64-rest)
		unpackAVX2(&dst[len(dst)-64], &last, 1)
	}
}

func unpackGo(dst []uint8, src []uint64) {
	const lowBits, highBits = 0x0101010101010101, 0x8080808080808080
	for i, word := range src {
		var last [64]uint8
		cells, rest := &last, dst[i*64:]
		if len(rest) >= 64 {
			cells = (*[64]uint8)(rest)
		}
		for n := 0; n <= 56; n, word = n+8, word>>8 {
			// Copy the eight bits to each byte, keep its own bit, and carry that to the top.
			own := (word & 0xff) * lowBits & 0x8040201008040201
			binary.LittleEndian.PutUint64(cells[n:], (own+(highBits-lowBits))>>7&lowBits)
		}
		if len(rest) < 64 {
			copy(rest, last[:])
		}
	}
}

// unpackPastCache is unpack, bypassing the cache.
func unpackPastCache(dst []uint8, src []uint64) {
	x := simd.BeforeCacheLine(dst)
	if !simd.Vector() || len(dst) < x+64 {
		unpack(dst, src)
		return
	}
	unpack(dst[:x], src)
	var w simd.Window
	for len(dst)-x >= 64 {
		words := min((len(dst)-x)/64, len(w))
		unpackPastCacheAVX2(&dst[x], &w.From(src, x, words)[0], words)
		x += 64 * words
	}
	if x < len(dst) {
		unpack(dst[x:], w.From(src, x, 1))
	}
}
