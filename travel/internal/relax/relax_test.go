package relax

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
)

func TestKernelsMatchTheirTwins(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	// Few values make many ties, and 0 times +Inf makes offers of NaN.
	draw := func(scale float64) (l Row) {
		for x := range l {
			l[x] = scale * [...]float64{0, 1, 2, 3, 0.1, 0.2, rng.Float64(), math.Inf(1)}[rng.IntN(8)]
		}
		return l
	}
	type outcome struct {
		distance [3]Row
		walks    [2][Width]float64
		said     [4]bool
		marks    [Width]uint8
	}
	for trial := range 2000 {
		distance, enter, from, leave, slant := draw([...]float64{1, 20}[trial%2]), draw(1), draw(1), draw(1), draw(1)
		distance[Margin-1], distance[Margin+Width] = math.Inf(1), math.Inf(1)
		west, low, high := draw(1), draw(30), draw(30)
		slack := float64(trial%3) / 8
		run := func() (o outcome) {
			o.distance = [3]Row{distance, distance, distance}
			for range 1 + trial%5/4 { // A second call finds nothing to lower.
				o.said[0] = Straight(&o.distance[0], &enter, &from, &leave, &slant)
				o.said[1] = Diagonal(&o.distance[1], &enter, &from, &leave, &slant, &west)
				o.said[2] = Along(&o.distance[2], &enter, &leave, &slant, &west)
			}
			o.marks[trial%Width] = 129
			o.said[3] = MarkTight(&o.marks, 1<<(trial%8), o.distance[1].Cells(), enter.Cells(), from.Shifted(-1), leave.Shifted(-1), slant.Cells(), slack)
			Walk(&o.walks[0], &o.walks[1], low.Cells(), high.Cells(), math.Pow(2, float64(trial%16-10)), 0.3)
			return o
		}
		got := run()
		simd.Portably(func() {
			if want := run(); got != want {
				t.Fatalf("trial %d:\n got %v\nwant %v", trial, got, want)
			}
		})
	}
}
