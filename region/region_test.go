package region_test

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/gen"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// checkSet compares every answer of set with the flood fill's.
func checkSet(t *testing.T, rng *rand.Rand, c trial, set *region.Set) {
	t.Helper()
	width, height := c.mask.Width(), c.mask.Height()
	regions := c.plainRegions()
	if set.Len() != len(regions) {
		t.Fatalf("%d regions, want %d: %v", set.Len(), len(regions), c)
	}

	// The cells between the rows of a wider grid must be left alone.
	const untouched = 0xdeadbeef
	newLabels := func(background uint32) *grid.Grid[uint32] {
		g := &grid.Grid[uint32]{Cells: slices.Repeat([]uint32{untouched}, (width+3)*height), Width: width, Height: height, Stride: width + 3}
		for y := range height {
			copy(g.Row(y), slices.Repeat([]uint32{background}, width))
		}
		return g
	}
	want, painted, fromRuns := newLabels(0), newLabels(untouched), newLabels(0)
	marks, measured := testmaps.Random(rng, width, height, 0.3), randomQuarters(rng, width, height)
	stats, counts, measurements := set.Stats(), must(set.Count(marks)), must(set.Measure(measured))
	extents, shapes := set.Extents(), set.Shapes(2, 0.75)
	labels, _ := set.Values().([]int16)
	for i, cells := range regions {
		if c.options.Ground != nil && extents[i] != c.plainExtent(cells) {
			t.Fatalf("region %d has %+v, want %+v: %v", i+1, extents[i], c.plainExtent(cells), c)
		}
		if c.options.Labels && labels[i] != c.values.At(cells[0].X, cells[0].Y) {
			t.Fatalf("region %d has the label %d: %v", i+1, labels[i], c)
		}
		if i < 8 && len(cells) < 200 && width < 200 && !sameShape(shapes[i], plainShape(cells, 2, 0.75)) {
			t.Fatalf("region %d has %+v, want %+v: %v", i+1, shapes[i], plainShape(cells, 2, 0.75), c)
		}
		for _, p := range cells {
			want.Set(p.X, p.Y, uint32(i+1))
		}
		if want := c.plainStats(cells); stats[i] != want {
			t.Fatalf("region %d is %+v, want %+v: %v", i+1, stats[i], want, c)
		}
		if want := plainCount(cells, marks); counts[i] != want {
			t.Fatalf("region %d has %d marks, want %d: %v", i+1, counts[i], want, c)
		}
		if want := plainMeasure(cells, measured); measurements[i] != want {
			t.Fatalf("region %d measures %+v, want %+v: %v", i+1, measurements[i], want, c)
		}
	}
	if err := set.Paint(painted); err != nil || !slices.Equal(painted.Cells, want.Cells) {
		t.Fatalf("wrong labels (error %v): %v", err, c)
	}
	for run := range set.Runs() {
		for x := run.X0; x < run.X1; x++ {
			fromRuns.Set(x, run.Y, uint32(run.Region))
		}
	}
	if !slices.Equal(fromRuns.Cells, want.Cells) {
		t.Fatalf("wrong runs: %v", c)
	}
	if got, want := must(set.Contacts()), c.plainContacts(want); !slices.Equal(got, want) {
		t.Fatalf("the contacts are %v, want %v: %v", got, want, c)
	}
	if c.options.Labels {
		same := func(a region.ContactOf[int16], b region.Contact) bool {
			return a.A == labels[b.A-1] && a.B == labels[b.B-1] && a.Sides == b.Sides
		}
		if got := must(region.LabelContacts(t.Context(), c.values, c.mask, c.options)); !slices.EqualFunc(got, c.plainContacts(want), same) {
			t.Fatalf("the contacts of the labels are %v: %v", got, c)
		}
	}
	checkMask(t, set.Mask(), testmaps.MaskOf(width, height, func(x, y int) bool { return want.At(x, y) != 0 }), c)
}

