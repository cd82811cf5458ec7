package edt_test

import (
	"context"
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/internal/testmaps"
)

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// framed returns a grid within a larger one, all of whose cells hold value.
func framed[T any](width, height int, value T) (inner, whole *grid.Grid[T]) {
	whole = &grid.Grid[T]{Cells: slices.Repeat([]T{value}, (width+3)*(height+2)), Width: width + 3, Height: height + 2, Stride: width + 3}
	return whole.SubGrid(image.Rect(1, 1, width+1, height+1)), whole
}

func randomSources(rng *rand.Rand, width, height int) *grid.Mask {
	if rng.IntN(3) > 0 {
		return testmaps.Random(rng, width, height, oneOf(rng, 0, 0.0005, 0.003, 0.02, 0.3, 0.95, 1))
	}
	centre, radius, inside := image.Pt(rng.IntN(width), rng.IntN(height)), rng.IntN(max(width, height)), rng.IntN(2) == 0
	return testmaps.MaskOf(width, height, func(x, y int) bool {
		return math.Hypot(float64(x-centre.X), float64(y-centre.Y)) < float64(radius) == inside
	})
}

// everyPair is the slow twin of Spread.
func everyPair(sources *grid.Mask, values *grid.Grid[int16], distances *grid.Grid[float64], o edt.Options) {
	cells := slices.Collect(sources.Cells())
	for y := range sources.Height() {
		for x := range sources.Width() {
			best, value := math.Inf(1), int16(0)
			for _, p := range cells {
				dx, dy := float64(p.X-x)*o.CellWidth, float64(p.Y-y)*o.CellHeight
				if square := dx*dx + dy*dy; square < best || square == best && values.At(p.X, p.Y) < value {
					best, value = square, values.At(p.X, p.Y)
				}
			}
			if best = math.Sqrt(best); len(cells) == 0 || o.Max != nil && best > *o.Max {
				best, value = math.Inf(1), values.At(x, y)
			}
			distances.Set(x, y, best)
			values.Set(x, y, value)
		}
	}
}

func TestMatchesEveryPairOfCells(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 1))
		size := oneOf(rng, [2]int{9, 9}, [2]int{200, 12}, [2]int{12, 150}, [2]int{75, 75})
		w, h := 1+rng.IntN(size[0]), 1+rng.IntN(size[1])
		sources := randomSources(rng, w, h)
		cell := oneOf(rng, [2]float64{1, 1}, [2]float64{1, 1}, [2]float64{0.25, 0.25}, [2]float64{3, 2}, [2]float64{0.5, 7})
		o := edt.Options{CellWidth: cell[0], CellHeight: cell[1], Workers: rng.IntN(4), Max: oneOf(rng, nil, nil, new(0.0), new(5.0), new(30*rng.Float64()), new(math.Inf(1)))}
		start, startFrame := framed(w, h, int16(99))
		for p := range sources.Cells() {
			start.Set(p.X, p.Y, int16(rng.IntN(9)-4))
		}
		wantValues, wantValuesFrame := framed(w, h, int16(0))
		copy(wantValuesFrame.Cells, startFrame.Cells)
		want, wantFrame := framed(w, h, -1.0)
		everyPair(sources, wantValues, want, o)

		check := func() {
			values, valuesFrame := framed(w, h, int16(0))
			copy(valuesFrame.Cells, startFrame.Cells)
			spread, spreadFrame := framed(w, h, -1.0)
			wide, wideFrame := framed(w, h, -1.0)
			narrow, narrowFrame := framed(w, h, float32(-1))
			err := errors.Join(edt.Spread(t.Context(), sources, values, spread, o), edt.Transform(t.Context(), sources, wide, o), edt.Transform(t.Context(), sources, narrow, o))
			if err != nil {
				t.Fatal(err)
			}
			for i, d := range wantFrame.Cells {
				if spreadFrame.Cells[i] != d || wideFrame.Cells[i] != d || narrowFrame.Cells[i] != float32(d) || valuesFrame.Cells[i] != wantValuesFrame.Cells[i] {
					t.Fatalf("seed %d, %s, cell %d: got %v, %v and %v with value %d, want %v with %d", seed, simd.Name(), i,
						spreadFrame.Cells[i], wideFrame.Cells[i], narrowFrame.Cells[i], valuesFrame.Cells[i], d, wantValuesFrame.Cells[i])
				}
			}
		}
		check()
		simd.Portably(check)
	}
}

