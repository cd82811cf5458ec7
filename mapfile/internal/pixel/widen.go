package pixel

import (
	"encoding/binary"
	"math"

	"github.com/gridflood/gridflood/mapfile/internal/kernel"
)

// NativeIsBig reports whether this machine is big-endian.
var NativeIsBig = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// Reorder copies samples of size bytes between this machine's byte order and a
// file's, in either direction. dst may be src.
func Reorder(dst, src []byte, size int, bigEndian bool) {
	if size > 1 && bigEndian != NativeIsBig {
		kernel.SwapBytes(dst, src, size)
	} else if len(src) > 0 && &dst[0] != &src[0] {
		copy(dst, src)
	}
}

// widen fills dst with samples of size bytes, from the stored ones of src.
func (l *Layout) widen(dst, src []byte, size int) {
	switch {
	case l.Bits == 8*size:
		Reorder(dst, src[:len(dst)], size, l.BigEndian)
	case l.Encoding == Float:
		high := 1
		if l.BigEndian {
			high = 0
		}
		floats := View[float32](dst)
		for i := range floats {
			floats[i] = fromHalf(uint32(src[2*i+high])<<8 | uint32(src[2*i+1-high]))
		}
	case l.Encoding == Unsigned && l.Bits == 1:
		kernel.Expand(dst, src, 0, 1)
	case l.Encoding == Unsigned && (l.Bits == 2 || l.Bits == 4):
		bits, mask := uint(l.Bits), uint8(1)<<l.Bits-1
		for i := range dst {
			at := uint(i) * bits
			dst[i] = src[at>>3] >> ((8 - bits - at) & 7) & mask
		}
	case size == 1:
		unpack(l, dst, src)
	case size == 2:
		unpack(l, View[uint16](dst), src)
	case size == 4:
		unpack(l, View[uint32](dst), src)
	default:
		unpack(l, View[uint64](dst), src)
	}
}

// unpack reads integers of any width.
func unpack[T uint8 | uint16 | uint32 | uint64](l *Layout, dst []T, src []byte) {
	var at uint64 // in bits
	for i := range dst {
		var v uint64
		for got := 0; got < l.Bits; {
			left := 8 - int(at&7)
			take := min(left, l.Bits-got)
			part := uint64(src[at>>3]) >> (left - take) & (1<<take - 1)
			if l.Bits%8 == 0 && !l.BigEndian {
				v |= part << got
			} else {
				v = v<<take | part
			}
			got, at = got+take, at+uint64(take)
		}
		if l.Encoding == Signed {
			v = uint64(int64(v<<(64-l.Bits)) >> (64 - l.Bits))
		}
		dst[i] = T(v)
	}
}

// fromHalf converts an IEEE 754 float of 16 bits, which is always exact.
func fromHalf(half uint32) float32 {
	sign, rest := half>>15<<31, half&0x7fff
	switch {
	case rest >= 0x7c00: // infinity or NaN
		return math.Float32frombits(sign | 0xff<<23 | rest<<13)
	case rest < 0x400: // subnormal
		return math.Float32frombits(sign | math.Float32bits(float32(rest)/(1<<24)))
	}
	return math.Float32frombits(sign | (rest<<13 + (127-15)<<23))
}
