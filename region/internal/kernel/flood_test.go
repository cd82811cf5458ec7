package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
)

// The flood is compared with a plain one in package region.
func TestFloodKernelEqualsItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for i := range 2000 {
		width := 1 + rng.IntN(900)*(1+i%50/49*60)
		words := simd.Words(width)
		start, solid, above, below := randomRow(rng, width), randomRow(rng, width), randomRow(rng, width), randomRow(rng, width)
		parts := rng.Uint64() & (2<<((words-1)/PartSize(words)) - 1)
		enter := func() []uint64 {
			left, check := fenced(t, words, ^uint64(0))
			copy(left, start)
			a, b := above, below
			if i%3 == 0 {
				a, b = left, left
			}
			changed, atEnds, cleared := (&FloodRow{left, solid}).Enter(a, b, parts, i%2 == 0)
			check()
			return append(left, changed, atEnds, uint64(cleared))
		}
		var want []uint64
		simd.Portably(func() { want = enter() })
		if got := enter(); !slices.Equal(got, want) {
			t.Fatalf("trial %d: the kernel gives %x, and its twin %x", i, got, want)
		}
	}
}
