package travel_test

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
	"github.com/gridflood/gridflood/travel"
)

// drawEarth is drawField with some of wrapping, row sizes and heights.
func drawEarth(rng *rand.Rand) drawnField {
	c := drawField(rng, oneOf(rng,
		func() float64 { return 1 },
		func() float64 { return 1 + 9*rng.Float64() },
		func() float64 { return oneOf(rng, 0, 0, 1, 2.5) },
	))
	c.roughen(rng)
	return c
}

func (c *drawnField) roughen(rng *rand.Rand) {
	c.o.Wrap = region.Wrap(rng.IntN(4))
	if rng.IntN(3) == 0 {
		c.o.CellWidth, c.o.CellHeight, c.o.RowSizes = 0, 0, testmaps.RowSizes(rng, c.cost.Height)
	}
	if rng.IntN(2) == 0 {
		top := oneOf(rng, 0, 0.02, 0.1, 0.1, 300)
		c.o.Elevation = testmaps.Heights(rng, c.cost.Width, c.cost.Height, top)
		// The time up a cliff swallows every other step's, so that all sources tie.
		c.o.Nearest = c.o.Nearest && top < 1
		for _, p := range c.from {
			c.o.Elevation.Set(p.X, p.Y, 0)
		}
	}
	if c.o.Max != nil {
		c.o.Max = nil
		c.o.Max = new(oneOf(rng, c.search(c.from).Cells...).cost)
	}
}

func (c drawnField) someOpen(rng *rand.Rand, tries int) (cells []image.Point) {
	for range tries {
		if p := image.Pt(rng.IntN(c.cost.Width), rng.IntN(c.cost.Height)); c.open(p) {
			cells = append(cells, p)
		}
	}
	return cells
}

// cheapest returns the least cost of some cells in a field of the twin.
func cheapest(field *grid.Grid[plainRoute], cells []image.Point) float64 {
	least := math.Inf(1)
	for _, p := range cells {
		least = min(least, field.At(p.X, p.Y).cost)
	}
	return least
}

func TestFieldsOnEarthMatchTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 1))
	var s travel.Searcher
	for range 1200 {
		c := drawEarth(rng)
		f, err := s.Costs(t.Context(), c.cost, c.from, c.o)
		checkField(t, rng, c, f, err)
	}
}

func TestWorkersShareSeamsAndHills(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 2))
	const width, height = 530, 500
	for trial := range 3 {
		c := drawnField{plainMap: plainMap{grid.New[float64](width, height), travel.Options{Conn: grid.Eight, Workers: 4}}}
		for i := range c.cost.Cells {
			c.cost.Cells[i] = rng.Float64()
		}
		c.o.Open = testmaps.Random(rng, width, height, 0.9)
		c.from = c.someOpen(rng, 4)
		c.roughen(rng)
		c.o.Wrap = region.Wrap(trial + 1)
		f, err := travel.Costs(c.cost, c.from, c.o)
		checkField(t, rng, c, f, err)
	}
}

func TestStepsCrossSeams(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 3))
	var s travel.Searcher
	for range 300 {
		c := drawField(rng, func() float64 { return 1 })
		c.o.Wrap = region.Wrap(rng.IntN(4))
		f, err := s.Steps(t.Context(), testmaps.Random(rng, c.cost.Width, c.cost.Height, 1), c.from, c.o)
		c.o.Diagonal, c.o.CellWidth, c.o.CellHeight = 1, 0, 0
		checkField(t, rng, c, f, err)
	}
}

func TestSourcesStartAtTheirInitialDistances(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 4))
	for range 400 {
		c := drawEarth(rng)
		c.o.Groups, c.o.Initial = nil, make([]float64, len(c.from))
		for i := range c.from {
			c.o.Initial[i] = oneOf(rng, 0, 1, 3, 40*rng.Float64())
		}
		f, err := travel.Costs(c.cost, c.from, c.o)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range c.search(c.from).Cells {
			p := image.Pt(i%c.cost.Width, i/c.cost.Width)
			if got := f.Grid().Cells[i]; got != want.cost {
				t.Fatalf("%+v from %v: %v is at %v, want %v", c.o, c.from, p, got, want.cost)
			}
			if math.IsInf(want.cost, 1) || rng.IntN(len(c.cost.Cells)) > 30 {
				continue
			}
			path, explained := f.Path(p), false
			walked, err := c.walk(path)
			for j, source := range c.from {
				explained = explained || source == path[0] && almostEqual(c.o.Initial[j]+walked.cost, want.cost) &&
					(!c.o.Nearest || f.Nearest().Cells[i] == int32(j+1))
			}
			if err != nil || !explained {
				t.Fatalf("%+v from %v: the route %v does not cost %v (%v)", c.o, c.from, path, want.cost, err)
			}
		}
	}
}

func TestRoutesOnEarthMatchTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 5))
	for trial := range 800 {
		c := drawEarth(rng)
		if trial%40 == 0 { // Large enough for a box, which must not hide a seam.
			c = drawnField{plainMap: plainMap{grid.New[float64](oneOf(rng, 20, 400), 400), travel.Options{Conn: grid.Eight, Wrap: region.WrapX | region.WrapY}}}
			for i := range c.cost.Cells {
				c.cost.Cells[i] = 1 + rng.Float64()
			}
			c.from = sourcesAt(oneOf(rng, 0, 2, c.cost.Width-1), oneOf(rng, 1, 200, 399))
			c.cost.Set(c.from[0].X, c.from[0].Y, 1)
		}
		to := c.someOpen(rng, 2)
		if trial%40 == 0 {
			to = append(to, c.from[0].Add(image.Pt(0, 9)).Mod(c.cost.Bounds()), c.from[0].Sub(image.Pt(4, 2)).Mod(c.cost.Bounds()))
		}
		want := cheapest(c.search(c.from), to)
		check := func(name string, path []image.Point, cost float64, err error) {
			if err != nil || !almostEqual(cost, want) || (len(path) == 0) != math.IsInf(want, 1) {
				if c.o.Max == nil || err != nil || !almostEqual(min(cost, want), *c.o.Max) {
					t.Fatalf("%s, %+v from %v to %v: %v by %v, want %v (%v)", name, c.o, c.from, to, cost, path, want, err)
				}
			} else if len(path) > 0 {
				if r, err := c.walk(path); err != nil || !almostEqual(r.cost, want) || !slices.Contains(c.from, path[0]) || !slices.Contains(to, r.end) {
					t.Fatalf("%s, %+v: %v costs %v, want %v (%v)", name, c.o, path, r.cost, want, err)
				}
			}
		}
		route, err := travel.FindRoute(t.Context(), c.cost, c.from, to, c.o)
		check("FindRoute", route.Cells, route.Cost, err)
		steps := 0
		for _, soFar := range route.RunningCost() {
			if steps++; steps < 5 {
				if r, _ := c.walk(route.Cells[:steps]); !almostEqual(r.cost, soFar) {
					t.Fatalf("%+v: %v costs %v, not %v", c.o, route.Cells[:steps], r.cost, soFar)
				}
			}
		}
		router, err := travel.NewCostRouter(c.cost, c.o)
		if err != nil {
			t.Fatal(err)
		}
		path, cost, err := router.Path(t.Context(), nil, c.from, to)
		check("Router", path, cost, err)
	}
}

func TestMatrixMatchesTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 6))
	for range 400 {
		c := drawEarth(rng)
		if c.o.Max != nil {
			*c.o.Max *= 1.0001 // The way back may round to another sum.
		}
		matrix, err := travel.Matrix(t.Context(), c.cost, c.from, c.o)
		if err != nil {
			t.Fatal(err)
		}
		groups, count := c.groups(), 0
		for number := range groups {
			count = max(count, int(number))
		}
		if matrix.Width != count || matrix.Height != count {
			t.Fatalf("%d places make a matrix of %v", count, matrix.Bounds())
		}
		for i := range count {
			field := c.search(groups[int32(i+1)])
			for j, got := range matrix.Row(i) {
				if want := cheapest(field, groups[int32(j+1)]); !almostEqual(got, want) {
					t.Fatalf("%+v, %v: from %d to %d costs %v, want %v", c.o, c.from, i+1, j+1, got, want)
				}
			}
		}
	}
}

func TestCorridorMatchesTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 7))
	for range 400 {
		c := drawEarth(rng)
		if c.o.Max != nil {
			*c.o.Max *= 1.5001
		}
		to := c.someOpen(rng, 2)
		corridor, err := travel.Corridor(t.Context(), c.cost, c.from, to, c.o)
		if err != nil {
			t.Fatal(err)
		}
		outward := c.search(c.from)
		for _, p := range c.someOpen(rng, 6) {
			want := outward.At(p.X, p.Y).cost + cheapest(c.search([]image.Point{p}), to)
			if c.o.Max != nil && want > *c.o.Max {
				want = math.Inf(1)
			}
			if got := corridor.At(p.X, p.Y); !almostEqual(got, want) {
				t.Fatalf("%+v from %v to %v: through %v costs %v, want %v", c.o, c.from, to, p, got, want)
			}
		}
	}
}

func TestMatrixAndCorridorKeepToLimits(t *testing.T) {
	cost, places := grid.New[float64](300, 300), sourcesAt(0, 0, 299, 299, 7, 200)
	one := travel.CostsBytes(300, 300, 3, travel.Options{})
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, call := range map[string]func(context.Context, int64) (*grid.Grid[float64], error){
		"matrix": func(ctx context.Context, limit int64) (*grid.Grid[float64], error) {
			return travel.Matrix(ctx, cost, places, travel.Options{Workers: 3, MaxMemory: limit})
		},
		"corridor": func(ctx context.Context, limit int64) (*grid.Grid[float64], error) {
			return travel.Corridor(ctx, cost, places[:1], places[1:], travel.Options{MaxMemory: limit + 8*300*300})
		},
	} {
		if _, err := call(t.Context(), one); err != nil {
			t.Errorf("%s within the estimate: %v", name, err)
		}
		if _, err := call(t.Context(), one/2); !errors.Is(err, grid.ErrTooLarge) {
			t.Errorf("%s within half of it: %v", name, err)
		}
		if _, err := call(ended, one); !errors.Is(err, context.Canceled) {
			t.Errorf("%s after the end of its context: %v", name, err)
		}
	}
}

func TestBadEarthIsRefused(t *testing.T) {
	void := &grid.Grid[float64]{Cells: []float64{math.NaN(), 0, 0}, Width: 3, Height: 1, Stride: 3}
	flat := func(int) grid.CellSize { return grid.CellSize{Height: 1} }
	for want, o := range map[string]travel.Options{
		"wrap 4":                     {Wrap: 4},
		"cannot be combined":         {RowSizes: flat, CellWidth: 2},
		"the cells of row 0 are 0":   {RowSizes: flat},
		"the grid of heights is 2×2": {Elevation: grid.New[float64](2, 2)},
		"with no height":             {Elevation: void},
		"2 initial distances":        {Initial: []float64{1, 2}},
		"initial distance -1":        {Initial: []float64{-1}},
	} {
		if _, err := travel.Costs(grid.New[float64](3, 1), sourcesAt(0, 0), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
}
