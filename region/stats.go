package region

import (
	"image"

	"github.com/gridflood/gridflood/internal/mem"
)

// Stats describes one region.
type Stats struct {
	// Area is the number of cells.
	Area int64
	// Perimeter counts the cell sides that face anything but the region itself,
	// the map's edge included.
	Perimeter int64
	// Upright is how many of those sides are left or right ones, for measuring
	// the perimeter where cells are not square.
	Upright int64
	// Box is the smallest rectangle that holds the region.
	Box image.Rectangle
	// First is the region's first cell, row by row.
	First image.Point
	// Centroid is the mean position of the cells.
	Centroid struct{ X, Y float64 }
	// Enclosed is set if no cell lies on the map's border.
	Enclosed bool
}

// Stats returns the statistics of every region, those of region 1 first.
func (s *Set) Stats() []Stats { return s.AppendStats(nil) }

// AppendStats appends what [Set.Stats] returns to dst.
func (s *Set) AppendStats(dst []Stats) []Stats {
	s.busy.Lock()
	defer s.busy.Unlock()
	dst, added := extended(dst, s.count)
	s.tallyRegions(arguments{stats: added})
	return dst
}

// extended returns s with n more elements, of undefined contents, and those elements.
func extended[T any](s []T, n int) (all, added []T) {
	old := len(s)
	if old+n > cap(s) {
		s = append(mem.Make[T](old + n)[:0], s...)
	}
	return s[:old+n], s[old : old+n]
}

// tallyRegions fills in the stats or else the tallies of args.
func (s *Set) tallyRegions(args arguments) {
	s.eachBand((*Set).tallyBand, args)
	s.arguments = args
	s.mergeBands((*tallyRecorder)(s))
	s.arguments = arguments{}
}

type tallyRecorder Set

func (r *tallyRecorder) joined(_, _ int64) {}
func (r *tallyRecorder) complete(p *piece) { (*Set)(r).record(r.regionOf[p.id], &p.tally) }

func (s *Set) record(region uint32, t *tally) {
	switch {
	case region == 0:
	case s.stats != nil:
		t.finish(&s.stats[region-1], s.cells.Width(), s.cells.Height(), s.options.Wrap)
	default:
		s.tallies[region-1] = *t
	}
}

// tallyBand records the pieces that are whole regions, and leaves the tallies of
// those at the band's edges in its summary.
func (s *Set) tallyBand(w *worker, b *band) {
	w.sums = withRoom(w.sums, b.pieces+1)
	pieces := w.sums[:b.pieces+1]
	clear(pieces)
	table := b.table
	for w.begin(&s.bitPlanes, b.y0); w.y+1 < b.y1; {
		w.next()
		table = w.label(table)
		w.addRuns(pieces)
		repeats := w.skipRepeats(b.y1)
		if repeats > 0 {
			w.addRepeats(pieces, uint32(repeats))
		}
		if s.options.Wrap&WrapX != 0 {
			if left, right := w.atSides(w.cells); left && right && w.labels[1] == w.labels[w.runs] {
				pieces[w.labels[1]].runs -= uint32(1 + repeats)
			}
		}
	}
	for i := range b.summary.open {
		p := b.edgePieces[i]
		pieces[p].widen(&b.summary.open[i].tally, b.y0)
		pieces[p].area = 0
	}
	var t tally
	for p, region := range s.regionsOf(b) {
		if pieces[p].area != 0 {
			pieces[p].widen(&t, b.y0)
			s.record(region, &t)
		}
	}
}

// addRuns adds the row's runs to their pieces. Each run has two upright sides,
// and a piece has as many bottom sides as top ones.
func (w *worker) addRuns(pieces []bandTally) {
	spans := w.spans(w.joinedUp())
	labels := w.labels[1:][:len(spans)]
	y := uint32(w.y - w.top)
	var cellsBefore, joinedBefore int32
	for i, span := range spans {
		n, right := uint32(span.A-cellsBefore), uint32(span.X)+1
		left := right - n
		p := &pieces[labels[i]]
		p.area += n
		p.runs++
		p.tops += n - uint32(span.B-joinedBefore)
		p.twiceSumX += uint64(n) * uint64(left+right-1)
		p.sumY += uint64(n) * uint64(y)
		p.notFirst = max(p.notFirst, ^(uint64(y)<<32 | uint64(left)))
		p.notLeft, p.right, p.lastY = max(p.notLeft, ^left), max(p.right, right), y
		cellsBefore, joinedBefore = span.A, span.B
	}
}

// addRepeats adds the rows that skipRepeats has just passed.
func (w *worker) addRepeats(pieces []bandTally, rows uint32) {
	y := uint32(w.y - w.top)
	sumY := uint64(rows) * uint64(2*y-rows+1) / 2
	var before int32
	for i, span := range w.spans(w.cells) {
		n, p := uint32(span.A-before), &pieces[w.labels[i+1]]
		p.area += rows * n
		p.runs += rows
		p.twiceSumX += uint64(rows*n) * uint64(2*uint32(span.X)+1-n)
		p.sumY += uint64(n) * sumY
		p.lastY, before = y, span.A
	}
}
