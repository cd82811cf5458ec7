package volume_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/volume"
)

func TestStepsEqualRelaxation(t *testing.T) {
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 9))
		s := randomSample(rng)
		sources, o := testmaps.Random(rng, s.Width, s.Height, oneOf(rng, 0.003, 0.05)), volume.StepOptions{Max: oneOf(rng, nil, new(0.0), new(3.5))}
		steps, nearest := newGrid[float32](rng, s.size), newGrid[int32](rng, s.size)
		want := slices.Repeat([]float32{float32(math.Inf(1))}, s.Width*s.Height)
		for p := range s.points {
			if nearest.Set(p.X, s.row(p), rng.Int32N(9)); s.at(p) != 0 && sources.At(p.X, s.row(p)) {
				want[s.index(p)] = 0
			}
		}
		wantNearest := flat(nearest)
		for changed := true; changed; {
			changed = false
			for p := range s.points {
				for _, d := range neighbours[volume.Six] {
					q := plus(p, d)
					if !s.holds(q) || s.at(q) == 0 {
						continue
					}
					from, to := s.index(p), s.index(q)
					if n := want[from] + 1; n < 1e9 && (o.Max == nil || float64(n) <= *o.Max) && (n < want[to] || n == want[to] && wantNearest[from] < wantNearest[to]) {
						want[to], wantNearest[to], changed = n, wantNearest[from], true
					}
				}
			}
		}
		o.Nearest = oneOf(rng, nil, nearest)
		err := volume.Steps(t.Context(), volume.Volume{Depth: s.size.Z, Mask: s.nonZero()}, sources, steps, o)
		if err != nil || !slices.Equal(flat(steps), want) || o.Nearest != nil && !slices.Equal(flat(nearest), wantNearest) {
			t.Fatalf("seed %d: got %v, want %v (%v)", seed, flat(steps), want, err)
		}
	}
}

func TestStepsRefuseBadArguments(t *testing.T) {
	open, steps := volume.Volume{Depth: 2, Mask: grid.NewMask(3, 4)}, grid.New[float64](3, 4)
	for _, o := range []volume.StepOptions{{Max: new(-1.0)}, {Max: new(math.NaN())}, {Nearest: grid.New[int32](4, 3)}, {MaxMemory: -1}} {
		if volume.Steps(t.Context(), open, open.Mask, steps, o) == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
	if volume.Steps(t.Context(), open, nil, steps, volume.StepOptions{}) == nil {
		t.Error("nil sources are accepted")
	}
	if err := volume.Steps(t.Context(), open, open.Mask, steps, volume.StepOptions{MaxMemory: 8}); !errors.Is(err, grid.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
