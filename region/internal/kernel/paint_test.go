package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
)

func TestBypassingTheCacheChangesNothing(t *testing.T) {
	test := func() {
		rng := rand.New(rand.NewPCG(5, 6))
		for i := range 600 {
			width, offset := 1+rng.IntN(300)*(1+i%3*20), rng.IntN(64)
			cells, none := randomRow(rng, width), make([]uint64, simd.Words(width)+1)
			l := Links{slices.Clone(none), slices.Clone(none), slices.Clone(none), slices.Clone(none)}
			runs, _ := l.Link(cells, none, none, false)
			labels := make([]uint32, runs+1+LabelSlack)
			for i := range labels {
				labels[i] = uint32(100 + i)
			}
			got := slices.Repeat([]uint32{7}, offset+width+70)
			want := slices.Clone(got)
			PaintRunsPastCache(got[offset:][:width], labels, cells, l.Starts)
			simd.FinishBypass()
			if PaintRuns(want[offset:][:width], labels, cells, l.Starts); !slices.Equal(got, want) {
				t.Fatalf("%s: %d cells at offset %d differ", simd.Name(), width, offset)
			}
		}
	}
	test()
	simd.Portably(test)
}
