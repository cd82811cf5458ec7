package region_test

import (
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/testmaps"
	"github.com/gridflood/gridflood/region"
)

func checkerboard(width, height int) *grid.Mask {
	return testmaps.MaskOf(width, height, func(x, y int) bool { return (x+y)%2 == 0 })
}

func TestMemoryLimitGoesByTheRuns(t *testing.T) {
	const width, rows = 20000, 2
	busy, calm := checkerboard(width, rows), testmaps.MaskOf(width, rows, func(x, _ int) bool { return x%1000 > 0 })
	values := grid.New[uint8](width, rows)
	must(0, busy.Paint(values))
	worst := region.Workload{Width: width, Rows: rows}.Memory(region.Options{})
	for name, c := range map[string]struct {
		band    region.Band
		limit   int64
		refused bool
	}{
		"busy":          {region.Band{Mask: busy}, worst / 100, true},
		"busy, in room": {region.Band{Mask: busy}, worst, false},
		"calm":          {region.Band{Mask: calm}, worst / 100, false},
		"busy values":   {region.Band{Mask: calm, Values: values}, worst / 100, true},
		"calm values":   {region.Band{Values: grid.New[uint8](width, rows)}, worst / 100, false},
	} {
		o := region.Options{MaxMemory: c.limit}
		stream := region.Stream{Options: o, Complete: func(*region.Region) error { return nil }}
		_, err := region.Find(c.band.Mask, o)
		if c.band.Values != nil {
			_, err = new(region.Finder).FindByValue(t.Context(), c.band.Values, c.band.Mask, o)
		}
		for _, err := range []error{err, stream.Add(t.Context(), c.band)} {
			if errors.As(err, new(*grid.MemoryError)) != c.refused || err != nil && !c.refused {
				t.Errorf("%s: the error is %v", name, err)
			}
		}
	}
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkStreamMemory reports what a stream of checkerboards holds, as a share of the estimate.
func BenchmarkStreamMemory(b *testing.B) {
	for _, size := range [][2]int{{400_000, 1}, {200_000, 2}, {100_000, 8}, {2000, 500}, {1, 600_000}} {
		for _, extras := range []bool{false, true} {
			for _, o := range []region.Options{{}, {Wrap: region.WrapY}, {Ground: &region.Ground{Sizes: unevenSizes}}} {
				load := region.Workload{Width: size[0], Rows: size[1]}
				band := region.Band{Mask: checkerboard(size[0], size[1])}
				if extras {
					values := grid.New[uint8](size[0], size[1])
					must(0, band.Mask.Paint(values))
					load.ByValue, load.Marks, load.Measured = true, 1, true
					band = region.Band{Values: values, Marks: []*grid.Mask{band.Mask}, Measure: grid.New[float64](size[0], size[1])}
				}
				b.Run(fmt.Sprintf("%dx%d/extras=%v/wrap=%d/ground=%v", size[0], size[1], extras, o.Wrap, o.Ground != nil), func(b *testing.B) {
					for b.Loop() {
						before := heapInUse()
						stream := region.Stream{Options: o, Complete: func(*region.Region) error { return nil }}
						for range 3 {
							must(0, stream.Add(b.Context(), band))
						}
						held := heapInUse() - before
						must(0, stream.Close(b.Context()))
						b.ReportMetric(held/float64(load.Memory(o)), "of-estimate")
						b.ReportMetric(held/1e6, "MB")
					}
				})
			}
		}
	}
}
