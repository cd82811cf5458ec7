package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
)

func checkWideRanges[T uint16 | uint32 | uint64](t *testing.T) {
	const sentinel = 0x5a5a5a5a5a5a5a5a
	rng := rand.New(rand.NewPCG(1, 2))
	middle := ^T(0) / 2
	nearAnEdge := func() T { return []T{0, middle, T(rng.Uint64())}[rng.IntN(3)] + T(rng.IntN(5)) - 2 }
	for n := range 260 {
		src := make([]T, n+1)[1:] // misaligned
		a, b := nearAnEdge(), nearAnEdge()
		lo, hi := min(a, b), max(a, b)
		want := append(make([]uint64, simd.Words(n)), sentinel)
		for i := range src {
			if src[i] = nearAnEdge(); lo <= src[i] && src[i] <= hi {
				want[i/64] |= 1 << (i % 64)
			}
		}
		got := slices.Repeat([]uint64{sentinel}, len(want))
		if PackWideRange(got, src, lo, hi); !slices.Equal(got, want) {
			t.Fatalf("%s, %d of %T from %d to %d: got %x, want %x", simd.Name(), n, lo, lo, hi, got, want)
		}
	}
}

func TestPackWideRange(t *testing.T) {
	all := func() {
		checkWideRanges[uint16](t)
		checkWideRanges[uint32](t)
		checkWideRanges[uint64](t)
	}
	all()
	simd.Portably(all)
}
