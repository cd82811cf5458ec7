package travel_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/travel"
)

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// drawnField is a random map, with random options and sources.
type drawnField struct {
	plainMap
	from []image.Point
}

func drawField(rng *rand.Rand, cost func() float64) drawnField {
	side := func() int { return 1 + rng.IntN(oneOf(rng, 3, 12, 12, 40, 100)) }
	w, h, padding := side(), side(), oneOf(rng, 0, 0, 3)
	c := drawnField{plainMap: plainMap{
		cost: &grid.Grid[float64]{Cells: slices.Repeat([]float64{-1}, (w+padding)*h), Width: w, Height: h, Stride: w + padding},
		o: travel.Options{
			Conn: oneOf(rng, grid.Four, grid.Eight), Rule: oneOf(rng, travel.Mean, travel.Enter),
			Corners:  oneOf(rng, travel.CutNever, travel.CutOne, travel.CutAlways),
			Diagonal: oneOf(rng, 0, 0, 1, 1.5, 0.5, 3), CellWidth: oneOf(rng, 0, 0, 2, 0.05), CellHeight: oneOf(rng, 0.0, 0, 2, 3),
			Nearest: rng.IntN(2) == 0, Workers: rng.IntN(3),
		},
	}}
	for i := range w * h {
		c.cost.Set(i%w, i/w, cost())
	}
	if rng.IntN(3) > 0 {
		c.o.Open = testmaps.Random(rng, w, h, oneOf(rng, 0.55, 0.7, 0.95))
	}
	for range 1 + rng.IntN(oneOf(rng, 2, 6)) {
		if p := image.Pt(rng.IntN(w), rng.IntN(h)); c.open(p) {
			c.from = append(c.from, p)
		}
	}
	if rng.IntN(2) == 0 {
		for range c.from {
			c.o.Groups = append(c.o.Groups, 1+rng.Int32N(4))
		}
	}
	if rng.IntN(3) == 0 { // A cap that some cell meets exactly.
		c.o.Max = new(oneOf(rng, c.search(c.from).Cells...).cost)
	}
	return c
}

// groups returns the sources that have each number.
func (c drawnField) groups() map[int32][]image.Point {
	groups := map[int32][]image.Point{}
	for i, p := range c.from {
		number := int32(i + 1)
		if c.o.Groups != nil {
			number = c.o.Groups[i]
		}
		groups[number] = append(groups[number], p)
	}
	return groups
}

func almostEqual(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-13*min(a, b) }

// checkField compares every distance and nearest source with the twin's, and
// walks some routes. It returns those.
func checkField[T grid.Number](t *testing.T, rng *rand.Rand, c drawnField, f *travel.Field[T], err error) (walked []plainRoute) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	want, groups := c.search(c.from), c.groups()
	ofGroup := map[int32]*grid.Grid[plainRoute]{}
	if (f.Nearest() != nil) != c.o.Nearest {
		t.Fatalf("%+v: Nearest returns %v", c.o, f.Nearest())
	} else if c.o.Nearest {
		for number, from := range groups {
			ofGroup[number] = plainMap{c.cost, withoutCap(c.o)}.search(from)
		}
	}
	for i, best := range want.Cells {
		p := image.Pt(i%want.Width, i/want.Width)
		got := float64(f.Grid().At(p.X, p.Y))
		if _, steps := any(f).(*travel.Field[int32]); steps && got == -1 {
			got = math.Inf(1)
		}
		if got != best.cost {
			t.Fatalf("%+v from %v: %v is at %v, want %v", c.o, c.from, p, got, best.cost)
		}
		starts := c.from
		if c.o.Nearest {
			number := f.Nearest().At(p.X, p.Y)
			if (number == 0) != math.IsInf(got, 1) || number != 0 && !almostEqual(ofGroup[number].Cells[i].cost, got) {
				t.Fatalf("%+v from %v: source %d is not nearest to %v", c.o, c.from, number, p)
			}
			for lower, field := range ofGroup {
				if lower < number && field.Cells[i].cost == got {
					t.Fatalf("%+v from %v: source %d wins its tie with %d at %v", c.o, c.from, number, lower, p)
				}
			}
			starts = groups[number]
		}
		if rng.IntN(len(want.Cells)) > 30 {
			continue
		}
		path := f.Path(p)
		if (path == nil) != math.IsInf(got, 1) {
			t.Fatalf("%+v: %v is at %v, by the route %v", c.o, p, got, path)
		} else if path != nil {
			r, err := c.walk(path)
			if err != nil || r.end != p || !almostEqual(r.cost, got) || !slices.Contains(starts, path[0]) {
				t.Fatalf("%+v from %v: the route %v to %v costs %v, want %v (%v)", c.o, starts, path, p, r.cost, got, err)
			}
			walked = append(walked, r)
		}
	}
	return walked
}

