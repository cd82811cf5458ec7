package twopass

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRankingAgreesWithSorting(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		n, areas := 1+rng.IntN(30), make([]int64, rng.IntN(60))
		for i := range areas {
			areas[i] = 1 + rng.Int64N(12)
		}
		k := ranking{n: int64(n), regionsOfArea: map[int64]int64{}}
		isCandidate, want := make([]bool, len(areas)), rng.Perm(len(areas))
		for _, i := range want {
			isCandidate[i] = k.add(areas[i])
		}
		var got []int
		for i, area := range areas {
			if isCandidate[i] && k.take(area) {
				got = append(got, i)
			}
		}
		slices.SortFunc(want, func(a, b int) int { return cmp.Or(cmp.Compare(areas[b], areas[a]), a-b) })
		want = want[:min(n, len(want))]
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("the %d largest of %v: got %v, want %v", n, areas, got, want)
		}
	}
}
