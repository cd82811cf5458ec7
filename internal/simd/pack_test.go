package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPackRange(t *testing.T) {
	test := func() {
		rng := rand.New(rand.NewPCG(5, 6))
		for n := range 400 {
			src := make([]uint8, 3+n)[3:] // misaligned
			lo, hi, kept := uint8(rng.Uint32()), uint8(rng.Uint32()), []uint8{0xff}
			if lo, hi = min(lo, hi), max(lo, hi); n%3 == 0 {
				lo, hi, kept = 1, 255, []uint8{0, 1, 0x80, 0xff}[:2+n%9/3]
			}
			got := slices.Repeat([]uint64{7}, Words(n)+2)
			want := slices.Clone(got)
			clear(want[1 : 1+Words(n)])
			for i := range src {
				if src[i] = uint8(rng.Uint32()) & kept[rng.IntN(len(kept))]; lo <= src[i] && src[i] <= hi {
					want[1+i/64] |= 1 << (i % 64)
				}
			}
			if PackRange(got[1:], src, lo, hi); !slices.Equal(got, want) {
				t.Fatalf("%s: %d bytes pack to %x, want %x", Name(), n, got, want)
			}
		}
	}
	test()
	Portably(test)
}
