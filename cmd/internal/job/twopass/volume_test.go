package twopass

import (
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

// The budget is so small that tables spill, and that the ledger ranks the largest itself.
func TestAVolumeIsNumberedAsInMemory(t *testing.T) {
	for seed := range uint64(24) {
		rng := rand.New(rand.NewPCG(seed, 1))
		width, height, depth := 1+rng.IntN(70), 1+rng.IntN(30), 1+rng.IntN(20)
		values, measured := grid.New[int16](width, height*depth), grid.New[float64](width, height*depth)
		for i := range values.Cells {
			values.Cells[i], measured.Cells[i] = int16(rng.IntN(9)-4), rng.Float64()
		}
		part := func(z0, z1 int) volume.Volume {
			rows := image.Rect(0, z0*height, width, z1*height)
			marks := grid.Where(measured.SubGrid(rows), func(v float64) bool { return v < 0.3 })
			return volume.Volume{Depth: z1 - z0, Values: values.SubGrid(rows), Marks: []*grid.Mask{marks}, Measures: []*grid.Grid[float64]{measured.SubGrid(rows)}}
		}
		o := volume.Options{Conn: volume.Conn(seed % 3), Labels: seed%4 == 0, MinArea: rng.Int64N(3), Largest: rng.IntN(2) * 5, Axes: &volume.Vector{X: 1, Y: 2, Z: 3}}
		labels := grid.New[uint32](width, height*depth)
		_, err := volume.Label(t.Context(), part(0, depth), labels, o)
		want, other := volume.Regions(t.Context(), part(0, depth), o)

		l := NewVolume(VolumePlan{Options: o, Complete: func(*volume.Region) {}, List: true, Number: true, Budget: 1024})
		for z := range depth {
			err = errors.Join(err, l.Add(t.Context(), part(z, z+1)))
		}
		listed := 0
		err = errors.Join(err, other, l.Finish(t.Context()), l.Each(t.Context(), func(number int64, r *volume.Region) error {
			if listed++; o.Labels {
				r.Piece = want[number-1].Piece
			}
			if got, want := fmt.Sprint(*r), fmt.Sprint(want[number-1]); got != want {
				return fmt.Errorf("region %d is %s, want %s", number, got, want)
			}
			return nil
		}))
		if err != nil || listed != len(want) {
			t.Fatalf("seed %d: %d regions of %d: %v", seed, listed, len(want), err)
		}
		got := grid.New[uint32](width, height*depth)
		for z := range depth {
			pieces, numbers, err := l.Revisit(t.Context(), region.Band{Values: part(z, z+1).Values})
			if err != nil {
				t.Fatal(err)
			}
			for run := range pieces.Runs() {
				for x := run.X0; x < run.X1; x++ {
					got.Set(x, z*height+run.Y, uint32(numbers[run.Region]))
				}
			}
		}
		if err := l.Close(); err != nil || !slices.Equal(got.Cells, labels.Cells) {
			t.Fatalf("seed %d: the second pass gives other labels (%v)", seed, err)
		}
	}
}
