package region_test

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
)

// stepsOf lists the neighbours of a cell. Those before it come first, in the order
// that settles a sieve's ties.
func stepsOf(conn grid.Conn) []image.Point {
	if conn == grid.Four {
		return []image.Point{{0, -1}, {-1, 0}, {1, 0}, {0, 1}}
	}
	return []image.Point{{0, -1}, {-1, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}
}

func pointsOf(r image.Rectangle) (all []image.Point) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			all = append(all, image.Pt(x, y))
		}
	}
	return all
}

// spread returns the cells of r that can be reached from start through those that pass.
func spread(r image.Rectangle, start image.Point, conn grid.Conn, passes func(image.Point) bool) map[image.Point]bool {
	seen := map[image.Point]bool{start: true}
	for todo := []image.Point{start}; len(todo) > 0; todo = todo[1:] {
		for _, step := range stepsOf(conn) {
			if p := todo[0].Add(step); p.In(r) && !seen[p] && passes(p) {
				seen[p], todo = true, append(todo, p)
			}
		}
	}
	return seen
}

// copyOf returns the same cells, with gaps between the rows.
func copyOf[T any](g *grid.Grid[T], gap int) *grid.Grid[T] {
	c := grid.New[T](g.Width+gap, g.Height).SubGrid(g.Bounds())
	for y := range c.Height {
		copy(c.Row(y), g.Row(y))
	}
	return c
}

// randomClasses draws rectangles and specks of some values, and picks the cells with data.
func randomClasses[T grid.Number](rng *rand.Rand, values ...T) (*grid.Grid[T], *grid.Mask) {
	g := grid.New[T](1+rng.IntN([]int{12, 24, 140}[rng.IntN(3)]), 1+rng.IntN(16))
	values = values[:2+rng.IntN(len(values)-1)]
	for _, side := range []int{100, 12, 6, 3, 1} {
		for range rng.IntN(2 + 2*len(g.Cells)/side/side) {
			at, value := image.Pt(rng.IntN(g.Width+1)-1, rng.IntN(g.Height+1)-1), values[rng.IntN(len(values))]
			for _, p := range pointsOf(image.Rect(0, 0, 1+rng.IntN(side), 1+rng.IntN(side)).Add(at).Intersect(g.Bounds())) {
				g.Set(p.X, p.Y, value)
			}
		}
	}
	return g, testmaps.Random(rng, g.Width, g.Height, []float64{1, 1, 0.98, 0.8}[rng.IntN(4)])
}

func widerRows(y int) grid.CellSize { return grid.CellSize{Area: 1 + float64(y)/4} }

func areaOf(cells map[image.Point]bool, ground *region.Ground) (area float64) {
	for p := range cells {
		if area++; ground != nil {
			area += ground.Sizes(p.Y).Area - 1
		}
	}
	return area
}

// checkEdit compares the cells, and the account of them, with a slow twin's.
func checkEdit[T grid.Number](t *testing.T, before, got, want *grid.Grid[T], done region.Changes, regions int64, ground *region.Ground) {
	t.Helper()
	changed := map[image.Point]bool{}
	differ := func(a, b T) bool { return a != b && (a == a || b == b) }
	for _, p := range pointsOf(want.Bounds()) {
		value := want.At(p.X, p.Y)
		if differ(value, before.At(p.X, p.Y)) {
			changed[p] = true
		}
		if differ(value, got.At(p.X, p.Y)) || done.Mask.At(p.X, p.Y) != changed[p] {
			t.Fatalf("at %v of %v:\ngot  %v\nwant %v", p, before, got, want)
		}
	}
	if done.Regions != regions || done.Cells != int64(len(changed)) || done.Area != areaOf(changed, ground) {
		t.Fatalf("%v: got %+v, want %d regions and %d cells", before, done, regions, len(changed))
	}
}

func randomFillOptions(rng *rand.Rand) region.Options {
	o := region.Options{Conn: grid.Conn(rng.IntN(2)), Workers: rng.IntN(4)}
	switch rng.IntN(4) {
	case 0:
		o.MaxArea = rng.Int64N(6)
	case 1:
		o.Ground = &region.Ground{Sizes: widerRows, MaxArea: float64(rng.IntN(12))}
	}
	return o
}

func allows(o region.Options, cells map[image.Point]bool) bool {
	return (o.MaxArea == 0 || int64(len(cells)) <= o.MaxArea) && (o.Ground == nil || o.Ground.MaxArea == 0 || areaOf(cells, o.Ground) <= o.Ground.MaxArea)
}