// The sizes lie on both sides of the greatest that 32 bits can hold.
func TestKernelsAgreeOnLargeMaps(t *testing.T) {
	for seed := range uint64(42) {
		rng := rand.New(rand.NewPCG(seed, 2))
		size := [][2]int{{46270, 3}, {46400, 3}, {70000, 2}, {32, 46300}, {5000, 70}, {700, 600}, {1024, 300}}[seed%7]
		w, h := size[0], size[1]
		sources := randomSources(rng, w, h)
		if seed < 7 {
			sources = grid.NewMask(w, h)
			sources.Set(0, 0, true)
		}
		o := edt.Options{Workers: 3}
		if seed%2 == 1 {
			o.CellWidth, o.CellHeight = 0.3, 0.3
		}
		got, want := grid.New[float32](w, h), grid.New[float64](w, h)
		err := edt.Transform(t.Context(), sources, got, o)
		simd.Portably(func() { err = errors.Join(err, edt.Transform(t.Context(), sources, want, o)) })
		if err != nil || !slices.EqualFunc(got.Cells, want.Cells, func(a float32, b float64) bool { return a == float32(b) }) {
			t.Fatalf("seed %d: the kernels differ (%v)", seed, err)
		}
	}
}

func TestACellAtMaxIsReached(t *testing.T) {
	got := grid.New[float64](5, 1)
	err := edt.Transform(t.Context(), testmaps.Mask("#....", "#"), got, edt.Options{CellWidth: 0.05, Max: new(0.15)})
	if err != nil || got.Cells[3] > 0.151 || !math.IsInf(got.Cells[4], 1) {
		t.Errorf("got %v (%v)", got.Cells, err)
	}
}

func TestBytesCoversWhatIsAllocated(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {1, 50000}, {50000, 1}, {600, 500}} {
		w, h, o := size[0], size[1], edt.Options{Workers: 3}
		sources, values, distances := testmaps.Random(rand.New(rand.NewPCG(1, 1)), w, h, 0.01), grid.New[int64](w, h), grid.New[float64](w, h)
		o.MaxMemory = edt.Bytes(w, h, o)
		for _, call := range []func() error{
			func() error { return edt.Spread(t.Context(), sources, values, distances, o) },
			func() error { return edt.Transform(t.Context(), sources, distances, o) },
		} {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := call()
			runtime.ReadMemStats(&after)
			const runtimesOwn = 16 << 10
			if used := int64(after.TotalAlloc - before.TotalAlloc); err != nil || used > o.MaxMemory+runtimesOwn {
				t.Errorf("%d×%d: %d bytes of %d (%v)", w, h, used, o.MaxMemory, err)
			}
		}
		o.MaxMemory--
		if err := edt.Transform(t.Context(), sources, distances, o); !errors.Is(err, grid.ErrTooLarge) {
			t.Errorf("%d×%d: got %v with too little memory", w, h, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	ctx, m, g := t.Context(), grid.NewMask(2, 2), grid.New[float64](2, 2)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	erode := func(ctx context.Context, radius float64) error {
		_, err := edt.Erode(ctx, m, radius, edt.Options{})
		return err
	}
	for name, err := range map[string]error{
		"no sources":        edt.Transform(ctx, nil, g, edt.Options{}),
		"no distances":      edt.Transform[float32](ctx, m, nil, edt.Options{}),
		"no values":         edt.Spread[int](ctx, m, nil, g, edt.Options{}),
		"another size":      edt.Spread(ctx, m, grid.New[int](2, 3), nil, edt.Options{}),
		"a negative cell":   edt.Transform(ctx, m, g, edt.Options{CellWidth: -1}),
		"a cell of NaN":     edt.Transform(ctx, m, g, edt.Options{CellHeight: math.NaN()}),
		"a Max of NaN":      edt.Transform(ctx, m, g, edt.Options{Max: new(math.NaN())}),
		"negative workers":  edt.Transform(ctx, m, g, edt.Options{Workers: -1}),
		"cancelled":         edt.Transform(cancelled, m, g, edt.Options{}),
		"a negative radius": erode(ctx, -1),
		"cancelled erosion": erode(cancelled, 1),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