func checkMask(t *testing.T, got, want *grid.Mask, c trial) {
	t.Helper()
	for y := range want.Height() {
		if !slices.Equal(got.Row(y), want.Row(y)) {
			t.Fatalf("the mask is %s, want %s: %v", testmaps.Drawing(got), testmaps.Drawing(want), c)
		}
	}
}

func TestFindEqualsFloodFill(t *testing.T) {
	testmaps.OnBothKernels(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		for range 800 {
			c := randomTrial(rng)
			checkSet(t, rng, c, must(c.find()))
		}
	})
}

func TestFinderForgetsEarlierMaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var finder region.Finder
	for range 500 {
		if c := randomTrial(rng); c.values == nil {
			checkSet(t, rng, c, must(finder.Find(t.Context(), c.mask, c.options)))
		} else {
			checkSet(t, rng, c, must(finder.FindByValue(t.Context(), c.values, c.mask, c.options)))
		}
	}
}

func TestLargeMapOnSeveralGoroutines(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	c := trial{mask: testmaps.Random(rng, 1031, 780, 0.59), options: region.Options{Workers: 3}}
	set := must(c.find())
	var callers sync.WaitGroup
	for range 2 {
		callers.Go(func() { set.Stats() })
	}
	checkSet(t, rng, c, set)
	callers.Wait()
}

func TestKeepNumbersAfresh(t *testing.T) {
	set := must(region.Find(testmaps.Mask("10110111", "1"), region.Options{}))
	set.Keep(func(n int) bool { return n != 2 })
	labels := grid.New[uint32](8, 1)
	if err := set.Paint(labels); err != nil || !slices.Equal(labels.Cells, []uint32{1, 0, 0, 0, 0, 2, 2, 2}) {
		t.Errorf("labels %v, error %v", labels.Cells, err)
	}
}

func TestFloatValues(t *testing.T) {
	nan, minusZero := float32(math.NaN()), float32(math.Copysign(0, -1))
	values := &grid.Grid[float32]{Cells: []float32{0, minusZero, nan, -nan, 0.25, 0.5}, Width: 1, Height: 6, Stride: 1}
	all := testmaps.Mask("1/1/1/1/1/1", "1")
	for workers := 1; workers <= 6; workers++ {
		o := region.Options{Workers: workers}
		if n := must(region.FindByValue(values, nil, o)).Len(); n != 3 {
			t.Errorf("%d workers: %d regions without the NaNs, want 3", workers, n)
		}
		if n := must(region.FindByValue(values, all, o)).Len(); n != 4 {
			t.Errorf("%d workers: %d regions with the NaNs, want 4", workers, n)
		}
	}
}

func TestMeasureDoesNotDependOnWorkers(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	m, values := testmaps.Random(rng, 90, 200, 0.7), grid.New[float64](90, 200)
	for i := range values.Cells {
		values.Cells[i] = rng.NormFloat64() * math.Pow(10, float64(rng.IntN(9)))
	}
	want := must(must(region.Find(m, region.Options{Workers: 1})).Measure(values))
	for workers := 2; workers <= 8; workers++ {
		if got := must(must(region.Find(m, region.Options{Workers: workers})).Measure(values)); !slices.Equal(got, want) {
			t.Errorf("%d workers measure differently from 1", workers)
		}
	}
}

func TestWarmFinderAllocatesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	masks := []*grid.Mask{testmaps.Random(rng, 300, 200, 0.5), testmaps.Random(rng, 70, 90, 0.5)}
	labels := []*grid.Grid[uint32]{grid.New[uint32](300, 200), grid.New[uint32](70, 90)}
	var finder region.Finder
	var stats []region.Stats
	var filled grid.Mask
	frames := func() {
		for i, m := range masks {
			set := must(finder.Find(t.Context(), m, region.Options{Workers: 3, MinArea: 2, Largest: 50}))
			stats = set.AppendStats(stats[:0])
			if err := errors.Join(
				set.Paint(labels[i]),
				finder.FillHoles(t.Context(), &filled, m, region.Options{}),
				finder.FillHoles(t.Context(), &filled, m, region.Options{MaxArea: 3}),
			); err != nil {
				t.Fatal(err)
			}
			must(finder.FindByValue(t.Context(), labels[i], nil, region.Options{}))
		}
	}
	frames()
	if n := testing.AllocsPerRun(5, frames); n != 0 {
		t.Errorf("%v allocations for a frame of each size", n)
	}
}