// eachPart visits the regions of the cells that belong, in order.
func eachPart(r image.Rectangle, conn grid.Conn, belongs func(first, p image.Point) bool, visit func(first image.Point, cells map[image.Point]bool)) {
	seen := map[image.Point]bool{}
	for _, first := range pointsOf(r) {
		if !seen[first] && belongs(first, first) {
			cells := spread(r, first, conn, func(p image.Point) bool { return belongs(first, p) })
			for p := range cells {
				seen[p] = true
			}
			visit(first, cells)
		}
	}
}

func plainFillByValue(g *grid.Grid[int16], data *grid.Mask, o region.Options) (want *grid.Grid[int16], holes int64) {
	want = copyOf(g, 0)
	eachPart(g.Bounds(), o.Conn, func(_, p image.Point) bool { return g.At(p.X, p.Y) == 0 }, func(_ image.Point, hole map[image.Point]bool) {
		for p := range hole {
			if !p.In(g.Bounds().Inset(1)) {
				return
			}
		}
		outside := spread(g.Bounds(), image.Point{}, 1-o.Conn, func(p image.Point) bool { return !hole[p] })
		var rim []int16
		for p := range hole {
			for _, step := range stepsOf(o.Conn) {
				if q := p.Add(step); outside[q] {
					if rim = append(rim, g.At(q.X, q.Y)); !data.At(q.X, q.Y) {
						return
					}
				}
			}
		}
		if slices.Min(rim) == slices.Max(rim) && allows(o, hole) {
			for p := range hole {
				want.Set(p.X, p.Y, rim[0])
			}
			holes++
		}
	})
	return want, holes
}

func TestFillByValueEqualsItsTwin(t *testing.T) {
	rng, filled := rand.New(rand.NewPCG(1, 2)), int64(0)
	for range 600 {
		g, data := randomClasses[int16](rng, 0, 3, -1, 3, 3)
		o, got := randomFillOptions(rng), copyOf(g, rng.IntN(3))
		want, holes := plainFillByValue(g, data, o)
		zeros := grid.Where(g, func(v int16) bool { return v == 0 })
		checkEdit(t, g, got, want, must(new(region.Finder).FillHolesByValue(t.Context(), got, zeros, data, o)), holes, o.Ground)
		filled += holes
	}
	if filled < 300 {
		t.Errorf("only %d holes were tried", filled)
	}
}

func TestEachOfManyRingsFillsItsOwnHole(t *testing.T) {
	g, want := grid.New[uint32](768, 768), grid.New[uint32](768, 768)
	for _, p := range pointsOf(g.Bounds()) {
		label := uint32(p.Y/3*256 + p.X/3 + 1)
		if want.Set(p.X, p.Y, label); p.X%3 != 1 || p.Y%3 != 1 {
			g.Set(p.X, p.Y, label)
		}
	}
	if done := must(region.FillHolesByValue(g, region.Options{})); done.Regions != 65536 || !slices.Equal(g.Cells, want.Cells) {
		t.Errorf("%d holes were filled, or not with their labels", done.Regions)
	}
}

func plainSieve(g *grid.Grid[float32], m *grid.Mask, o region.Options) (want *grid.Grid[float32], merged int64) {
	type patch struct {
		cells   map[image.Point]bool
		value   float32
		area    float64
		largest *patch
	}
	var all []*patch
	at := map[image.Point]*patch{}
	same := func(first, p image.Point) bool { return m.At(p.X, p.Y) && g.At(p.X, p.Y) == g.At(first.X, first.Y) }
	eachPart(g.Bounds(), o.Conn, same, func(first image.Point, cells map[image.Point]bool) {
		all = append(all, &patch{cells: cells, value: g.At(first.X, first.Y), area: areaOf(cells, o.Ground)})
		for p := range cells {
			at[p] = all[len(all)-1]
		}
	})
	steps := stepsOf(o.Conn)
	for _, p := range pointsOf(g.Bounds()) {
		for _, step := range steps[:len(steps)/2] {
			a, b := at[p], at[p.Add(step)]
			for range 2 {
				if a, b = b, a; a != nil && b != nil && a != b && (a.largest == nil || b.area > a.largest.area) {
					a.largest = b
				}
			}
		}
	}
	want = copyOf(g, 0)
	for _, small := range all {
		seen, end := map[*patch]bool{}, small
		for ; end != nil && !seen[end] && (int64(len(end.cells)) < o.MinArea || o.Ground != nil && end.area < o.Ground.MinArea); end = end.largest {
			seen[end] = true
		}
		if end != nil && !seen[end] && end.value != small.value {
			for p := range small.cells {
				want.Set(p.X, p.Y, end.value)
			}
			merged++
		}
	}
	return want, merged
}

