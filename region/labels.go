package region

import "github.com/gridflood/gridflood/internal/mem"

// This file is Options.Labels. The walk is that of regions by value, but runs are
// united by a table of their keys, and not where they touch. So a band has one
// piece for each label, and any piece may go on in another band. That takes a
// look-up for each run that has no equal one above it, and a radix sort of the labels.

// Values returns the label of each region, region 1 first, as a slice of the
// built-in type that underlies the map's cells. Without Options.Labels it is nil.
func (s *Set) Values() any {
	if !s.options.Labels {
		return nil
	}
	return s.kind.fromKeys(s.appendKeys(nil))
}

// appendKeys appends the key of each region.
func (s *Set) appendKeys(dst []uint64) []uint64 {
	dst, added := extended(dst, s.count)
	for i := range s.bands {
		b := &s.bands[i]
		for p, region := range s.regionsOf(b)[1:] {
			if region != 0 {
				added[region-1] = b.keys[p]
			}
		}
	}
	return dst
}

// uniteEquals unites each run whose label is fresh or later with the band's first
// run of its value.
func (s *Set) uniteEquals(w *worker, b *band, fresh uint32) {
	for i, start := range w.ranks(w.Starts, w.Starts, w.Starts) {
		label := w.labels[i+1]
		if label < fresh {
			continue
		}
		key := s.values.key(int(start.X), w.y)
		if first, seen := w.firstOfKey[key]; seen {
			w.forest[label] = first
		} else {
			w.firstOfKey[key], b.keys = label, append(b.keys, key)
		}
	}
}

// emptied returns an empty map, in the memory of m.
func emptied(m map[uint64]uint32) map[uint64]uint32 {
	if m == nil {
		return map[uint64]uint32{}
	}
	clear(m)
	return m
}

// indexAll is indexPieces where all of count pieces stay open.
func indexAll(pieces []uint32, count int, top, bottom []edgeRun) []uint32 {
	pieces = mem.Resize(pieces, count)
	for i := range pieces {
		pieces[i] = uint32(i + 1)
	}
	for _, edge := range [...][]edgeRun{top, bottom} {
		for i := range edge {
			edge[i].piece--
		}
	}
	return pieces
}

// mergeLabels is merge for a label image, in time linear in below alone.
func (m *seamMerger) mergeLabels(s, below *summary) {
	m.index = withRoom(m.index, len(below.open))
	for i := range below.open {
		p, key := &below.open[i], below.keys[i]
		at, seen := m.pieceOfKey[key]
		if seen {
			s.open[at].absorb(p)
			m.listener.joined(p.id, s.open[at].id)
		} else {
			at = uint32(len(s.open))
			m.pieceOfKey[key], s.open, s.keys = at, append(s.open, *p), append(s.keys, key)
		}
		m.index[i] = at
	}
	// Runs of one key have one piece by now, so this only shortens perimeters.
	m.forest = m.forest.Extend(len(s.open))
	m.moved = m.appendMoved(m.moved[:0], below.top)
	m.stitch(s, s.bottom, m.moved, 0)
	s.bottom = m.appendMoved(s.bottom[:0], below.bottom)
}

// appendMoved appends runs, each with the place that mergeLabels gave its piece.
func (m *seamMerger) appendMoved(dst, runs []edgeRun) []edgeRun {
	for _, run := range runs {
		run.piece = m.index[run.piece]
		dst = append(dst, run)
	}
	return dst
}

// valueSorter holds the memory for sorting labels.
type valueSorter struct{ list, spare []keyed }

// rising returns the places of keys, in the order of their values.
func (s *valueSorter) rising(keys []uint64, kind values) []keyed {
	s.list = mem.Resize(s.list, len(keys))
	for i, key := range keys {
		s.list[i] = keyed{kind.order(key), int64(i)}
	}
	s.list, s.spare = radixSort(s.list, s.spare)
	return s.list
}

// numberByValue numbers the regions afresh, by rising label.
func (s *Set) numberByValue() {
	s.keys = s.appendKeys(s.keys[:0])
	s.renumber = mem.Resize(s.renumber, s.count+1)
	for i, old := range s.sorter.rising(s.keys, s.kind) {
		s.renumber[old.number+1] = uint32(i + 1)
	}
	s.applyNumbers()
}
