package volume_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/volume"
)

func randomOptions(rng *rand.Rand) volume.Options {
	o := volume.Options{Conn: volume.Conn(rng.IntN(3)), Workers: rng.IntN(6), Enclosed: rng.IntN(4) == 0}
	if rng.IntN(3) == 0 {
		o.MinArea, o.MaxArea, o.Largest = rng.Int64N(4), oneOf[int64](rng, 0, 0, 6), rng.IntN(4)
	}
	return o
}

// randomQuestion is about a mask, values or labels.
func randomQuestion(rng *rand.Rand) (sample, volume.Volume, volume.Options) {
	s, o := randomSample(rng), randomOptions(rng)
	v := volume.Volume{Depth: s.size.Z, Mask: s.nonZero()}
	if rng.IntN(2) == 0 {
		if v.Values, o.Labels = s.Grid, rng.IntN(3) == 0; o.Labels && rng.IntN(2) == 0 {
			v.Mask = nil
		}
	}
	if rng.IntN(8) == 0 {
		v.Seeds = testmaps.Random(rng, s.Width, s.Height, 0.05)
	}
	return s, v, o
}

func TestLabelsEqualAFloodFill(t *testing.T) {
	for seed := range uint64(2000) {
		rng := rand.New(rand.NewPCG(seed, 1))
		s, v, o := randomQuestion(rng)
		regions := s.regions(v, o)
		want := s.labelsOf(regions)
		check := func() {
			labels := newGrid[uint32](rng, s.size)
			for i := range labels.Cells {
				labels.Cells[i] = 1 << 30
			}
			if count := must(volume.Label(t.Context(), v, labels, o)); count != len(regions) || !slices.Equal(flat(labels), want) {
				t.Fatalf("seed %d, %v, %+v: %d regions, want %d\n%v\n%v", seed, s.size, o, count, len(regions), flat(labels), want)
			}
			cells, count, err := volume.Select(t.Context(), v, o)
			if err != nil || count != len(regions) || !sameMask(cells, grid.Where(labels, func(l uint32) bool { return l != 0 })) {
				t.Fatalf("seed %d: other cells are selected (%v)", seed, err)
			}
		}
		if check(); seed%8 == 0 {
			simd.Portably(check)
		}
	}
}

func sameMask(a, b *grid.Mask) bool {
	return a.Bounds() == b.Bounds() && slices.Equal(slices.Collect(a.Cells()), slices.Collect(b.Cells()))
}

// slab returns a copy of some slices of v.
func (s sample) slab(v volume.Volume, z0, z1 int) (part volume.Volume, values *grid.Grid[int16]) {
	rows := image.Rect(0, z0*s.size.Y, s.Width, z1*s.size.Y)
	crop := func(m *grid.Mask) *grid.Mask {
		if m == nil {
			return nil
		}
		return testmaps.MaskOf(rows.Dx(), rows.Dy(), func(x, y int) bool { return m.At(x, rows.Min.Y+y) })
	}
	part = volume.Volume{Depth: z1 - z0, Mask: crop(v.Mask), Seeds: crop(v.Seeds)}
	values = &grid.Grid[int16]{Cells: flat(s.SubGrid(rows)), Width: rows.Dx(), Height: rows.Dy(), Stride: rows.Dx()}
	if v.Values != nil {
		part.Values = values
	}
	for _, marks := range v.Marks {
		part.Marks = append(part.Marks, crop(marks))
	}
	for _, measured := range v.Measures {
		part.Measures = append(part.Measures, measured.SubGrid(rows))
	}
	return part, values
}