func TestSieveEqualsItsTwinWholeAndInBands(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		g, m := randomClasses[float32](rng, 0, 1.5, -2, 7, 9)
		o := region.Options{Conn: grid.Conn(rng.IntN(2)), Workers: rng.IntN(4), MinArea: rng.Int64N(12)}
		if rng.IntN(3) == 0 {
			o.Ground = &region.Ground{Sizes: widerRows, MinArea: float64(rng.IntN(20))}
		}
		want, merged := plainSieve(g, m, o)
		got := copyOf(g, rng.IntN(3))
		checkEdit(t, g, got, want, must(region.Sieve(got, m, o)), merged, o.Ground)

		got = copyOf(g, 0)
		rows, changed, top := 1+rng.IntN(4), grid.NewMask(g.Width, g.Height), 0
		pass := func(visit func(region.Band) error) (err error) {
			for top = 0; top < g.Height && err == nil; top += rows {
				end := min(top+rows, g.Height)
				err = visit(region.Band{Values: got.SubGrid(image.Rect(0, top, g.Width, end)), Mask: maskRows(m, top, end)})
			}
			return err
		}
		plan := must(region.PlanSieve(t.Context(), pass, o))
		must(0, pass(func(b region.Band) error {
			for p := range must(plan.Apply(t.Context(), b)).Cells() {
				changed.Set(p.X, top+p.Y, true)
			}
			return nil
		}))
		checkEdit(t, g, got, want, region.Changes{Regions: plan.Regions, Cells: plan.Cells, Area: plan.Area, Mask: changed}, merged, o.Ground)
	}
}

func TestSieveRefusesBandsThatChange(t *testing.T) {
	for _, later := range [][]string{{}, {"111"}, {"12"}, {"121", "121"}} {
		bands := []string{"121"}
		_, err := region.PlanSieve(t.Context(), func(visit func(region.Band) error) (err error) {
			for _, text := range bands {
				err = errors.Join(err, visit(region.Band{Values: testmaps.Text(text)}))
			}
			bands = later
			return err
		}, region.Options{MinArea: 2})
		if err == nil {
			t.Errorf("%q: no error", later)
		}
	}
}

// plainDepressions starts with all inland cells under water, and lets it run off.
func plainDepressions[T grid.Number](g *grid.Grid[T], data *grid.Mask, top T, o region.Options) (want *grid.Grid[T], count int64) {
	want = copyOf(g, 0)
	lacksData := func(p image.Point) bool { return !data.At(p.X, p.Y) || math.IsNaN(float64(g.At(p.X, p.Y))) }
	var inland []image.Point
	for _, p := range pointsOf(g.Bounds()) {
		if !lacksData(p) && !slices.ContainsFunc(stepsOf(o.Conn), func(step image.Point) bool { return lacksData(p.Add(step)) }) {
			inland = append(inland, p)
			want.Set(p.X, p.Y, top)
		}
	}
	for falls := true; falls; {
		falls = false
		for _, p := range inland {
			for _, step := range stepsOf(o.Conn) {
				if level := max(g.At(p.X, p.Y), want.At(p.X+step.X, p.Y+step.Y)); level < want.At(p.X, p.Y) {
					want.Set(p.X, p.Y, level)
					falls = true
				}
			}
		}
	}
	eachPart(g.Bounds(), o.Conn, func(_, p image.Point) bool { return want.At(p.X, p.Y) > g.At(p.X, p.Y) }, func(_ image.Point, lake map[image.Point]bool) {
		if allows(o, lake) {
			count++
			return
		}
		for p := range lake {
			want.Set(p.X, p.Y, g.At(p.X, p.Y))
		}
	})
	return want, count
}

// checkDepressions takes the greatest height first.
func checkDepressions[T grid.Number](t *testing.T, heights ...T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 80 {
		g, data := randomClasses(rng, heights...)
		o, got := randomFillOptions(rng), copyOf(g, rng.IntN(3))
		want, count := plainDepressions(g, data, max(heights[0], 0), o)
		d := must(region.FillDepressions(got, data, o))
		checkEdit(t, g, got, want, d.Changes, count, o.Ground)
		var volume, trueVolume float64
		near := func(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-12*max(b, float64(heights[0])) }
		for p := range d.Mask.Cells() {
			rise := float64(want.At(p.X, p.Y)) - float64(g.At(p.X, p.Y))
			volume, trueVolume = volume+rise, trueVolume+rise*areaOf(map[image.Point]bool{p: true}, o.Ground)
			if depth := d.Depth(p.X, p.Y); depth <= 0 || !near(depth, rise) {
				t.Fatalf("the depth at %v is %v, want %v", p, depth, rise)
			}
		}
		if !near(d.Volume, volume) || !near(d.GroundVolume, trueVolume) || d.Depth(0, 0) != 0 {
			t.Fatalf("the volumes are %v and %v, want %v and %v", d.Volume, d.GroundVolume, volume, trueVolume)
		}
	}
}

