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
	"github.com/gridflood/gridflood/travel"
)

func costRow(costs ...float64) *grid.Grid[float64] {
	return &grid.Grid[float64]{Cells: costs, Width: len(costs), Height: 1, Stride: len(costs)}
}

// sourcesAt takes pairs of x and y.
func sourcesAt(xy ...int) (points []image.Point) {
	for pair := range slices.Chunk(xy, 2) {
		points = append(points, image.Pt(pair[0], pair[1]))
	}
	return points
}

func TestFieldsRoundCorners(t *testing.T) {
	for _, c := range []struct {
		drawing string
		corners travel.Corners
		length  float64
		steps   int32
	}{
		{"S#/#G", travel.CutNever, math.Inf(1), -1},
		{"S#/#G", travel.CutOne, math.Inf(1), -1},
		{"S#/#G", travel.CutAlways, math.Sqrt2, 1},
		{"S#/.G", travel.CutNever, 2, 2},
		{"S#/.G", travel.CutOne, math.Sqrt2, 1},
	} {
		open, o := testmaps.Mask(c.drawing, "S.G"), travel.Options{Conn: grid.Eight, Corners: c.corners}
		if f, err := travel.Lengths(open, sourcesAt(0, 0), o); err != nil || f.Grid().At(1, 1) != c.length {
			t.Errorf("%+v: lengths %v, %v", c, f, err)
		}
		if f, err := travel.Steps(open, sourcesAt(0, 0), o); err != nil || f.Grid().At(1, 1) != c.steps {
			t.Errorf("%+v: steps %v, %v", c, f, err)
		}
	}
}

func TestCostsAlongARow(t *testing.T) {
	inf, enter := math.Inf(1), travel.Options{Rule: travel.Enter}
	for _, c := range []struct {
		costs   []float64
		from    []image.Point
		o       travel.Options
		want    []float64
		nearest []int32
	}{
		{[]float64{1, 1, 1, 5, 1}, sourcesAt(0, 0, 4, 0), travel.Options{Nearest: true}, []float64{0, 1, 2, 3, 0}, []int32{1, 1, 1, 2, 2}},
		{[]float64{1, 1, 1, 5, 1}, sourcesAt(0, 0, 4, 0), travel.Options{Nearest: true, Max: new(2.0)}, []float64{0, 1, 2, inf, 0}, []int32{1, 1, 1, 0, 2}},
		{[]float64{1, 1, 1}, sourcesAt(0, 0, 2, 0), travel.Options{Nearest: true, Groups: []int32{7, 3}}, []float64{0, 1, 0}, []int32{7, 3, 3}},
		{[]float64{0, 0, 1}, sourcesAt(0, 0), travel.Options{Max: new(0.0)}, []float64{0, 0, inf}, nil},
		{[]float64{1, 0, 1}, sourcesAt(0, 0), enter, []float64{0, 0, 1}, nil},
		{[]float64{1, 4, 9}, sourcesAt(0, 0), travel.Options{}, []float64{0, 2.5, 9}, nil},
		{[]float64{1, 4, 9}, sourcesAt(2, 0), travel.Options{}, []float64{9, 6.5, 0}, nil},
		{[]float64{1, 4, 9}, sourcesAt(0, 0), enter, []float64{0, 4, 13}, nil},
		{[]float64{1, 4, 9}, sourcesAt(2, 0), enter, []float64{5, 4, 0}, nil},
		{[]float64{1, 1e12, 1, 1}, sourcesAt(0, 0), enter, []float64{0, 1e12, 1e12 + 1, 1e12 + 2}, nil},
		{[]float64{1, math.NaN(), 1, inf, 1}, sourcesAt(2, 0), enter, []float64{inf, inf, 0, inf, inf}, nil},
		{[]float64{1, -9999}, sourcesAt(0, 0), travel.Options{Open: testmaps.Mask("10", "1")}, []float64{0, inf}, nil},
		{[]float64{1, 1}, nil, travel.Options{}, []float64{inf, inf}, nil},
	} {
		f, err := travel.Costs(costRow(c.costs...), c.from, c.o)
		if err != nil || !slices.Equal(f.Grid().Cells, c.want) || c.nearest != nil && !slices.Equal(f.Nearest().Cells, c.nearest) {
			t.Errorf("%+v: got %v, %v", c, f, err)
		}
	}
}

func TestFieldRoutesGoStraight(t *testing.T) {
	want := sourcesAt(0, 1, 1, 1, 2, 1)
	for _, conn := range []grid.Conn{grid.Four, grid.Eight} {
		free, err := travel.Costs(grid.New[uint8](3, 3), want[:1], travel.Options{Conn: conn})
		if err != nil || !slices.Equal(free.Path(want[2]), want) || free.Grid().At(2, 1) != 0 {
			t.Errorf("on free ground: %v, %v", free.Path(want[2]), err)
		}
		steps, err := travel.Steps(testmaps.Mask(".../.../...", "."), want[:1], travel.Options{Conn: conn})
		if err != nil || !slices.Equal(steps.Path(want[2]), want) || steps.Path(image.Pt(3, 0)) != nil {
			t.Errorf("by steps: %v, %v", steps.Path(want[2]), err)
		}
	}
}