func TestFinderTakesEveryNumberType(t *testing.T) {
	for _, values := range []any{
		grid.New[int](2, 2), grid.New[int8](2, 2), grid.New[int16](2, 2), grid.New[int32](2, 2), grid.New[int64](2, 2),
		grid.New[uint](2, 2), grid.New[uint8](2, 2), grid.New[uint16](2, 2), grid.New[uint32](2, 2), grid.New[uint64](2, 2),
		grid.New[uintptr](2, 2), grid.New[float32](2, 2), grid.New[float64](2, 2),
	} {
		if set, err := new(region.Finder).FindByValue(t.Context(), values, nil, region.Options{}); err != nil || set.Len() != 1 {
			t.Errorf("a %T is not one region (%v)", values, err)
		}
	}
}

func TestBadArguments(t *testing.T) {
	m := grid.NewMask(3, 2)
	set := must(region.Find(m, region.Options{}))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	errOf := func(_ any, err error) error { return err }
	for name, err := range map[string]error{
		"nil mask":          errOf(region.Find(nil, region.Options{})),
		"nil solid":         errOf(region.FillHoles(nil, region.Options{})),
		"nil values":        errOf(region.FindByValue[int](nil, m, region.Options{})),
		"values' size":      errOf(region.FindByValue(grid.New[int](2, 3), m, region.Options{})),
		"values' type":      errOf(new(region.Finder).FindByValue(t.Context(), "3", m, region.Options{})),
		"conn":              errOf(region.Find(m, region.Options{Conn: 8})),
		"workers":           errOf(region.Find(m, region.Options{Workers: -1})),
		"wrap":              errOf(region.Find(m, region.Options{Wrap: 4})),
		"area":              errOf(region.Find(m, region.Options{MinArea: -1})),
		"largest":           errOf(region.Find(m, region.Options{Largest: -1})),
		"cancelled":         errOf(new(region.Finder).Find(cancelled, m, region.Options{})),
		"cancelled filling": new(region.Finder).FillHoles(cancelled, new(grid.Mask), m, region.Options{}),
		"filling in place":  new(region.Finder).FillHoles(t.Context(), m, m, region.Options{}),
		"nil labels":        set.Paint(nil),
		"labels' size":      set.Paint(grid.New[uint32](2, 3)),
		"nil marks":         errOf(set.Count(nil)),
		"marks' size":       errOf(set.Count(grid.NewMask(3, 3))),
		"measure's size":    errOf(set.Measure(grid.New[float64](3, 3))),
		"zero Set":          new(region.Set).Paint(grid.New[uint32](1, 1)),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// Outputs of this size are written past the cache.
func TestLargeOutputsEqualTheRuns(t *testing.T) {
	for _, size := range []image.Point{{4096, 4096}, {8201, 2050}} {
		cells := must(gen.Blobs.Make(gen.Options{Width: size.X, Height: size.Y, Seed: 1}))
		m := grid.NonZero(cells)
		bytes, labels := grid.New[uint8](size.X, size.Y), grid.New[uint32](size.X, size.Y)
		set := must(region.Find(m, region.Options{}))
		if err := errors.Join(m.Paint(bytes), set.Paint(labels)); err != nil {
			t.Fatal(err)
		}
		want := grid.New[uint32](size.X, size.Y)
		for run := range set.Runs() {
			for x, row := run.X0, want.Row(run.Y); x < run.X1; x++ {
				row[x] = uint32(run.Region)
			}
		}
		if !slices.Equal(bytes.Cells, cells.Cells) || !slices.Equal(labels.Cells, want.Cells) {
			t.Errorf("%v: a painted grid differs", size)
		}
	}
}
