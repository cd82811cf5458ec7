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
	"github.com/gridflood/gridflood/region"
)

// scatteredLabels paints rectangles and specks, so that regions touch and come in pieces.
func scatteredLabels(rng *rand.Rand, width, height, count int) *grid.Grid[uint32] {
	labels := grid.New[uint32](width, height)
	for range rng.IntN(2*count + 2) {
		x, y, side, label := rng.IntN(width), rng.IntN(height), 1+rng.IntN(1+rng.IntN(40)), uint32(rng.IntN(count+1))
		part := labels.SubGrid(image.Rect(x-side, y-rng.IntN(side), x+1, y+side))
		for row := range part.Height {
			copy(part.Row(row), slices.Repeat([]uint32{label}, part.Width))
		}
	}
	return labels
}

// sphereRows gives cells of so many radians on a sphere of radius 1, and the great-circle distance between two.
func sphereRows(north, cell float64) (grid.RowSizes, func(dx, y0, y1 int) float64) {
	latitude := func(y float64) float64 { return north - y*cell }
	return func(row int) grid.CellSize {
			y := float64(row)
			return grid.CellSize{Width: cell * math.Cos(latitude(y+0.5)), Height: cell, Top: cell * math.Cos(latitude(y)),
				Bottom: cell * math.Cos(latitude(y+1)), Area: cell * (math.Sin(latitude(y)) - math.Sin(latitude(y+1)))}
		}, func(dx, y0, y1 int) float64 {
			a, b := latitude(float64(y0)+0.5), latitude(float64(y1)+0.5)
			return 2 * math.Asin(math.Hypot(math.Sin((a-b)/2), math.Sqrt(math.Cos(a)*math.Cos(b))*math.Sin(float64(dx)*cell/2)))
		}
}

func TestCoresAndIsolationsMatchEveryPairOfCells(t *testing.T) {
	for seed := range uint64(400) {
		rng := rand.New(rand.NewPCG(seed, 3))
		size := [][2]int{{8, 8}, {140, 6}, {5, 90}, {40, 40}}[rng.IntN(4)]
		w, h, count := 1+rng.IntN(size[0]), 1+rng.IntN(size[1]), 1+rng.IntN(1+rng.IntN(60))
		labels := scatteredLabels(rng, w, h, count)
		cell := [][2]float64{{1, 1}, {0.5, 0.5}, {3, 2}, {0.25, 1}}[rng.IntN(4)]
		o := region.DistanceOptions{CellWidth: cell[0], CellHeight: cell[1], Workers: rng.IntN(4)}
		depth, tolerance := []float64{0, 1, 2, 5, 12 * rng.Float64(), math.Inf(1)}[rng.IntN(6)], 0.0
		area := func(int) float64 { return cell[0] * cell[1] }
		between := func(dx, y0, y1 int) float64 {
			across, down := float64(dx)*cell[0], float64(y1-y0)*cell[1]
			return math.Sqrt(across*across + down*down)
		}
		if seed%4 == 0 {
			const radians = 1e-4
			o.RowSizes, between = sphereRows(3*rng.Float64()-1.5, radians)
			depth, tolerance, area = 8*rng.Float64()*radians, 1e-5, func(y int) float64 { return o.RowSizes(y).Area }
		}
		classes, given := make([]uint32, count), []uint32(nil)
		if kinds := rng.IntN(min(count, 6)); kinds > 0 {
			for i := range classes {
				classes[i] = uint32(rng.IntN(kinds + 1))
			}
			given = classes
		}

		wantCores, want := make([]region.Core, count), slices.Repeat([]region.Isolation{{Distance: math.Inf(1)}}, count)
		for i, label := range labels.Cells {
			isCore := label != 0
			for j, other := range labels.Cells {
				if label == 0 || other == label {
					continue
				}
				d, best := between(j%w-i%w, i/w, j/w), &want[label-1]
				isCore = isCore && d > depth
				if other != 0 && classes[other-1] == classes[label-1] && (d < best.Distance || d == best.Distance && int(other) < best.Nearest) {
					*best = region.Isolation{Nearest: int(other), Distance: d}
				}
			}
			if isCore {
				wantCores[label-1].Cells++
				wantCores[label-1].Area += area(i / w)
			}
		}

		cores, err := region.Cores(t.Context(), labels, count, depth, o)
		if err != nil || !slices.EqualFunc(cores, wantCores, func(a, b region.Core) bool { return a.Cells == b.Cells && math.Abs(a.Area-b.Area) <= 1e-9*b.Area }) {
			t.Fatalf("seed %d, depth %v (%v):\ngot  %v\nwant %v", seed, depth, err, cores, wantCores)
		}
		got, err := region.Isolations(t.Context(), labels, count, given, o)
		if err != nil || !slices.EqualFunc(got, want, func(a, b region.Isolation) bool {
			return a == b || tolerance > 0 && math.Abs(a.Distance/b.Distance-1) < tolerance
		}) {
			t.Fatalf("seed %d (%v):\ngot  %v\nwant %v", seed, err, got, want)
		}
	}
}

