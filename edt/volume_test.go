package edt_test

import (
	"errors"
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

func TestVolumesMatchEveryPairOfCells(t *testing.T) {
	for seed := range uint64(240) {
		rng := rand.New(rand.NewPCG(seed, 3))
		size := oneOf(rng, [3]int{6, 6, 6}, [3]int{80, 4, 5}, [3]int{4, 5, 60}, [3]int{75, 45, 5}, [3]int{40, 40, 20})
		w, h, d := 1+rng.IntN(size[0]), 1+rng.IntN(size[1]), 1+rng.IntN(size[2])
		sources := testmaps.Random(rng, w, h*d, min(oneOf(rng, 0, 0.0003, 0.003, 0.03, 0.5, 0.97), 3e6/math.Pow(float64(w*h*d), 2)))
		cell := oneOf(rng, [3]float64{1, 1, 1}, [3]float64{1, 1, 1}, [3]float64{0.25, 0.25, 0.25}, [3]float64{2, 2, 5}, [3]float64{0.5, 7, 3})
		o := edt.Options{Depth: d, CellWidth: cell[0], CellHeight: cell[1], CellDepth: cell[2], Workers: rng.IntN(4), Max: oneOf(rng, nil, nil, new(0.0), new(5.0), new(20*rng.Float64()))}
		start, startFrame := framed(w, h*d, int16(99))
		points := slices.Collect(sources.Cells())
		for _, p := range points {
			start.Set(p.X, p.Y, int16(rng.IntN(9)-4))
		}
		wantValues, wantValuesFrame := framed(w, h*d, int16(99))
		want, wantFrame := framed(w, h*d, -1.0)
		for row := range h * d {
			for x := range w {
				best, value := math.Inf(1), int16(99)
				for _, p := range points {
					dx, dy, dz := float64(p.X-x)*cell[0], float64(p.Y%h-row%h)*cell[1], float64(p.Y/h-row/h)*cell[2]
					if square := dx*dx + dy*dy + dz*dz; square < best || square == best && start.At(p.X, p.Y) < value {
						best, value = square, start.At(p.X, p.Y)
					}
				}
				if best = math.Sqrt(best); o.Max != nil && best > *o.Max {
					best, value = math.Inf(1), 99
				}
				want.Set(x, row, best)
				wantValues.Set(x, row, value)
			}
		}
		check := func() {
			values, valuesFrame := framed(w, h*d, int16(0))
			copy(valuesFrame.Cells, startFrame.Cells)
			spread, spreadFrame := framed(w, h*d, -1.0)
			wide, wideFrame := framed(w, h*d, -1.0)
			narrow, narrowFrame := framed(w, h*d, float32(-1))
			if err := errors.Join(edt.Spread(t.Context(), sources, values, spread, o), edt.Transform(t.Context(), sources, wide, o), edt.Transform(t.Context(), sources, narrow, o)); err != nil {
				t.Fatal(err)
			}
			for i, distance := range wantFrame.Cells {
				if spreadFrame.Cells[i] != distance || wideFrame.Cells[i] != distance || narrowFrame.Cells[i] != float32(distance) || valuesFrame.Cells[i] != wantValuesFrame.Cells[i] {
					t.Fatalf("seed %d, %s, cell %d: got %v, %v and %v with value %d, want %v with %d", seed, simd.Name(), i,
						spreadFrame.Cells[i], wideFrame.Cells[i], narrowFrame.Cells[i], valuesFrame.Cells[i], distance, wantValuesFrame.Cells[i])
				}
			}
		}
		check()
		simd.Portably(check)
	}
}

func TestKernelsAgreeOnVolumes(t *testing.T) {
	for seed := range uint64(24) {
		rng := rand.New(rand.NewPCG(seed, 4))
		w, h, d := 16+rng.IntN(150), 16+rng.IntN(150), 2+rng.IntN(40)
		sources := randomSources(rng, w, h*d)
		o := edt.Options{Depth: d, Workers: 2}
		if seed%2 == 1 {
			o.CellWidth, o.CellHeight, o.CellDepth = 0.3, 0.3+rng.Float64(), 0.7
		}
		got, want := grid.New[float64](w, h*d), grid.New[float64](w, h*d)
		err := edt.Transform(t.Context(), sources, got, o)
		simd.Portably(func() { err = errors.Join(err, edt.Transform(t.Context(), sources, want, o)) })
		if err != nil || !slices.Equal(got.Cells, want.Cells) {
			t.Fatalf("seed %d: the kernels differ (%v)", seed, err)
		}
	}
}

func TestBytesCoversAVolume(t *testing.T) {
	for _, size := range [][3]int{{100, 90, 70}, {1, 1, 5000}, {3000, 1, 3}, {1, 3000, 40}} {
		w, rows := size[0], size[1]*size[2]
		o := edt.Options{Depth: size[2], Workers: 2}
		sources, values := testmaps.Random(rand.New(rand.NewPCG(1, 1)), w, rows, 0.1), grid.New[float64](w, rows)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := edt.Spread(t.Context(), sources, values, nil, o)
		runtime.ReadMemStats(&after)
		if took, most := int64(after.TotalAlloc-before.TotalAlloc), edt.Bytes(w, rows, o); err != nil || took > most {
			t.Errorf("%v took %d bytes, and Bytes is %d (%v)", size, took, most, err)
		}
	}
}

func TestBadVolumesAreRefused(t *testing.T) {
	m, distances := grid.NewMask(4, 6), grid.New[float32](4, 6)
	for _, o := range []edt.Options{{Depth: -1}, {Depth: 4}, {Depth: 2, CellDepth: -1}, {Depth: 2, CellDepth: math.NaN()}, {Depth: 2, MaxMemory: 1}} {
		if edt.Transform(t.Context(), m, distances, o) == nil {
			t.Errorf("%+v is accepted", o)
		}
	}
	if _, err := edt.Erode(t.Context(), m, 1, edt.Options{Depth: 2}); err == nil {
		t.Error("a volume is eroded")
	}
}