func TestRegionsAreDescribedAlikeStreamedOrNot(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 2))
		s, v, o := randomQuestion(rng)
		for range rng.IntN(3) {
			measured := newGrid[float64](rng, s.size)
			for i := range measured.Cells {
				measured.Cells[i] = oneOf(rng, math.NaN(), 0.5, -3, float64(rng.IntN(100)))
			}
			v.Marks, v.Measures = append(v.Marks, testmaps.Random(rng, s.Width, s.Height, 0.4)), append(v.Measures, measured)
		}
		regions, whole := s.regions(v, o), must(volume.Regions(t.Context(), v, o))
		if len(whole) != len(regions) {
			t.Fatalf("seed %d: %d regions, want %d", seed, len(whole), len(regions))
		}
		labels := s.labelsOf(regions)
		for i, cells := range regions {
			want := s.describe(cells, labels, v)
			if want.Piece = whole[i].Piece; fmt.Sprint(whole[i]) != fmt.Sprint(want) || whole[i].Value != want.Value {
				t.Fatalf("seed %d, region %d:\ngot  %+v\nwant %+v", seed, i+1, whole[i], want)
			}
		}

		var streamed []string
		var pieces []int64
		stream := volume.Stream{Options: o, Complete: func(r *volume.Region) error {
			at, _ := slices.BinarySearch(pieces, r.Piece)
			if o.Labels {
				at = len(pieces)
			}
			pieces, streamed = slices.Insert(pieces, at, r.Piece), slices.Insert(streamed, at, fmt.Sprint(*r))
			return nil
		}}
		var err error
		for z0, z1 := 0, 0; z0 < v.Depth; z0 = z1 {
			z1 = min(v.Depth, z0+oneOf(rng, 1, 1, 3))
			part, values := s.slab(v, z0, z1)
			err = cmp.Or(err, stream.Add(t.Context(), part))
			clear(values.Cells) // The stream must have its own.
		}
		err = cmp.Or(err, stream.Close(t.Context()))
		if !slices.EqualFunc(streamed, whole, func(got string, want volume.Region) bool { return got == fmt.Sprint(want) }) || err != nil {
			t.Fatalf("seed %d: streamed\n%v\nwhole\n%v (%v)", seed, streamed, whole, err)
		}
	}
}

func TestLargestOfManyRegions(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 3))
	s := sample{grid.New[int16](40, 40*30), point{X: 40, Y: 40, Z: 30}}
	for i := range s.Cells {
		s.Cells[i] = int16(rng.IntN(12) / 11)
	}
	v, o, labels := volume.Volume{Depth: 30, Mask: s.nonZero()}, volume.Options{Largest: 100}, grid.New[uint32](40, 40*30)
	if must(volume.Label(t.Context(), v, labels, o)) != 100 || !slices.Equal(labels.Cells, s.labelsOf(s.regions(v, o))) {
		t.Error("other regions are kept")
	}
}

