package region

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/simd"
)

// Workload describes a map, or the bands of a [Stream], before any cell is read.
type Workload struct {
	// Rows is the height of the map, or of the tallest band.
	Width, Rows int
	// The rest say which fields of a [Band] are set.
	ByValue  bool
	Marks    int
	Measured bool
	Measures int
	Seeded   bool
}

// Memory returns the most bytes that a [Stream] holds for such bands, or [Find]
// and [Set.Stats] for such a map, beside the arguments. That is on a
// checkerboard: most maps take a small part of it. With Options.Labels, a stream
// holds about 400 bytes more for each label of the bands above.
func (w Workload) Memory(o Options) int64 {
	return w.memory(o, w.mostRuns(), true)
}

// runCount is the number of runs in the busiest row, and in all rows.
type runCount struct{ inRow, inAll float64 }

func (w Workload) mostRuns() runCount {
	inRow := float64(w.Width)
	if !w.ByValue {
		inRow = float64(w.Width - w.Width/2)
	}
	return runCount{inRow, inRow * float64(w.Rows)}
}

// memory takes each run for a piece of its own. The figures are the sizes of the
// tables, with the spare room that withRoom gives them.
func (w Workload) memory(o Options, runs runCount, withStats bool) int64 {
	if w.Width <= 0 || w.Rows <= 0 {
		return 0
	}
	workers, bands := planBands(w.Width, w.Rows, o.Workers)
	perRun, perEdgeRun, perRowRun := 24.0, 0.0, 48*float64(workers)
	if o.filtersByArea() {
		perRun += 40
		if o.Ground != nil {
			perRun += 36
		}
	}
	if o.Labels {
		// Each worker has the keys of one band. Find counts the labels' own bytes once it knows them.
		perRun, perRowRun = perRun+16, perRowRun+64*float64(workers)*float64(w.Rows/bands+1)
		if withStats {
			perRun += bytesPerLabel
		}
	}
	if bands > 1 || o.Wrap&WrapY != 0 {
		perEdgeRun, perRowRun = 176, perRowRun+300
	}
	if withStats {
		extras := w.extrasBytes(o)
		if perRun += 168 + extras; o.Labels {
			perRun += float64(w.bytesPerHeld(o))
		}
		// The pieces of the row above are open, and those of the band's two edges.
		open := 1 + float64(min(w.Rows, 2))
		if perRowRun += 180 + 140*open; w.ByValue || extras > 0 {
			perRowRun += open * (80 + extras/2)
		}
		if o.Wrap&WrapY != 0 {
			perRowRun += 200 + extras
		}
	}
	planes := 9 * float64(workers)
	if w.ByValue {
		planes += 3 * float64(w.Rows)
	}
	return budget.Bytes(perRun*runs.inAll + perEdgeRun*min(2*float64(bands)*runs.inRow, runs.inAll) + perRowRun*runs.inRow +
		8*planes*float64(simd.Words(w.Width)+1) + 1024*float64(bands))
}

// extrasBytes is what a piece of a band takes beside its tally.
func (w Workload) extrasBytes(o Options) float64 {
	bytes := 20*float64(w.Marks) + 96*float64(w.Measures)
	if w.Seeded {
		bytes += 20
	}
	if w.Measured {
		bytes += 96
	}
	if o.Ground != nil {
		bytes += 72
	}
	return bytes
}

// bytesPerHeld is what a stream takes for a region that waits for its end.
func (w Workload) bytesPerHeld(o Options) int64 { return 400 + int64(w.extrasBytes(o)/2) }

// bytesPerLabel is what a label takes, for each band that it lies in, while bands are merged.
const bytesPerLabel = 360

// checkLabelMemory comes after the pieces of a label image have been found.
func (s *Set) checkLabelMemory() error {
	if !s.options.Labels || s.options.MaxMemory == 0 {
		return nil
	}
	var pieces int64
	for i := range s.bands {
		pieces += int64(s.bands[i].pieces)
	}
	return budget.New(s.options.MaxMemory).Take("the labels", pieces*bytesPerLabel)
}

// checkMemory counts the runs only if a checkerboard would pass the limit, beside
// what is held already.
func (w Workload) checkMemory(o Options, m *grid.Mask, v values, withStats bool, held int64) error {
	if o.MaxMemory == 0 || w.memory(o, w.mostRuns(), withStats) <= o.MaxMemory-held {
		return nil
	}
	return budget.New(o.MaxMemory).Take("labelling", w.memory(o, countRuns(m, v), withStats)+held)
}

func countRuns(m *grid.Mask, v values) (runs runCount) {
	starts := make([]uint64, simd.Words(m.Width()))
	for y := range m.Height() {
		runStarts(starts, m, v, y)
		n := 0
		for _, word := range starts {
			n += bits.OnesCount64(word)
		}
		runs = runCount{max(runs.inRow, float64(n)), runs.inAll + float64(n)}
	}
	return runs
}
