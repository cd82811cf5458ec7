package breach

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sort"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
)

func TestTotalMemoryLimit(t *testing.T) {
	z := onTerrain(60, 9)
	best, estimate := z.solve(t), Memory(60, 60, 60*60, z.Conn)
	for _, z.MaxTotalMemory = range []int64{1, estimate / 2} {
		if _, err := Costs(t.Context(), z.cost, z.from, z.Options); !errors.As(err, new(*grid.MemoryError)) {
			t.Errorf("within %d bytes the error is %v", z.MaxTotalMemory, err)
		}
	}
	z.MaxTotalMemory = estimate + estimate/50
	if p := z.solve(t); p.Optimal || !p.OutOfMemory || p.Cost < best.Cost {
		t.Errorf("with room for the heuristic alone: %+v", p)
	}
	if z.Heuristic = true; z.solve(t).OutOfMemory {
		t.Error("a search that was not asked for ran out of memory")
	}
	z.Heuristic, z.MaxTotalMemory = false, 20*estimate
	if p := z.solve(t); !p.Optimal || p.OutOfMemory || p.Cost != best.Cost {
		t.Errorf("with room for all: %+v", p)
	}
}

// BenchmarkMemory reports the most that a search is seen to hold, as a share of
// the least limit that it accepts, and of twice that.
func BenchmarkMemory(b *testing.B) {
	prices := map[string]func(v uint8) float64{
		"even":  func(uint8) float64 { return 1 },
		"rough": func(v uint8) float64 { return 0.1 + float64(v) },
		"areas": func(v uint8) float64 { return float64(v) },
	}
	for name, price := range prices {
		for _, size := range [][2]int{{500, 500}, {1, 250_000}} {
			for _, places := range []int{3, 9, 3000} {
				for _, conn := range []grid.Conn{grid.Four, grid.Eight} {
					z := generated(gen.Noise, gen.Options{Width: size[0], Height: size[1], Grain: 1, Density: 0.6}, places, price)
					z.Conn = conn
					b.Run(fmt.Sprint(name, size, places, conn), func(b *testing.B) {
						for b.Loop() {
							least := z.leastLimit()
							b.ReportMetric(z.mostHeld(b, least)/float64(least), "of-least")
							b.ReportMetric(z.mostHeld(b, 2*least)/float64(2*least), "of-twice")
						}
					})
				}
			}
		}
	}
}

func (z puzzle) leastLimit() int64 {
	const unit = 1 << 17
	return unit * int64(1+sort.Search(1<<10, func(i int) bool {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		z.MaxTotalMemory, z.Progress = unit*int64(1+i), func(float64) { cancel() }
		_, err := Costs(ctx, z.cost, z.from, z.Options)
		return !errors.Is(err, grid.ErrTooLarge)
	}))
}

func (z puzzle) mostHeld(b *testing.B, limit int64) (most float64) {
	held := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before := held()
	z.MaxTotalMemory, z.Progress = limit, func(float64) { most = max(most, held()-before) }
	if _, err := Costs(b.Context(), z.cost, z.from, z.Options); err != nil {
		b.Fatal(err)
	}
	return most
}
