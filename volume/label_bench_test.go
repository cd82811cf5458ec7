package volume_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/volume"
)

// BenchmarkLabel labels cells that touch on all sides, and the mask of every other one.
func BenchmarkLabel(b *testing.B) {
	const side = 256
	rng, values, seeds := rand.New(rand.NewPCG(1, 1)), grid.New[uint32](side, side*side), grid.NewMask(side, side*side)
	for i := range uint32(side * side * side / 4096) {
		x, y := rng.IntN(side), rng.IntN(side*side)
		values.Set(x, y, i+1)
		seeds.Set(x, y, true)
	}
	if err := edt.Spread(b.Context(), seeds, values, nil, edt.Options{Depth: side}); err != nil {
		b.Fatal(err)
	}
	labels := grid.New[uint32](side, side*side)
	for name, v := range map[string]volume.Volume{
		"values": {Depth: side, Values: values},
		"mask":   {Depth: side, Mask: grid.Where(values, func(value uint32) bool { return value%2 == 0 })},
	} {
		for _, conn := range []volume.Conn{volume.Six, volume.TwentySix} {
			b.Run(name+"/"+conn.String(), func(b *testing.B) {
				for b.Loop() {
					if _, err := volume.Label(b.Context(), v, labels, volume.Options{Conn: conn, Workers: 1}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
