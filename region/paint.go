package region

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/region/internal/kernel"
)

// Paint writes each cell's region into dst, which must be of the map's size. A
// cell in no region gets 0.
func (s *Set) Paint(dst *grid.Grid[uint32]) error {
	if err := dst.Validate(); err != nil {
		return err
	}
	if err := s.checkSize("the grid", dst.Width, dst.Height); err != nil {
		return err
	}
	s.busy.Lock()
	defer s.busy.Unlock()
	s.eachBand((*Set).paintBand, arguments{labels: dst})
	return nil
}

func (s *Set) checkSize(what string, width, height int) error {
	if err := s.cells.Validate(); err != nil {
		return err
	}
	return checkSize(what, width, height, s.cells)
}

func (s *Set) paintBand(w *worker, b *band) {
	if s.isNarrow() {
		s.paintNarrow(s.regionTable(w, b))
		return
	}
	bypass := simd.WorthBypassing(4*s.labels.Width*s.labels.Height, 4*s.labels.Width)
	for table := s.beginRegions(w, b); w.y+1 < b.y1; {
		w.next()
		table = w.label(table)
		painted := s.labels.Row(w.y)
		switch {
		case bypass:
			kernel.PaintRunsPastCache(painted, w.labels, w.cells, w.Starts)
			continue
		case simd.Vector() || simd.NEON() || w.y == b.y0:
			kernel.PaintRuns(painted, w.labels, w.cells, w.Starts)
		default: // Without vectors it is quicker to mend a copy of the row above.
			copy(painted, s.labels.Row(w.y-1))
			kernel.RepaintRuns(painted, w.labels, w.cells, w.Starts, w.cellsAbove, w.joinedUp())
		}
		for i := range w.skipRepeats(b.y1) {
			copy(s.labels.Row(w.y-i), painted)
		}
	}
	if bypass {
		simd.FinishBypass()
	}
}

// Mask returns the cells of all the regions: the map's mask, less what the
// filters dropped.
func (s *Set) Mask() *grid.Mask {
	if s.cells == nil {
		return new(grid.Mask)
	}
	m := grid.NewMask(s.cells.Width(), s.cells.Height())
	s.maskInto(m)
	return m
}

func (s *Set) maskInto(m *grid.Mask) {
	s.busy.Lock()
	defer s.busy.Unlock()
	s.eachBand((*Set).maskBand, arguments{mask: m})
}

// maskBand sends a carry from the start of each kept run to its end.
func (s *Set) maskBand(w *worker, b *band) {
	if !slices.ContainsFunc(s.regionsOf(b)[1:], func(region uint32) bool { return region != 0 }) {
		for y := b.y0; y < b.y1; y++ {
			clear(s.mask.Row(y))
		}
		return
	}
	for table := s.beginRegions(w, b); w.y+1 < b.y1; {
		w.next()
		table = w.label(table)
		kept := s.mask.Row(w.y)
		w.startsOfLabelled(kept)
		var carry, sum uint64
		if !s.byValue {
			for i, c := range w.cells[:len(kept)] {
				sum, carry = bits.Add64(c, kept[i], carry)
				kept[i] = c &^ sum
			}
			continue
		}
		for i, c := range w.cells {
			track := c &^ w.ends[i]
			sum, carry = bits.Add64(track, kept[i], carry)
			kept[i] = sum ^ track
		}
	}
}

// startsOfLabelled writes to dst the starts of the runs whose label is not 0.
func (w *worker) startsOfLabelled(dst []uint64) {
	labels := w.labels[1 : w.runs+1]
	var anyLabel uint32
	for _, label := range labels {
		anyLabel |= label
	}
	clear(dst)
	if anyLabel == 0 {
		return
	}
	for i, start := range w.ranks(w.Starts, w.Starts, w.Starts) {
		x := uint(start.X)
		dst[x/64] |= uint64(min(labels[i], 1)) << (x % 64)
	}
}

// Run is the cells X0 to X1-1 of row Y, which are all in one region.
type Run struct {
	Y, X0, X1 int
	Region    int
}

// Runs returns the regions' cells as longest possible runs, row by row.
func (s *Set) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		w := new(worker)
		for i := range s.bands {
			b := &s.bands[i]
			for table := s.beginRegions(w, b); w.y+1 < b.y1; {
				w.next()
				table = w.label(table)
				var before int32
				for i, span := range w.spans(w.cells) {
					end := int(span.X) + 1
					run := Run{Y: w.y, X0: end - int(span.A-before), X1: end, Region: int(w.labels[i+1])}
					if run.Region != 0 && !yield(run) {
						return
					}
					before = span.A
				}
			}
		}
	}
}
