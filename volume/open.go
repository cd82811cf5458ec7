package volume

import (
	"context"
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/region"
)

// This file is a stream's step from one slice to the next: it gives each piece its
// place among the open regions, and then adds the runs to those.

func (s *Stream) addSlice(ctx context.Context, slab *stack, z int) error {
	pieces, err := s.slicer.next(ctx, slab, z, nil)
	if err != nil {
		return err
	}
	if s.Options.Labels {
		s.placeLabels(pieces)
	} else {
		s.placePieces()
	}
	if s.pieces += int64(pieces.Len()); s.err != nil || pieces.Len() == 0 {
		return s.err
	}
	s.addRuns(slab, z, pieces)
	for i, measured := range slab.Measures {
		measurements, err := pieces.Measure(measured.SubGrid(slab.slice(z)))
		if err != nil {
			return err
		}
		for piece, m := range measurements {
			s.open[s.placeOf[piece]].extras.measures[i].add(measureOf(m))
		}
	}
	return nil
}

// The entries of placeOfTree that are no place.
const (
	ended    = math.MaxUint32
	unplaced = math.MaxUint32 - 1
)

// placePieces merges the open regions that the new pieces join, hands over those that
// none touches, and opens one for each set of pieces that touches none.
//
// The forest has the open regions, then the pieces before, then the new ones. So the
// trees come by rising first piece, and the list closes up in place.
func (s *Stream) placePieces() {
	w, regions := s.slicer, len(s.open)
	fresh := regions + w.before.count
	s.trees = s.trees[:0].Extend(fresh + w.now.count)
	copy(s.trees[regions:], s.placeOf)
	w.before.base, w.now.base = uint32(regions)-1, uint32(fresh)-1
	w.unite(s.trees)

	s.placeOfTree = grown(s.placeOfTree, s.trees.Number(s.trees)+1)
	places, living := s.placeOfTree, 0
	for tree := range places {
		places[tree] = ended
	}
	for _, tree := range s.trees[fresh:] {
		if places[tree] == ended {
			places[tree] = unplaced
			living++
		}
	}
	kept := s.open[:0]
	for i, tree := range s.trees[:regions] {
		switch t := &s.open[i]; places[tree] {
		case ended:
			s.handOver(t, t.piece, s.depth+1)
		case unplaced:
			places[tree], kept = uint32(len(kept)), append(kept, *t)
		default:
			kept[places[tree]].add(t)
			s.join(t.piece, &kept[places[tree]])
		}
	}
	if s.fail(s.hold(living)); s.err != nil {
		return
	}
	s.open, s.placeOf = slices.Grow(kept, living-len(kept)), grown(s.placeOf, w.now.count)
	for i, tree := range s.trees[fresh:] {
		if piece := s.pieces + int64(i) + 1; places[tree] == unplaced {
			places[tree] = s.begin(piece)
		} else {
			s.join(piece, &s.open[places[tree]])
		}
		s.placeOf[i] = places[tree]
	}
}

// grown is mem.Resize with room to spare, since slices differ a little.
func grown(s []uint32, n int) []uint32 {
	if n > cap(s) {
		s = mem.Make[uint32](n + n/8)
	}
	return s[:n]
}

// placeLabels is placePieces for a label image, whose pieces join by their values alone.
func (s *Stream) placeLabels(pieces *region.Set) {
	if s.placeOfKey == nil {
		s.placeOfKey = map[uint64]uint32{}
	}
	s.placeOf = grown(s.placeOf, pieces.Len())
	for i, key := range s.slicer.now.values.keys(pieces.Values()) {
		piece := s.pieces + int64(i) + 1
		place, seen := s.placeOfKey[key]
		if seen {
			s.join(piece, &s.open[place])
		} else {
			if s.fail(s.hold(2 * len(s.open))); s.err != nil { // The map takes as much again, at most.
				return
			}
			place = s.begin(piece)
			s.placeOfKey[key] = place
		}
		s.placeOf[i] = place
	}
}

// begin opens a region, and returns its place.
func (s *Stream) begin(piece int64) uint32 {
	t := tally{piece: piece}
	if s.shape.hasExtras() {
		counts := s.shape.marks
		if s.shape.seeded {
			counts++
		}
		t.extras = &extras{counts: make([]int64, counts), measures: make([]measure, s.shape.measures)}
		if s.shape.axes {
			t.extras.moments = new(moments)
		}
	}
	s.open = append(s.open, t)
	return uint32(len(s.open) - 1)
}

func (s *Stream) join(piece int64, into *tally) {
	if s.Joined != nil && s.err == nil {
		s.err = s.Joined(piece, into.piece)
	}
}

func (s *Stream) addRuns(slab *stack, z int, pieces *region.Set) {
	w := s.slicer
	joinedDown, counted := w.spare, slab.Marks
	w.findEqual(joinedDown, &w.now, &w.now, w.width)
	if slab.Seeds != nil {
		counted = append(slices.Clip(counted), slab.Seeds)
	}
	for run := range pieces.Runs() {
		t, row := &s.open[s.placeOf[run.Region-1]], run.Y*w.width
		if t.area == 0 && w.now.values != nil {
			t.key = w.now.values.key(run.X0, run.Y)
		}
		t.addRun(int32(run.X0), int32(run.X1), int32(run.Y), int32(s.depth))
		t.pairs[1] += countBits(joinedDown, row+run.X0, row+run.X1)
		t.pairs[2] += countBits(w.overlap, row+run.X0, row+run.X1)
		if t.extras == nil {
			continue
		}
		for i, marks := range counted {
			t.extras.counts[i] += countBits(marks.Row(z*w.height+run.Y), run.X0, run.X1)
		}
		if t.extras.moments != nil {
			t.extras.moments.addRun(run.X0, run.X1, run.Y, s.depth)
		}
	}
}
