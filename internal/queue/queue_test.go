package queue

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestHeapSorts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var h Heap
	var want []float64
	keys := map[int32]float64{}
	for i := range int32(5000) {
		if len(want) == 0 || rng.IntN(100) < 52 {
			keys[i] = float64(rng.IntN(300)) / 7
			h.Push(keys[i], i)
			want = append(want, keys[i])
			slices.Sort(want)
			continue
		}
		if key, item := h.Pop(); key != want[0] || keys[item] != key || h.Len() != len(want)-1 {
			t.Fatalf("popped item %d with key %v, want the key %v", item, key, want[0])
		}
		want = want[1:]
	}
}

func TestFIFOKeepsOrderInLittleMemory(t *testing.T) {
	var q FIFO[int]
	for i := range 100000 {
		q.Push(i)
		if i >= 100 && (q.First() != i-100 || q.Pop() != i-100) {
			t.Fatalf("item %d is out of order", i-100)
		}
	}
	if q.Len() != 100 || cap(q.items) > 1000 {
		t.Errorf("%d items wait in room for %d", q.Len(), cap(q.items))
	}
}

// A search on a random graph must find true distances, and expand no node more
// than twice, however badly the width suits the steps.
func TestBucketsBoundTheWork(t *testing.T) {
	const nodes = 1500
	rng := rand.New(rand.NewPCG(2, 2))
	var q Buckets
	for trial := range 60 {
		decades := float64(trial % 13)
		edges := make([][4]Entry, nodes)
		for i := range edges {
			for j := range edges[i] {
				edges[i][j] = Entry{math.Pow(10, decades*rng.Float64()) * float64(min(1, rng.IntN(10))), rng.Int32N(nodes)}
			}
		}
		distance, waiting, expansions := slices.Repeat([]float64{math.Inf(1)}, nodes), make([]bool, nodes), make([]int, nodes)
		distance[0], waiting[0] = 0, true
		q.Reset(math.Pow(10, decades*rng.Float64()), math.Pow(10, decades))
		q.Push([]Entry{{0, 0}})
		for batch := q.Next(); len(batch) > 0; batch = q.Next() {
			var found []Entry
			for _, n := range batch {
				if !waiting[n] {
					continue
				}
				waiting[n] = false
				if expansions[n]++; expansions[n] > 2 {
					t.Fatalf("trial %d expands node %d a third time", trial, n)
				}
				for _, e := range edges[n] {
					if sum := distance[n] + e.Key; sum < distance[e.Item] {
						distance[e.Item], waiting[e.Item] = sum, true
						found = append(found, Entry{sum, e.Item})
					}
				}
			}
			q.Push(found)
		}
		if n := slices.Index(waiting, true); n >= 0 {
			t.Fatalf("trial %d lost node %d", trial, n)
		}
	}
}
