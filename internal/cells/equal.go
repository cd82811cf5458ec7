package cells

import (
	"math"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

// Equal sets bit i of dst if a[i] equals b[i] or both are NaN, and clears it
// otherwise, along with the rest of the last word.
func Equal[T grid.Number](dst []uint64, a, b []T) {
	n := len(a)
	dst, b = dst[:simd.Words(n)], b[:n]
	if size := int(unsafe.Sizeof(a[0])); simd.Vector() && !IsFloat[T]() && n >= 64 {
		equalAVX2(&dst[0], unsafe.Pointer(&a[0]), unsafe.Pointer(&b[0]), n/64, size)
		if last := &dst[len(dst)-1]; n%64 != 0 { // The last 64 overlap those before.
			equalAVX2(last, unsafe.Pointer(&a[n-64]), unsafe.Pointer(&b[n-64]), 1, size)
			*last >>= 64 - n%64
		}
		return
	}
	for i := range dst {
		left := a[i*64 : min(i*64+64, n)]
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

// Select sets the bits of the cells that are not NaN, nor 0 if they are labels, and
// clears the rest of dst, which has just the words that it needs.
func Select[T grid.Number](dst []uint64, row []T, labels bool) {
	if clear(dst); labels {
		Zeros(dst, row)
	}
	for x := 0; IsFloat[T]() && x < len(row); x++ {
		if value := row[x]; value != value {
			dst[x/64] |= 1 << (x % 64)
		}
	}
	for i := range dst {
		dst[i] = ^dst[i]
	}
	if spare := 64*len(dst) - len(row); spare > 0 {
		dst[len(dst)-1] &= math.MaxUint64 >> spare
	}
}

// zeros is never written. It stands for as many cells of any type.
var zeros [1024]uint64

// Zeros is [Equal] to a row of zeros.
func Zeros[T grid.Number](dst []uint64, row []T) {
	none := unsafe.Slice((*T)(unsafe.Pointer(&zeros)), len(zeros))
	for x := 0; x < len(row); x += len(none) {
		Equal(dst[x/64:], row[x:min(x+len(none), len(row))], none)
	}
}
