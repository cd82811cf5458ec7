package volume_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/volume"
)

func (s sample) cavities(o volume.Options) [][]point {
	o.Enclosed = true
	return s.filter(s.flood(o.Conn, func(p point) int16 { return oneIf(s.at(p) == 0) }), nil, o)
}

func oneIf(yes bool) int16 {
	if yes {
		return 1
	}
	return 0
}

func TestFillHolesEqualsAFloodFill(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 6))
		s, o := randomSample(rng), randomOptions(rng)
		cavities, got, want, holes := s.cavities(o), s.nonZero(), s.nonZero(), grid.NewMask(s.Width, s.Height)
		for _, p := range slices.Concat(cavities...) {
			want.Set(p.X, s.row(p), true)
			holes.Set(p.X, s.row(p), true)
		}
		if !sameMask(must(volume.Cavities(t.Context(), volume.Volume{Depth: s.size.Z, Mask: got}, o)), holes) {
			t.Fatalf("seed %d: the cavities are not those of a flood fill", seed)
		}
		done := must(volume.FillHoles(t.Context(), volume.Volume{Depth: s.size.Z, Mask: got}, o))
		if !sameMask(got, want) || !sameMask(done.Mask, holes) || done.Regions != int64(len(cavities)) || done.Cells != holes.Count() {
			t.Fatalf("seed %d: filled %+v, want %d cavities of %d cells", seed, done, len(cavities), holes.Count())
		}
	}
}

// The flood from the border gives up in a tunnel of many turns.
func TestAWindingTunnelIsNoCavity(t *testing.T) {
	const width, depth, turns = 203, 9, 100
	solid := grid.NewMask(width, 3*depth)
	solid.Invert()
	dig := func(x, z int) { solid.Set(x, 3*z+1, false) }
	for turn := range turns {
		dig(2*turn, 1+turn%2*(depth-3))
		for z := 1; z < depth-1; z++ {
			dig(2*turn+1, z)
		}
	}
	dig(width-2, 4)
	done := must(volume.FillHoles(t.Context(), volume.Volume{Depth: depth, Mask: solid}, volume.Options{}))
	if done.Regions != 1 || done.Cells != 1 || !done.Mask.At(width-2, 13) {
		t.Errorf("filled %+v, want the one cell beyond the tunnel", done)
	}
}

// wallOf returns the neighbours of a cavity that the border reaches without crossing it,
// and the number of all its neighbours.
func (s sample) wallOf(cavity []point, conn volume.Conn) (wall []point, all int) {
	inside, across := s.labelsOf([][]point{cavity}), volume.Six
	if conn == volume.Six {
		across = volume.TwentySix
	}
	bodies := s.labelsOf(s.flood(across, func(p point) int16 { return oneIf(inside[s.index(p)] == 0) }))
	for _, p := range cavity {
		for _, d := range neighbours[conn] {
			if body := bodies[s.index(plus(p, d))]; body != 0 {
				if all++; body == 1 {
					wall = append(wall, plus(p, d))
				}
			}
		}
	}
	return wall, all
}

func TestFillHolesByValueTakesTheOuterWall(t *testing.T) {
	var withIslands, left int
	for seed := range uint64(800) {
		rng := rand.New(rand.NewPCG(seed, 7))
		s, o := randomSample(rng), randomOptions(rng)
		if seed%4 == 0 { // a shell, with islands in it
			for min(s.size.X, s.size.Y, s.size.Z) < 5 || s.size.X > 14 {
				s = randomSample(rng)
			}
			for p := range s.points {
				if !s.enclosed([]point{p}) {
					s.set(p, 5)
				} else if !s.enclosed([]point{plus(p, point{X: 1, Y: 1, Z: 1}), plus(p, point{X: -1, Y: -1, Z: -1})}) {
					s.set(p, 5*oneIf(rng.IntN(30) == 0))
				}
			}
		}
		cavities := s.cavities(o)
		if len(cavities)*len(s.Cells) > 10_000 {
			continue
		}
		data := oneOf(rng, nil, testmaps.Random(rng, s.Width, s.Height, 0.995))
		want, holes, count := flat(s.Grid), grid.NewMask(s.Width, s.Height), int64(0)
		for _, cavity := range cavities {
			wall, all := s.wallOf(cavity, o.Conn)
			if slices.ContainsFunc(wall, func(p point) bool { return s.at(p) != s.at(wall[0]) || data != nil && !data.At(p.X, s.row(p)) }) {
				left++
				continue
			}
			count, withIslands = count+1, withIslands+int(oneIf(all > len(wall)))
			for _, p := range cavity {
				want[s.index(p)] = s.at(wall[0])
				holes.Set(p.X, s.row(p), true)
			}
		}
		done := must(volume.FillHolesByValue(t.Context(), volume.Volume{Depth: s.size.Z, Values: s.Grid}, data, o))
		if !slices.Equal(flat(s.Grid), want) || !sameMask(done.Mask, holes) || done.Regions != count {
			t.Fatalf("seed %d: filled %d cavities, want %d", seed, done.Regions, count)
		}
	}
	if withIslands < 20 || left < 20 {
		t.Errorf("only %d cavities had islands, and %d were left", withIslands, left)
	}
}
