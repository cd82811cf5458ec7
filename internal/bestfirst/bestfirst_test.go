package bestfirst

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// Rounds share one Search, so what an earlier one left must never show.
func TestCellsComeOnceInTheOrderOfTheirBestWays(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	compare := func(a, b [2]float64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }
	var s Search
	for range 50 {
		cells := 1 + rng.IntN(200)
		if err := s.Reset(cells, nil); err != nil {
			t.Fatal(err)
		}
		best := map[int32][2]float64{}
		for range rng.IntN(400) {
			cell, way := rng.Int32N(int32(cells)), [2]float64{float64(rng.IntN(9)) / 3, float64(rng.IntN(9) - 4)}
			old, known := best[cell]
			node := s.Improve(cell, None, way[0], way[1], 0)
			if better := !known || compare(way, old) < 0; better != (node != None) {
				t.Fatalf("the way %v after %v gave the node %d", way, old, node)
			} else if better {
				best[cell] = way
				s.Queue(node, way[0], way[1])
			}
		}
		var got [][2]float64
		for node := s.Take(); node != None; node = s.Take() {
			n := s.Nodes[node]
			if got = append(got, [2]float64{n.Cost, n.Second}); s.Improve(n.Cell, None, -1, 0, 0) != None {
				t.Fatal("a cell was improved after it was taken")
			}
		}
		if want := slices.SortedFunc(maps.Values(best), compare); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
