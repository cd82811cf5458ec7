package travel_test

import (
	"fmt"
	"image"
	"math"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

var scenarios = []string{"Berlin_0_1024", "8room_000", "random512-10-0", "maze512-1-0"}

type publishedQuery struct {
	from, to [1]image.Point
	length   float64
}

func readScenario(t testing.TB, name string) (*grid.Mask, []publishedQuery) {
	lines := func(extension string) []string {
		text, err := os.ReadFile(testmaps.Public(t, "movingai/"+name+extension))
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n")
	}
	var queries []publishedQuery
	for _, line := range lines(".map.scen")[1:] {
		var q publishedQuery
		if _, err := fmt.Sscan(strings.Join(strings.Fields(line)[4:], " "), &q.from[0].X, &q.from[0].Y, &q.to[0].X, &q.to[0].Y, &q.length); err != nil {
			t.Fatal(err)
		}
		queries = append(queries, q)
	}
	return testmaps.Mask(strings.Join(lines(".map")[4:], "/"), ".GS"), queries
}

func TestEveryScenarioQueryHasItsPublishedLength(t *testing.T) {
	every := 1
	if info, ok := debug.ReadBuildInfo(); testing.Short() || ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		every = 40 // The maze alone would take minutes under the race detector.
	}
	for _, name := range scenarios {
		open, queries := readScenario(t, name)
		router, err := travel.NewRouter(open, travel.Options{Conn: grid.Eight})
		if err == nil && name != scenarios[0] { // Berlin goes without landmarks.
			err = router.Expect(t.Context(), len(queries))
		}
		if err != nil {
			t.Fatal(err)
		}
		parallel.For(parallel.Workers(0), len(queries)/every, func(_, task int) {
			i := task * every
			q := &queries[i]
			if cost, err := router.Cost(t.Context(), q.from[:], q.to[:]); err != nil || math.Abs(cost-q.length) > 1e-5*q.length {
				t.Errorf("%s, query %d: length %v (%v), want %v", name, i+1, cost, err, q.length)
			}
		})
	}
}

// BenchmarkScenario times a whole scenario on one thread, preparing included.
func BenchmarkScenario(b *testing.B) {
	for _, name := range scenarios {
		b.Run(name, func(b *testing.B) {
			open, queries := readScenario(b, name)
			for b.Loop() {
				router, err := travel.NewRouter(open, travel.Options{Conn: grid.Eight, Workers: 1})
				if err == nil {
					err = router.Expect(b.Context(), len(queries))
				}
				for i := 0; err == nil && i < len(queries); i++ {
					_, err = router.Cost(b.Context(), queries[i].from[:], queries[i].to[:])
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*len(queries)), "µs/query")
		})
	}
}
