package escape

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/internal/simd"
)

func TestLookUp(t *testing.T) {
	check := func() {
		rng := rand.New(rand.NewPCG(6, 6))
		table := []float64{2.5, math.Inf(-1), 0, 7, 99}
		for count := range 30 {
			places, got := make([]int32, count), slices.Repeat([]float64{-1}, count+2)
			want := slices.Clone(got)
			for i := range places {
				places[i] = []int32{0, 1, 2, 3, 4, 5, -1, math.MaxInt32, math.MinInt32}[rng.IntN(9)]
				if want[1+i] = 99; places[i] >= 0 && places[i] < 5 {
					want[1+i] = table[places[i]]
				}
			}
			if lookUp(got[1:][:count], table, places); !slices.Equal(got, want) {
				t.Fatalf("%s: %v gives %v, want %v", simd.Name(), places, got, want)
			}
		}
	}
	check()
	simd.Portably(check)
}
