package region

import (
	"sync/atomic"

	"github.com/gridflood/gridflood/grid"
)

// Count returns how many cells of each region are set in marks, region 1 first.
// marks must be of the map's size.
func (s *Set) Count(marks *grid.Mask) ([]int64, error) {
	if err := s.checkMarks(marks); err != nil {
		return nil, err
	}
	return s.appendCounts(nil, marks), nil
}

func (s *Set) checkMarks(marks *grid.Mask) error {
	if err := marks.Validate(); err != nil {
		return err
	}
	return s.checkSize("the mask of marks", marks.Width(), marks.Height())
}

func (s *Set) appendCounts(dst []int64, marks *grid.Mask) []int64 {
	s.busy.Lock()
	defer s.busy.Unlock()
	dst, added := extended(dst, s.count)
	clear(added)
	s.eachBand((*Set).countBand, arguments{mask: marks, counts: added})
	return dst
}

func (s *Set) countBand(w *worker, b *band) {
	w.counts = withRoom(w.counts, b.pieces+1)
	counts := w.counts[:b.pieces+1]
	clear(counts)
	table := b.table
	for w.begin(&s.bitPlanes, b.y0); w.y+1 < b.y1; {
		w.next()
		table = w.label(table)
		var before int32
		for i, span := range w.spans(w.within(s.mask.Row(w.y))) {
			counts[w.labels[i+1]] += int64(span.B - before)
			before = span.B
		}
	}
	// Only a piece at an edge can share its region with another band.
	regions := s.regionsOf(b)
	for _, p := range b.edgePieces {
		if regions[p] != 0 {
			atomic.AddInt64(&s.counts[regions[p]-1], counts[p])
		}
		counts[p] = 0
	}
	for p, region := range regions {
		if counts[p] != 0 && region != 0 {
			s.counts[region-1] = counts[p]
		}
	}
}
