package kernel

import (
	"math/bits"
	"unsafe"

	"github.com/gridflood/gridflood/internal/simd"
)

// PackWideRange is [simd.PackRange] for samples of 16, 32 or 64 bits.
func PackWideRange[T uint16 | uint32 | uint64](dst []uint64, src []T, lo, hi T) {
	dst = dst[:simd.Words(len(src))]
	done := 0
	if simd.Vector() && len(src) >= 64 {
		done = len(src) / 64
		switch first := unsafe.Pointer(&src[0]); unsafe.Sizeof(lo) {
		case 2:
			packRange16AVX2(&dst[0], first, done, uint64(lo), uint64(hi-lo))
		case 4:
			packRange32AVX2(&dst[0], first, done, uint64(lo), uint64(hi-lo))
		default:
			packRange64AVX2(&dst[0], first, done, uint64(lo), uint64(hi-lo))
		}
	}
	packWideRangeGo(dst[done:], src[done*64:], uint64(lo), uint64(hi-lo))
}

func packWideRangeGo[T uint16 | uint32 | uint64](dst []uint64, src []T, lo, span uint64) {
	for i := range dst {
		cells := src[i*64 : min(i*64+64, len(src))]
		var outside uint64
		for _, v := range cells {
			// The borrow of the comparison is shifted in with no branch.
			_, borrow := bits.Sub64(span, uint64(v)-lo, 0)
			outside, _ = bits.Add64(outside, outside, borrow)
		}
		dst[i] = bits.Reverse64(^outside) >> (64 - len(cells))
	}
}