func TestCoresAndIsolationsRefuseBadArguments(t *testing.T) {
	labels := &grid.Grid[uint32]{Cells: []uint32{1, 0, 2}, Width: 3, Height: 1, Stride: 3}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		ctx   context.Context
		count int
		o     region.DistanceOptions
		want  error
	}{
		"a label past the count": {t.Context(), 1, region.DistanceOptions{}, nil},
		"a negative cell":        {t.Context(), 2, region.DistanceOptions{CellWidth: -1}, nil},
		"rows of no size":        {t.Context(), 2, region.DistanceOptions{RowSizes: func(int) grid.CellSize { return grid.CellSize{} }}, nil},
		"too little memory":      {t.Context(), 2, region.DistanceOptions{MaxMemory: 10}, grid.ErrTooLarge},
		"cancelled":              {cancelled, 2, region.DistanceOptions{}, context.Canceled},
	} {
		_, coresErr := region.Cores(c.ctx, labels, c.count, 1, c.o)
		_, isolationsErr := region.Isolations(c.ctx, labels, c.count, nil, c.o)
		for _, err := range []error{coresErr, isolationsErr} {
			if err == nil || c.want != nil && !errors.Is(err, c.want) {
				t.Errorf("%s: got %v", name, err)
			}
		}
	}
	for _, classes := range [][]uint32{{0}, {0, 3}} {
		if _, err := region.Isolations(t.Context(), labels, 2, classes, region.DistanceOptions{}); err == nil {
			t.Errorf("the classes %v are accepted", classes)
		}
	}
	if _, err := region.Cores(t.Context(), labels, 2, math.NaN(), region.DistanceOptions{}); err == nil {
		t.Error("a depth of NaN is accepted")
	}
}

// Cells of a degree from pole to pole try the bounds by which boxes are passed over.
func TestIsolationsOnAGlobeAreThoseOfEachPairAlone(t *testing.T) {
	const width, height, count = 360, 180, 40
	o := region.DistanceOptions{}
	o.RowSizes, _ = sphereRows(math.Pi/2, math.Pi/height)
	for seed := range uint64(3) {
		rng, labels := rand.New(rand.NewPCG(seed, 4)), grid.New[uint32](width, height)
		cells := rng.Perm(width * height)[:count]
		for i, cell := range cells {
			labels.Cells[cell] = uint32(i + 1)
		}
		got, err := region.Isolations(t.Context(), labels, count, nil, o)
		if err != nil {
			t.Fatal(err)
		}
		want := slices.Repeat([]float64{math.Inf(1)}, count)
		for shift := range count {
			classes := make([]uint32, count) // Each round pairs the regions otherwise.
			for i := range classes {
				classes[i] = uint32(min(i, (shift-i+count)%count))
			}
			pairs, err := region.Isolations(t.Context(), labels, count, classes, o)
			if err != nil {
				t.Fatal(err)
			}
			for i, pair := range pairs {
				want[i] = min(want[i], pair.Distance)
			}
		}
		if !slices.EqualFunc(got, want, func(a region.Isolation, b float64) bool { return a.Distance == b }) {
			t.Fatalf("seed %d:\ngot  %v\nwant %v", seed, got, want)
		}
	}
}
