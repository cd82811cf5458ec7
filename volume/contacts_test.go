package volume_test

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/volume"
)

func TestContactsCountEveryFace(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 8))
		s, faces := randomSample(rng), map[[2]int16]int64{}
		for p := range s.points {
			for _, d := range neighbours[volume.Six] {
				if q := plus(p, d); s.holds(q) && s.at(p) != 0 && s.at(q) != 0 && s.at(p) < s.at(q) {
					faces[[2]int16{s.at(p), s.at(q)}]++
				}
			}
		}
		var want []region.ContactOf[int16]
		for pair, n := range faces {
			want = append(want, region.ContactOf[int16]{A: pair[0], B: pair[1], Sides: n})
		}
		slices.SortFunc(want, func(p, q region.ContactOf[int16]) int { return cmp.Or(cmp.Compare(p.A, q.A), cmp.Compare(p.B, q.B)) })

		var counter volume.ContactCounter[int16]
		v := volume.Volume{Mask: oneOf(rng, nil, s.nonZero())}
		for z0, z1 := 0, 0; z0 < s.size.Z; z0 = z1 {
			z1 = min(s.size.Z, z0+oneOf(rng, 1, 2, 20))
			part, values := s.slab(v, z0, z1)
			if err := counter.Add(t.Context(), values, part.Mask, part.Depth); err != nil {
				t.Fatal(err)
			}
			clear(values.Cells)
		}
		if got := counter.Contacts(); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %v, want %v", seed, got, want)
		}
	}
}

func TestContactsKeepWithinTheirMemory(t *testing.T) {
	labels := grid.New[int32](10, 10*300)
	for i := range labels.Cells {
		labels.Cells[i] = int32(i)
	}
	counter := volume.ContactCounter[int32]{MaxMemory: 1 << 20}
	if err := counter.Add(t.Context(), labels, nil, 300); !errors.Is(err, grid.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
