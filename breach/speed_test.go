package breach

import (
	"fmt"
	"image"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
)

func BenchmarkTerrain(b *testing.B) {
	for _, places := range []int{5, 200} {
		z := generated(gen.Terrain, gen.Options{Width: 1000, Height: 1000, Seed: 1}, places, func(v uint8) float64 { return float64(v) })
		b.Run(fmt.Sprint(places), func(b *testing.B) {
			for b.Loop() {
				p, err := Costs(b.Context(), z.cost, z.from, z.Options)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(100*(p.Cost/p.LowerBound-1), "%gap")
			}
		})
	}
}

// Very many trees tie on a lattice, which makes it the exact search's worst case.
func BenchmarkNineOnEvenGround(b *testing.B) {
	z := generated(gen.Noise, gen.Options{Width: 1000, Height: 1000}, 9, func(uint8) float64 { return 1 })
	z.Conn = grid.Eight
	for name, from := range map[string][]image.Point{"random": z.from, "lattice": lattice(100, 400)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if p, err := Costs(b.Context(), z.cost, from, z.Options); err != nil || !p.Optimal {
					b.Fatal(p, err)
				}
			}
		})
	}
}

func BenchmarkNarrow(b *testing.B) {
	for name, size := range map[string]image.Point{"column": {1, 4_000_000}, "row": {4_000_000, 1}} {
		z := generated(gen.Noise, gen.Options{Width: size.X, Height: size.Y, Grain: 1}, 0, func(v uint8) float64 { return float64(v) })
		z.from = []image.Point{{}, size.Sub(image.Pt(1, 1))}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Costs(b.Context(), z.cost, z.from, z.Options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
