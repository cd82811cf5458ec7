package simd

import (
	"math"
	"math/bits"
	"testing"
)

func TestLowestBit(t *testing.T) {
	for i := range 64 {
		for _, word := range []uint64{1 << i, math.MaxUint64 << i} {
			if got := LowestBit(word); got != bits.TrailingZeros64(word) {
				t.Errorf("LowestBit(%#x) = %d", word, got)
			}
		}
	}
}
