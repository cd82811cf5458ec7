package breach

import (
	"fmt"
	"testing"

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
