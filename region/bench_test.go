package region_test

import (
	"fmt"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/region"
)

// These are for profiling. The comparisons with peers are in the bench module.

const side = 4096

func benchmarkMasks(b *testing.B, job func(cells *grid.Grid[uint8], o region.Options)) {
	for _, m := range []struct {
		kind  gen.Kind
		grain int
	}{{gen.Noise, 1}, {gen.Noise, 4}, {gen.Noise, 16}, {gen.Blobs, 64}, {gen.Maze, 1}, {gen.Rings, 1}} {
		b.Run(fmt.Sprint(m.kind.Name, m.grain), func(b *testing.B) {
			cells := must(m.kind.Make(gen.Options{Width: side, Height: side, Seed: 1, Grain: m.grain}))
			for conn, name := range []string{"four", "eight"} {
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						job(cells, region.Options{Conn: grid.Conn(conn)})
					}
				})
			}
		})
	}
}

func BenchmarkCount(b *testing.B) {
	benchmarkMasks(b, func(cells *grid.Grid[uint8], o region.Options) { must(region.Find(grid.NonZero(cells), o)) })
}

func BenchmarkLabel(b *testing.B) {
	labels := grid.New[uint32](side, side)
	benchmarkMasks(b, func(cells *grid.Grid[uint8], o region.Options) {
		must(0, must(region.Find(grid.NonZero(cells), o)).Paint(labels))
	})
}

func BenchmarkStats(b *testing.B) {
	benchmarkMasks(b, func(cells *grid.Grid[uint8], o region.Options) { must(region.Find(grid.NonZero(cells), o)).Stats() })
}

func BenchmarkFill(b *testing.B) {
	filled := grid.New[uint8](side, side)
	benchmarkMasks(b, func(cells *grid.Grid[uint8], o region.Options) {
		must(0, must(region.FillHoles(grid.NonZero(cells), o)).Paint(filled))
	})
}

func BenchmarkByValue(b *testing.B) {
	cover, labels := must(gen.LandCover.Make(gen.Options{Width: side, Height: side, Seed: 1})), grid.New[uint32](side, side)
	for b.Loop() {
		must(0, must(region.FindByValue(cover, nil, region.Options{Conn: grid.Eight})).Paint(labels))
	}
}

func BenchmarkSmall(b *testing.B) {
	cells, labels := must(gen.Blobs.Make(gen.Options{Width: 64, Height: 64, Seed: 1})), grid.New[uint32](64, 64)
	for b.Loop() {
		must(0, must(region.Find(grid.NonZero(cells), region.Options{Conn: grid.Eight})).Paint(labels))
	}
}

// BenchmarkNarrow has the same cells as one row, and as a few columns.
func BenchmarkNarrow(b *testing.B) {
	for _, kind := range []gen.Kind{gen.Open, gen.Noise} {
		for _, width := range []int{1, 4, 4_000_000} {
			m := grid.NonZero(must(kind.Make(gen.Options{Width: width, Height: 4_000_000 / width, Seed: 1, Grain: 1})))
			b.Run(fmt.Sprint(kind.Name, width), func(b *testing.B) {
				for b.Loop() {
					must(region.Find(m, region.Options{Workers: 1})).Stats()
				}
			})
		}
	}
}
