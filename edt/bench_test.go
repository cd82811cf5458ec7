package edt_test

import (
	"testing"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
)

func BenchmarkTransform(b *testing.B) {
	const side = 4096
	for name, recipe := range map[string]struct {
		kind    gen.Kind
		density float64
	}{"noise": {gen.Noise, 0.5}, "blobs": {gen.Blobs, 0.5}, "points": {gen.Noise, 0.0001}} {
		cells, err := recipe.kind.Make(gen.Options{Width: side, Height: side, Seed: 1, Density: recipe.density})
		if err != nil {
			b.Fatal(err)
		}
		sources, distances, o := grid.NonZero(cells), grid.New[float32](side, side), edt.Options{Workers: 1}
		for method, call := range map[string]func() error{
			"square": func() error { return edt.Transform(b.Context(), sources, distances, o) },
			"oblong": func() error {
				return edt.Transform(b.Context(), sources, distances, edt.Options{Workers: 1, CellWidth: 2})
			},
			"spread": func() error { return edt.Spread(b.Context(), sources, cells, nil, o) },
		} {
			b.Run(name+"/"+method, func(b *testing.B) {
				for b.Loop() {
					if err := call(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