func withoutCap(o travel.Options) travel.Options {
	o.Max = nil
	return o
}

func TestCostsMatchTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 1))
	var s travel.Searcher // Shared, so that anything left from one search spoils the next.
	for name, cost := range []func() float64{
		func() float64 { return float64(1 + rng.IntN(3)) },
		func() float64 { return 1 + 99*rng.Float64() },
		rng.Float64,
		func() float64 { return oneOf(rng, 0, 0, 1, 2.5) },
		func() float64 { return math.Pow(10, 12*rng.Float64()-6) },
		func() float64 { return oneOf(rng, 1, 1, 1, 1, 2, 2, 2, 1e9, math.NaN(), math.Inf(1)) },
		func() float64 { return 1e200 * rng.Float64() },
		func() float64 { return 1e-200 * rng.Float64() },
	} {
		t.Logf("costs of kind %d", name)
		testmaps.OnBothKernels(t, func(t *testing.T) {
			for range 50 {
				c := drawField(rng, cost)
				f, err := s.Costs(t.Context(), c.cost, c.from, c.o)
				checkField(t, rng, c, f, err)
			}
		})
	}
}

func (c drawnField) mask() *grid.Mask {
	return testmaps.MaskOf(c.cost.Width, c.cost.Height, func(x, y int) bool { return c.cost.At(x, y) == 1 })
}

func levelOrClosed(rng *rand.Rand) func() float64 {
	closed := oneOf(rng, 0, 0, 0.2)
	return func() float64 {
		if rng.Float64() < closed {
			return math.Inf(1)
		}
		return 1
	}
}

func TestLengthsMatchTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 2))
	var s travel.Searcher
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for range 150 {
			c := drawField(rng, levelOrClosed(rng))
			f, err := s.Lengths(t.Context(), c.mask(), c.from, c.o)
			checkField(t, rng, c, f, err)
		}
	})
}

func TestStepsMatchTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var s travel.Searcher
	testmaps.OnBothKernels(t, func(t *testing.T) {
		for range 300 {
			c := drawField(rng, levelOrClosed(rng))
			f, err := s.Steps(t.Context(), c.mask(), c.from, c.o)
			c.o.Diagonal, c.o.CellWidth, c.o.CellHeight = 1, 1, 1
			checkField(t, rng, c, f, err)
		}
	})
}

func TestFreeGroundIsCrossedTheShortestWay(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		c := drawField(rng, func() float64 { return oneOf(rng, 0.0, 0, 0, 0, 1) })
		c.o.Nearest, c.o.Diagonal, c.o.CellWidth, c.o.CellHeight = false, 1.5, 1, 1 // Sums are exact.
		f, err := travel.Costs(c.cost, c.from, c.o)
		want := c.search(c.from)
		for _, r := range checkField(t, rng, c, f, err) {
			if best := want.At(r.end.X, r.end.Y); r.cost == 0 && r.length != best.length {
				t.Fatalf("%+v: the route to %v is %v long, want %v", c.o, r.end, r.length, best.length)
			}
		}
	}
}

// Past a vast cost, a small one adds nothing to a sum. Routes must still end.
func TestStepsLostToRounding(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 6))
	for range 60 {
		c := drawField(rng, func() float64 { return oneOf(rng, 1, 2, 1e18) })
		c.o.Nearest = false
		f, err := travel.Costs(c.cost, c.from, c.o)
		checkField(t, rng, c, f, err)
	}
}

func checkCostType[T grid.Number](t *testing.T, most float64) {
	rng := rand.New(rand.NewPCG(3, 5))
	for range 15 {
		c := drawField(rng, func() float64 { return float64(T(most * rng.Float64())) })
		cost := &grid.Grid[T]{Width: c.cost.Width, Height: c.cost.Height, Stride: c.cost.Stride}
		for _, v := range c.cost.Cells {
			cost.Cells = append(cost.Cells, T(max(v, 0)))
		}
		f, err := travel.Costs(cost, c.from, c.o)
		checkField(t, rng, c, f, err)
	}
}

func TestCostsOfEveryType(t *testing.T) {
	type metres float32
	checkCostType[uint8](t, 256)
	checkCostType[int8](t, 128)
	checkCostType[uint16](t, 1<<16)
	checkCostType[int32](t, 1<<31)
	checkCostType[uint32](t, 1<<32)
	checkCostType[uint64](t, 1<<64)
	checkCostType[float32](t, 3e38)
	checkCostType[metres](t, 10)
}