func TestFloatsAndNamedTypes(t *testing.T) {
	type height float32
	nan := height(math.NaN())
	values := &grid.Grid[height]{Cells: []height{1.5, nan, 0, 1.5, nan, height(math.Copysign(0, -1))}, Width: 3, Height: 2, Stride: 3}
	all := grid.NewMask(3, 2)
	all.Invert()
	for _, c := range []struct {
		mask   *grid.Mask
		labels bool
		want   string
	}{{nil, false, "1.5×2 0×2 "}, {all, false, "1.5×2 NaN×2 0×2 "}, {nil, true, "1.5×2 "}, {all, true, "0×2 1.5×2 NaN×2 "}} {
		got := ""
		for _, r := range must(volume.Regions(t.Context(), volume.Volume{Depth: 2, Mask: c.mask, Values: values}, volume.Options{Labels: c.labels})) {
			got += fmt.Sprintf("%v×%d ", r.Value.(height), r.Area)
		}
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

// The variance of n cells in a line is (n²-1)/12, and an axis is the root of 20 times that.
func TestAxesOfABoxAndOfASlantedLine(t *testing.T) {
	const width, height, depth = 100_000, 7, 7
	m := grid.NewMask(width, height*depth)
	for i := range 7 {
		m.Set(width-1-2*(i/2)-i%2, i*height+i, true)
	}
	for i := range 9 * 4 * 3 {
		m.Set(70_000+i%9, i/36*height+i/9%4, true)
	}
	regions := must(volume.Regions(t.Context(), volume.Volume{Depth: depth, Mask: m}, volume.Options{Conn: volume.TwentySix, Axes: &volume.Vector{X: 1, Y: 2, Z: 5}}))
	for i, variances := range [][2]float64{{25 * 8 / 12.0, 4 * 15 / 12.0}, {(1 + 4 + 25) * 48 / 12.0, 0}} {
		r := regions[i]
		if math.Abs(r.MajorAxis-math.Sqrt(20*variances[0])) > 1e-12 || math.Abs(r.MinorAxis*r.MinorAxis-20*variances[1]) > 1e-11 {
			t.Errorf("region %d has the axes %v and %v", i+1, r.MajorAxis, r.MinorAxis)
		}
	}
}

func TestAStreamsMemoryDoesNotFollowItsDepth(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 4))
	stream := volume.Stream{Options: volume.Options{MaxMemory: 1 << 20}, Complete: func(*volume.Region) error { return nil }}
	var held [2]uint64
	for i, depth := range []int{50, 1000} {
		for range depth {
			if err := stream.Add(t.Context(), volume.Volume{Depth: 1, Mask: testmaps.Random(rng, 64, 64, 0.3)}); err != nil {
				t.Fatal(err)
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		held[i] = stats.HeapAlloc
	}
	if err := stream.Close(t.Context()); err != nil || held[1] > held[0]+100<<10 {
		t.Errorf("the heap grew from %d to %d bytes (%v)", held[0], held[1], err)
	}
}

// questions asks everything of a volume.
func questions(ctx context.Context, v volume.Volume, width, rows int, o volume.Options) map[string]error {
	errs, withValues := map[string]error{}, v
	if v.Values == nil {
		withValues.Values = grid.New[uint8](width, rows)
	}
	_, errs["Label"] = volume.Label(ctx, v, grid.New[uint32](width, rows), o)
	_, _, errs["Select"] = volume.Select(ctx, v, o)
	_, errs["Regions"] = volume.Regions(ctx, v, o)
	_, errs["FillHoles"] = volume.FillHoles(ctx, v, o)
	_, errs["FillHolesByValue"] = volume.FillHolesByValue(ctx, withValues, nil, o)
	return errs
}

func TestBadArgumentsAreRefused(t *testing.T) {
	m, other := testmaps.Random(rand.New(rand.NewPCG(1, 5)), 5, 6, 0.5), grid.NewMask(5, 4)
	good := volume.Volume{Depth: 2, Mask: m}
	refused := func(ctx context.Context, v volume.Volume, o volume.Options, reason error) {
		for name, err := range questions(ctx, v, 5, 6, o) {
			if err == nil || reason != nil && !errors.Is(err, reason) {
				t.Errorf("%s of %+v with %+v: %v", name, v, o, err)
			}
		}
	}
	for _, v := range []volume.Volume{
		{}, {Mask: m}, {Depth: -2, Mask: m}, {Depth: 4, Mask: m}, {Depth: 2, Mask: m, Values: "text"}, {Depth: 2, Values: (*grid.Grid[int])(nil)},
		{Depth: 2, Mask: other, Values: grid.New[int](5, 6)}, {Depth: 2, Mask: m, Seeds: other}, {Depth: 2, Mask: m, Marks: []*grid.Mask{nil}},
		{Depth: 2, Mask: m, Measures: []*grid.Grid[float64]{grid.New[float64](6, 5)}},
	} {
		refused(t.Context(), v, volume.Options{}, nil)
	}
	for _, o := range []volume.Options{{Conn: 3}, {Workers: -1}, {MinArea: -1}, {Largest: -1}, {Labels: true}, {Axes: &volume.Vector{}}, {MaxMemory: -1}} {
		refused(t.Context(), good, o, nil)
	}
	refused(t.Context(), good, volume.Options{MaxMemory: 100}, grid.ErrTooLarge)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	refused(cancelled, good, volume.Options{}, context.Canceled)

	stream := volume.Stream{Complete: func(*volume.Region) error { return nil }}
	if stream.Add(t.Context(), good) != nil || stream.Add(t.Context(), volume.Volume{Depth: 1, Mask: m}) == nil || stream.Close(t.Context()) == nil {
		t.Error("a stream takes slices of two sizes")
	}
}

func TestEmptyVolumes(t *testing.T) {
	for _, size := range []point{{}, {X: 3}, {X: 3, Z: 2}, {Y: 3, Z: 2}} {
		for name, err := range questions(t.Context(), volume.Volume{Depth: size.Z, Mask: grid.NewMask(size.X, size.Y*size.Z)}, size.X, size.Y*size.Z, volume.Options{}) {
			if err != nil {
				t.Errorf("%s of %v: %v", name, size, err)
			}
		}
	}
}
