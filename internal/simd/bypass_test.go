package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBypassingTheCacheChangesNothing(t *testing.T) {
	test := func() {
		rng := rand.New(rand.NewPCG(5, 6))
		for i := range 600 {
			width, offset := 1+rng.IntN(300)*(1+i%3*20), rng.IntN(64)
			cells, none := randomRow(rng, width), make([]uint64, Words(width)+1)
			l := Links{slices.Clone(none), slices.Clone(none), slices.Clone(none), slices.Clone(none)}
			runs, _ := l.Link(cells, none, none, false)
			labels := make([]uint32, runs+1+LabelSlack)
			for i := range labels {
				labels[i] = uint32(100 + i)
			}
			checkSameOutput(t, width, offset,
				func(dst []uint32) { PaintRunsPastCache(dst, labels, cells, l.Starts) },
				func(dst []uint32) { PaintRuns(dst, labels, cells, l.Starts) })
			checkSameOutput(t, width, offset,
				func(dst []uint8) { UnpackPastCache(dst, cells) },
				func(dst []uint8) { Unpack(dst, cells) })
		}
	}
	test()
	Portably(test)
}

// checkSameOutput compares what two kernels write at an offset, and around it.
func checkSameOutput[T uint8 | uint32](t *testing.T, width, offset int, bypassing, plain func(dst []T)) {
	t.Helper()
	got := slices.Repeat([]T{7}, offset+width+70)
	want := slices.Clone(got)
	bypassing(got[offset:][:width])
	FinishBypass()
	plain(want[offset:][:width])
	if !slices.Equal(got, want) {
		t.Fatalf("%s: %d cells of %T at offset %d differ", Name(), width, got, offset)
	}
}
