package kernel

import (
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

// Equal sets bit i of dst if a[i] equals b[i] or both are NaN, and clears it
// otherwise, along with the rest of the last word.
func Equal[T grid.Number](dst []uint64, a, b []T) {
	dst, b = dst[:simd.Words(len(a))], b[:len(a)]
	done := 0
	if isInteger := T(1)/2 == 0; simd.Vector() && isInteger && len(a) >= 64 {
		done = len(a) / 64
		equalAVX2(&dst[0], unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0]), done, int(unsafe.Sizeof(a[0])))
	}
	for i := done; i < len(dst); i++ {
		left := a[i*64 : min(i*64+64, len(a))]
		right := b[i*64:][:len(left)]
		var word uint64
		for x := len(left) - 1; x >= 0; x-- {
			l, r := left[x], right[x]
			word = word<<1 | bit(l == r) | bit(l != l)&bit(r != r)
		}
		dst[i] = word
	}
}

func bit(on bool) uint64 {
	if on {
		return 1
	}
	return 0
}
