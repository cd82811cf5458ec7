package region_test

import (
	"cmp"
	"errors"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
)

func rowsOf[T any](g *grid.Grid[T], y0, y1 int) *grid.Grid[T] {
	return &grid.Grid[T]{Cells: slices.Clone(g.Cells[y0*g.Stride : y1*g.Stride]), Width: g.Width, Height: y1 - y0, Stride: g.Stride}
}

func maskRows(m *grid.Mask, y0, y1 int) *grid.Mask {
	return testmaps.MaskOf(m.Width(), y1-y0, func(x, y int) bool { return m.At(x, y0+y) })
}

func TestStreamEqualsFloodFill(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	for range 800 {
		checkStream(t, rng, randomTrial(rng))
	}
}

func checkStream(t *testing.T, rng *rand.Rand, c trial) {
	width, height := c.mask.Width(), c.mask.Height()
	marks, measured := testmaps.Random(rng, width, height, 0.3), randomQuarters(rng, width, height)
	further := randomQuarters(rng, width, height)
	if rng.IntN(5) == 0 {
		c.seeds = testmaps.Random(rng, width, height, 0.1)
	}
	var got []region.Region
	earlier := map[int64]int64{}
	stream := region.Stream{
		Options: c.options,
		Complete: func(r *region.Region) error {
			got = append(got, *r)
			got[len(got)-1].Counts, got[len(got)-1].Measurements = slices.Clone(r.Counts), slices.Clone(r.Measurements)
			return nil
		},
		Joined: func(piece, into int64) error {
			if earlier[piece] != 0 || into >= piece {
				t.Fatalf("piece %d joined %d, and before that %d: %v", piece, into, earlier[piece], c)
			}
			earlier[piece] = into
			return nil
		},
	}

	// pieceAt is what a second pass would find.
	pieceAt, pieces := grid.New[int64](width, height), 0
	for y0, tallest := 0, 1+rng.IntN(3)*rng.IntN(8); y0 < height; {
		y1 := min(height, y0+rng.IntN(tallest+1))
		part := trial{mask: maskRows(c.mask, y0, y1), options: region.Options{Conn: c.options.Conn, Wrap: c.options.Wrap & region.WrapX, Labels: c.options.Labels}}
		band := region.Band{Mask: part.mask, Marks: []*grid.Mask{maskRows(marks, y0, y1), part.mask}, Measure: rowsOf(measured, y0, y1)}
		if band.Measures = []*grid.Grid[float64]{rowsOf(further, y0, y1)}; c.seeds != nil {
			band.Seeds = maskRows(c.seeds, y0, y1)
		}
		if c.values != nil {
			part.values = rowsOf(c.values, y0, y1)
			band.Values = part.values
		}
		if err := stream.Add(t.Context(), band); err != nil {
			t.Fatal(err)
		}
		for _, cells := range part.plainRegions() {
			pieces++
			for _, p := range cells {
				pieceAt.Set(p.X, y0+p.Y, int64(pieces))
			}
		}
		y0 = y1
	}
	if err := stream.Close(t.Context()); err != nil {
		t.Fatal(err)
	}

	if !c.options.Labels {
		slices.SortFunc(got, func(a, b region.Region) int { return cmp.Compare(a.Piece, b.Piece) })
	}
	want := c.plainRegions()
	if len(got) != len(want) {
		t.Fatalf("%d regions, want %d: %v", len(got), len(want), c)
	}
	for i, cells := range want {
		r := got[i]
		if r.Stats != c.plainStats(cells) || r.Measurement != plainMeasure(cells, measured) ||
			r.Extent != c.plainExtent(cells) || !slices.Equal(r.Measurements, []region.Measurement{plainMeasure(cells, further)}) ||
			!slices.Equal(r.Counts, []int64{plainCount(cells, marks), r.Area}) ||
			c.values != nil && r.Value != c.values.At(cells[0].X, cells[0].Y) {
			t.Fatalf("region %d is %+v, want %+v: %v", i+1, r, c.plainStats(cells), c)
		}
		for _, p := range cells {
			piece := pieceAt.At(p.X, p.Y)
			for earlier[piece] != 0 {
				piece = earlier[piece]
			}
			if piece != r.Piece {
				t.Fatalf("the joins lead from %v to piece %d, want %d: %v", p, piece, r.Piece, c)
			}
		}
	}
}

