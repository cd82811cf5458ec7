package cells

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

func checkEqual[T grid.Number](t *testing.T, values ...T) {
	const sentinel = ^uint64(0)
	rng := rand.New(rand.NewPCG(3, 4))
	for n := range 200 {
		cells := make([]T, n+1)
		for i := range cells {
			cells[i] = values[rng.IntN(len(values))]
		}
		a, b := cells[:n], cells[1:]
		want := make([]uint64, simd.Words(n)+2)
		want[0], want[len(want)-1] = sentinel, sentinel
		for i := range n {
			want[1+i/64] |= bit(a[i] == b[i] || a[i] != a[i] && b[i] != b[i]) << (i % 64)
		}
		test := func() {
			got := slices.Repeat([]uint64{sentinel}, len(want))
			if Equal(got[1:], a, b); !slices.Equal(got, want) {
				t.Fatalf("%s, %d of %T: got %x, want %x", simd.Name(), n, a, got, want)
			}
		}
		test()
		simd.Portably(test)
	}
}

func TestEqual(t *testing.T) {
	var zero float32
	checkEqual[uint8](t, 0, 1, 128)
	checkEqual[int16](t, 0, 1, 256, -1)
	checkEqual[uint32](t, 0, 1, 1<<16, 1<<31)
	checkEqual[int64](t, 0, 1, 1<<40)
	checkEqual(t, zero, -zero, zero/zero, 1)
}
