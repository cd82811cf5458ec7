package grid

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
)

func TestUnpack(t *testing.T) {
	test := func() {
		rng := rand.New(rand.NewPCG(5, 6))
		for i := range 600 {
			n, offset := rng.IntN(300)*(1+i%3*20), rng.IntN(64)
			words, want := make([]uint64, simd.Words(n)), slices.Repeat([]uint8{7}, offset+n+70)
			for x := range n {
				want[offset+x] = uint8(rng.IntN(2))
				words[x/64] |= uint64(want[offset+x]) << (x % 64)
			}
			for _, kernel := range []func([]uint8, []uint64){unpack, unpackPastCache} {
				got := slices.Repeat([]uint8{7}, len(want))
				kernel(got[offset:][:n], words)
				if simd.FinishBypass(); !slices.Equal(got, want) {
					t.Fatalf("%s: %d cells at offset %d differ", simd.Name(), n, offset)
				}
			}
		}
	}
	test()
	simd.Portably(test)
}