func TestFieldsOfEmptyMaps(t *testing.T) {
	for _, size := range sourcesAt(0, 0, 0, 4, 4, 0) {
		steps, err := travel.Steps(grid.NewMask(size.X, size.Y), nil, travel.Options{})
		if err != nil || steps.Grid().Height != size.Y || steps.Path(image.Point{}) != nil {
			t.Errorf("%v: %v, %v", size, steps, err)
		}
		costs, err := travel.Costs(grid.New[int](size.X, size.Y), nil, travel.Options{Nearest: true})
		if err != nil || costs.Grid().Width != size.X || costs.Path(image.Point{}) != nil {
			t.Errorf("%v: %v, %v", size, costs, err)
		}
	}
}

func TestFieldErrors(t *testing.T) {
	costs := func(cost *grid.Grid[float64], o travel.Options, xy ...int) error {
		_, err := travel.Costs(cost, sourcesAt(xy...), o)
		return err
	}
	steps := func(open *grid.Mask, xy ...int) error {
		_, err := travel.Steps(open, sourcesAt(xy...), travel.Options{})
		return err
	}
	var plain travel.Options
	for want, err := range map[string]error{
		"source at 1,0 is on a closed cell":              steps(testmaps.Mask(".#", "."), 1, 0),
		"source at -1,0 is off the map, which is 2×1":    steps(testmaps.Mask(".#", "."), -1, 0),
		"mask of open cells is nil":                      steps(nil),
		"grid is nil":                                    costs(nil, plain),
		"source at 0,0 is on a closed cell, of cost NaN": costs(costRow(math.NaN()), plain, 0, 0),
		"cell 2,0 has a negative cost, -3":               costs(costRow(1, math.Inf(1), -3), plain, 0, 0),
		"cell 0,0 has a negative cost, -Inf":             costs(costRow(math.Inf(-1)), plain),
		"cell 1,0 has a cost, 1e+308, so large":          costs(costRow(1, 1e308, 1e308), plain, 0, 0),
		"is 1×1 but the mask of open cells is 3×2":       costs(costRow(1), travel.Options{Open: grid.NewMask(3, 2)}),
		"the cap, -1,":                                   costs(costRow(1), travel.Options{Max: new(-1.0)}),
		"the cap, NaN,":                                  costs(costRow(1), travel.Options{Max: new(math.NaN())}),
		"1 sources but 2 group numbers":                  costs(costRow(1), travel.Options{Groups: []int32{1, 2}}, 0, 0),
		"group number 0":                                 costs(costRow(1), travel.Options{Groups: []int32{0}}, 0, 0),
		"rule 2":                                         costs(costRow(1), travel.Options{Rule: 2}),
		"connectivity 8":                                 costs(costRow(1), travel.Options{Conn: 8}),
		"corner rule 3":                                  costs(costRow(1), travel.Options{Corners: 3}),
		"cell height, -2":                                costs(costRow(1), travel.Options{CellHeight: -2}),
		"workers, -1":                                    costs(costRow(1), travel.Options{Workers: -1}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

// everyField returns a call of each method of one Searcher on a random map.
func everyField(side int, o travel.Options) map[string]func(context.Context) error {
	rng := rand.New(rand.NewPCG(4, 4))
	open, cost := testmaps.Random(rng, side, side, 0.95), grid.New[float32](side, side)
	for i := range cost.Cells {
		cost.Cells[i] = float32(rng.IntN(50))
	}
	from := sourcesAt(side/2, side/2, side/3, side/2)
	for _, p := range from {
		open.Set(p.X, p.Y, true)
	}
	s := new(travel.Searcher)
	return map[string]func(context.Context) error{
		"steps":   func(ctx context.Context) error { _, err := s.Steps(ctx, open, from, o); return err },
		"lengths": func(ctx context.Context) error { _, err := s.Lengths(ctx, open, from, o); return err },
		"costs":   func(ctx context.Context) error { _, err := travel.SearchCosts(ctx, s, cost, from, o); return err },
	}
}

var fieldVariants = []travel.Options{{}, {Conn: grid.Eight, Max: new(1e6)}, {Nearest: true, Groups: []int32{2, 1}}}

func TestWarmSearcherAllocatesNothing(t *testing.T) {
	for _, o := range fieldVariants {
		for name, search := range everyField(100, o) {
			ctx := t.Context()
			if n := testing.AllocsPerRun(3, func() {
				if err := search(ctx); err != nil {
					t.Fatal(err)
				}
			}); n != 0 {
				t.Errorf("%s, %+v: %v allocations", name, o, n)
			}
		}
	}
}

// fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestSearcherStopsWhenCancelled(t *testing.T) {
	for _, o := range fieldVariants {
		o.Workers = 1
		for name, search := range everyField(500, o) {
			whole := &fuse{t.Context(), 1000}
			if err := search(whole); err != nil {
				t.Fatal(err)
			}
			looks := 1000 - whole.left
			if looks < 2 {
				t.Errorf("%s, %+v: the context was asked only at the start", name, o)
			}
			for _, left := range []int{0, looks / 2, looks - 1} {
				ctx := &fuse{t.Context(), left}
				if err := search(ctx); !errors.Is(err, context.Canceled) || ctx.left != -1 {
					t.Errorf("%s, %+v: got %v, %d looks after the end", name, o, err, -1-ctx.left)
				}
			}
		}
	}
}