func TestDepressionsEqualTheirTwin(t *testing.T) {
	checkDepressions[uint8](t, 255, 0, 3, 128, 127, 4, 9, 200)
	checkDepressions[int16](t, math.MaxInt16, math.MinInt16, -1, 0, 1, 500, -500)
	checkDepressions[uint64](t, math.MaxUint64, math.MaxUint64-1, 1<<63, 1<<63-1, 0, 1)
	checkDepressions[int64](t, math.MaxInt64, math.MinInt64, math.MaxInt64-1, -1, 0, 1)
	checkDepressions[float32](t, 9, -0.5, 0.25, -7, float32(math.Copysign(0, -1)), 1e-40, 3, float32(math.NaN()))
	checkDepressions(t, math.Inf(1), -1e300, 2, math.Inf(-1), -3, math.NaN())
}

func TestDepressionsInNoiseFillManyChunksOfTheQueue(t *testing.T) {
	rng, g := rand.New(rand.NewPCG(7, 8)), grid.New[float64](150, 100)
	for i := range g.Cells {
		g.Cells[i] = rng.NormFloat64()
	}
	got := copyOf(g, 0)
	want, count := plainDepressions(g, testmaps.Random(rng, 150, 100, 1), 99, region.Options{})
	checkEdit(t, g, got, want, must(region.FillDepressions(got, nil, region.Options{})).Changes, count, nil)
}

func TestEditsHeedTheirLimitsAndArguments(t *testing.T) {
	edits := map[string]func(ctx context.Context, values any, m *grid.Mask, limit int64, wrap region.Wrap) error{
		"sieve": func(ctx context.Context, values any, m *grid.Mask, limit int64, wrap region.Wrap) error {
			_, err := new(region.Finder).Sieve(ctx, values, m, region.Options{MinArea: 3, MaxMemory: limit, Wrap: wrap})
			return err
		},
		"by value": func(ctx context.Context, values any, m *grid.Mask, limit int64, wrap region.Wrap) error {
			_, err := new(region.Finder).FillHolesByValue(ctx, values, m, nil, region.Options{MaxMemory: limit, Wrap: wrap})
			return err
		},
		"depressions": func(ctx context.Context, values any, m *grid.Mask, limit int64, wrap region.Wrap) error {
			_, err := new(region.Finder).FillDepressions(ctx, values, m, region.Options{MaxMemory: limit, Wrap: wrap})
			return err
		},
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	rng, noise := rand.New(rand.NewPCG(9, 10)), grid.New[uint8](70, 50)
	for i := range noise.Cells {
		noise.Cells[i] = uint8(rng.IntN(200))
	}
	m := testmaps.Random(rng, 70, 50, 0.97)
	for name, edit := range edits {
		for limit := int64(1); ; limit += 1 + limit/16 {
			if err := edit(t.Context(), copyOf(noise, 0), m, limit, 0); err == nil && limit > 1000 {
				break
			} else if !errors.Is(err, grid.ErrTooLarge) {
				t.Fatalf("%s in %d bytes: %v", name, limit, err)
			}
		}
		if err := edit(cancelled, noise, m, 0, 0); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, cancelled: %v", name, err)
		}
		for i, err := range []error{
			edit(t.Context(), nil, m, 0, 0), edit(t.Context(), (*grid.Grid[int])(nil), m, 0, 0), edit(t.Context(), noise, grid.NewMask(2, 2), 0, 0),
			edit(t.Context(), noise, m, -1, 0), edit(t.Context(), noise, m, 0, region.WrapX),
		} {
			if err == nil {
				t.Errorf("%s: bad argument %d gives no error", name, i)
			}
		}
		for _, size := range []image.Point{{0, 4}, {4, 0}} {
			if err := edit(t.Context(), grid.New[int](size.X, size.Y), grid.NewMask(size.X, size.Y), 0, 0); err != nil {
				t.Errorf("%s of %v: %v", name, size, err)
			}
		}
	}
}