func TestStreamHandsOverRegionsEarly(t *testing.T) {
	complete := 0
	stream := region.Stream{Complete: func(*region.Region) error { complete++; return nil }}
	for i, row := range []string{"101", "001", "000"} {
		if err := stream.Add(t.Context(), region.Band{Mask: testmaps.Mask(row, "1")}); err != nil || complete != i {
			t.Errorf("after row %d: %d regions complete, error %v", i, complete, err)
		}
	}
}

func TestStreamOfMoreThan2To31Cells(t *testing.T) {
	const side, rows = 46341, 271 // 171 bands
	ones := grid.NewMask(side, rows)
	ones.Invert()
	var got []region.Stats
	stream := region.Stream{Complete: func(r *region.Region) error { got = append(got, r.Stats); return nil }}
	for range side / rows {
		if err := stream.Add(t.Context(), region.Band{Mask: ones}); err != nil {
			t.Fatal(err)
		}
	}
	want := region.Stats{Area: 2147488281, Perimeter: 4 * side, Upright: 2 * side, Box: image.Rect(0, 0, side, side)}
	want.Centroid.X, want.Centroid.Y = 23170, 23170
	if err := stream.Close(t.Context()); err != nil || !slices.Equal(got, []region.Stats{want}) {
		t.Errorf("got %+v and error %v, want %+v", got, err, want)
	}
}

func TestStreamErrors(t *testing.T) {
	full := errors.New("full")
	row := region.Band{Mask: testmaps.Mask("10", "1")}
	for name, second := range map[string]region.Band{
		"no mask":       {},
		"another width": {Mask: grid.NewMask(3, 1)},
		"new marks":     {Mask: row.Mask, Marks: []*grid.Mask{row.Mask}},
		"new values":    {Values: grid.New[uint8](2, 1)},
		"refused":       {Mask: grid.NewMask(2, 1)},
	} {
		stream := region.Stream{Complete: func(*region.Region) error { return full }}
		if err := stream.Add(t.Context(), row); err != nil {
			t.Fatal(err)
		}
		err := stream.Add(t.Context(), second)
		if err == nil || errors.Is(err, full) != (name == "refused") || stream.Close(t.Context()) != err {
			t.Errorf("%s: error %v", name, err)
		}
	}
	if new(region.Stream).Add(t.Context(), row) == nil {
		t.Error("a stream without Complete took a band")
	}
	closed := region.Stream{Complete: func(*region.Region) error { return nil }}
	if closed.Close(t.Context()) != nil || closed.Add(t.Context(), row) == nil {
		t.Error("an empty stream must close, and then refuse a band")
	}
}

func TestValuesOfANamedType(t *testing.T) {
	type cover int16
	values := &grid.Grid[cover]{Cells: []cover{-3, -3, 7}, Width: 3, Height: 1, Stride: 3}
	if set, err := new(region.Finder).FindByValue(t.Context(), values, nil, region.Options{}); err != nil || set.Len() != 2 {
		t.Errorf("got %v, want 2 regions", err)
	}
	var got []any
	stream := region.Stream{Complete: func(r *region.Region) error { got = append(got, r.Value); return nil }}
	must(0, stream.Add(t.Context(), region.Band{Values: values}))
	if must(0, stream.Close(t.Context())); !slices.Equal(got, []any{cover(-3), cover(7)}) {
		t.Errorf("the values are %#v", got)
	}
	for _, bad := range []any{nil, *values, new(int), grid.New[string](1, 1), grid.NewMask(1, 1), (*grid.Grid[cover])(nil)} {
		if _, err := new(region.Finder).FindByValue(t.Context(), bad, nil, region.Options{}); err == nil {
			t.Errorf("a %T is taken", bad)
		}
	}
}
