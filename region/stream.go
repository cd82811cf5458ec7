package region

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/gridflood/gridflood/grid"
)

// Band is some whole rows of a map. All bands of a stream have the same width,
// and the same fields set. Their heights are free.
type Band struct {
	// Mask selects the cells. With Values it may be nil, as for [FindByValue].
	Mask *grid.Mask
	// Values, if set, is a *grid.Grid of any [grid.Number], and neighbours
	// join only if their values are equal.
	Values any
	// Marks are counted in each region, as by [Set.Count].
	Marks []*grid.Mask
	// Measure, if set, is measured in each region, as by [Set.Measure].
	Measure *grid.Grid[float64]
	// Measures are further grids to measure.
	Measures []*grid.Grid[float64]
	// Seeds, if set, is a filter: it keeps the regions that have one of its
	// cells, before Options.Largest chooses among them.
	Seeds *grid.Mask
}

// Region is a complete region of a [Stream].
type Region struct {
	Stats
	// Piece is the number of the region's first piece. Sorting regions by it
	// gives the order in which [Find] numbers them, unless they are labels.
	Piece int64
	// Value is the value of its cells, in the type of Band.Values, or else nil.
	Value any
	// Counts has an entry for each of Band.Marks.
	Counts      []int64
	Measurement Measurement
	// Measurements has an entry for each of Band.Measures.
	Measurements []Measurement
	// Extent is set if Options.Ground is.
	Extent Extent
}

// Stream finds the regions of a map that comes band by band from the top, in
// memory that does not depend on its height. Set its fields, call Add for each
// band, and then Close.
//
// A band's pieces are the regions that it has by itself, found with the same
// Conn, Labels and WrapX and no filter. Pieces are numbered from 1, on through all
// the bands. To label the map, note what Joined and Complete say of each piece, and
// go through the same bands again.
//
// With Options.Labels any band may add to any region, so the stream holds them all
// until Close, and then hands them over by rising value.
type Stream struct {
	Options Options
	// Complete receives each region that passes the filters, once no more cells
	// can join it; with Options.Largest, at Close. The Region is valid until
	// Complete returns. An error ends the stream.
	Complete func(*Region) error
	// Joined, if set, hears that a piece is in one region with an earlier piece.
	// It hears so once of every piece that is not the first of its region.
	Joined func(piece, earlier int64) error

	finder  Finder
	shape   bandShape
	typed   values // gives keys their type again
	height  int
	pieces  int64
	merger  seamMerger
	above   summary
	largest []candidate
	ranked  bool
	err     error

	// Scratch memory for one band.
	band     summary
	atEdges  []uint32 // the pieces of band.open
	index    []uint32
	tallies  []tally
	counts   []int64
	measures []measure
	extents  []extent
	extras   extras
	region   candidate
}

// candidate is a region, with what Options.Largest goes by: the greater size wins,
// and then the lesser order.
type candidate struct {
	Region
	size  float64
	order int64
}

// bandShape is what the bands of one stream have in common.
type bandShape struct {
	width, marks, measures int
	valueType              reflect.Type
	measured, seeded       bool
}

// extras is what a stream carries for a piece beside its tally.
type extras struct {
	key      uint64
	counts   []int64   // of Band.Marks, and then of Seeds
	measures []measure // of Band.Measures, and then of Measure
	extent   *extent
}

func (e *extras) add(other *extras) {
	for i, n := range other.counts {
		e.counts[i] += n
	}
	for i := range other.measures {
		e.measures[i].add(&other.measures[i])
	}
	if e.extent != nil {
		e.extent.add(other.extent)
	}
}

func (e *extras) clone() *extras {
	c := &extras{key: e.key, counts: slices.Clone(e.counts), measures: slices.Clone(e.measures)}
	if e.extent != nil {
		c.extent = new(*e.extent)
	}
	return c
}

var errClosed = errors.New("the stream is closed")

// Add takes the next band, and keeps no hold on its memory. After an error,
// every call returns that error.
func (s *Stream) Add(ctx context.Context, b Band) error {
	if s.err == nil {
		s.fail(s.add(ctx, b))
	}
	return s.err
}

// Close says that the map ends, and hands over the regions that are left.
func (s *Stream) Close(ctx context.Context) error {
	s.fail(ctx.Err())
	if s.err == nil && s.height > 0 {
		s.finish()
		s.keepLargest()
		slices.SortFunc(s.largest, func(a, b candidate) int { return cmp.Compare(a.order, b.order) })
		for i := 0; i < len(s.largest) && s.err == nil; i++ {
			s.fail(s.Complete(&s.largest[i].Region))
		}
	}
	err := s.err
	s.fail(errClosed)
	return err
}

func (s *Stream) finish() {
	if ground := s.Options.Ground; ground != nil {
		s.merger.seam = ground.seam(s.height-1, 0)
	}
	if !s.Options.Labels {
		s.merger.finish(&s.above)
		return
	}
	s.merger.closeEdges(&s.above)
	for i, label := range s.finder.set.sorter.rising(s.above.keys, s.typed) {
		s.handOver(&s.above.open[label.number], int64(i))
	}
}

func (s *Stream) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *Stream) add(ctx context.Context, b Band) error {
	if s.Complete == nil {
		return errors.New("the stream has no Complete function")
	}
	shape := bandShape{marks: len(b.Marks), measures: len(b.Measures), measured: b.Measure != nil, seeded: b.Seeds != nil}
	var v values
	if b.Values != nil {
		var err error
		if v, shape.valueType, err = valuesOf(b.Values); err != nil {
			return err
		}
	}
	m, err := s.finder.selection(b.Mask, v, s.Options)
	if err != nil {
		return err
	}
	shape.width = m.Width()
	rows := m.Height()
	switch {
	case s.height > 0 && shape.width != s.shape.width:
		return fmt.Errorf("the band at row %d is %d cells wide, and those above are %d", s.height, shape.width, s.shape.width)
	case s.height > 0 && shape != s.shape:
		return fmt.Errorf("the band at row %d differs from those above in its values, marks or measures", s.height)
	case rows > math.MaxInt-s.height:
		return fmt.Errorf("%w: the map has more rows than an int can count", grid.ErrTooLarge)
	case m.Bounds().Empty():
		return nil
	}
	load := Workload{Width: shape.width, Rows: rows, ByValue: v != nil, Marks: shape.marks, Measured: shape.measured, Measures: shape.measures, Seeded: shape.seeded}
	if err := load.checkMemory(s.Options, m, v, true, s.held(load)); err != nil {
		return err
	}
	set := &s.finder.set
	set.streamed = true
	if err := set.find(ctx, m, v, Options{Conn: s.Options.Conn, Workers: s.Options.Workers, Wrap: s.Options.Wrap & WrapX, Labels: s.Options.Labels}); err != nil {
		return err
	}
	if err := s.describePieces(set, b); err != nil {
		return err
	}
	s.shape, s.typed = shape, v
	s.mergeBand(set)
	return nil
}

// held returns the bytes of the regions that wait for Close.
func (s *Stream) held(load Workload) int64 {
	regions := len(s.largest)
	if s.Options.Labels {
		regions = len(s.above.open)
	}
	return int64(regions) * load.bytesPerHeld(s.Options)
}

// andThen returns list, and last after it unless that is nil.
func andThen[T any](list []*T, last *T) []*T {
	if last == nil {
		return list
	}
	return append(slices.Clip(list), last)
}

// describePieces takes the tally and the extras of each piece of a band.
func (s *Stream) describePieces(set *Set, b Band) error {
	s.counts, s.measures = s.counts[:0], s.measures[:0]
	for _, marks := range andThen(b.Marks, b.Seeds) {
		if err := set.checkMarks(marks); err != nil {
			return err
		}
		s.counts = set.appendCounts(s.counts, marks)
	}
	for _, measured := range andThen(b.Measures, b.Measure) {
		if err := set.checkMeasured(measured); err != nil {
			return err
		}
		s.measures = set.appendMeasures(s.measures, measured)
	}
	if ground := s.Options.Ground; ground != nil {
		s.extents = set.appendExtents(s.extents[:0], ground, s.height)
	}
	s.tallies = withRoom(s.tallies, set.count)
	set.tallyRegions(arguments{tallies: s.tallies})
	return nil
}

// mergeBand hands over the pieces within a band, and merges those at its edges.
func (s *Stream) mergeBand(set *Set) {
	first, last := &set.bands[0], &set.bands[len(set.bands)-1]
	s.band.top, s.band.bottom = set.byRegion(first, first.top), set.byRegion(last, last.bottom)
	if s.Options.Labels {
		s.atEdges, s.band.keys = indexAll(s.atEdges, set.count, s.band.top, s.band.bottom), set.appendKeys(s.band.keys[:0])
	} else {
		s.index = withRoom(s.index, set.count+1)
		s.atEdges = indexPieces(s.atEdges, s.index[:set.count+1], s.band.top, s.band.bottom)
	}
	// The open pieces are made where the merge will append them, which saves a copy.
	s.above.open = slices.Grow(s.above.open, len(s.atEdges))
	s.band.open = s.above.open[len(s.above.open):]

	top := s.height
	s.height += set.cells.Height()
	for i := range set.count {
		p := piece{id: s.pieces + int64(i) + 1, tally: s.tallies[i], extras: s.extrasOf(i, set.count)}
		p.moveDown(top)
		if open := len(s.band.open); open == len(s.atEdges) || int(s.atEdges[open]) != i+1 {
			s.handOver(&p, p.id)
			continue
		}
		if p.extras != nil {
			p.extras = p.extras.clone()
		}
		s.band.open = append(s.band.open, p)
	}
	s.pieces += int64(set.count)

	m := &s.merger
	m.width, m.conn, m.wrap, m.labels, m.listener = s.shape.width, set.conn, s.Options.Wrap, s.Options.Labels, (*streamListener)(s)
	if ground := s.Options.Ground; ground != nil && top > 0 {
		m.seam = ground.seam(top-1, top)
	}
	m.follow(&s.above, &s.band, top == 0)
}

// byRegion changes the runs of an edge of b to have their regions as their pieces.
func (s *Set) byRegion(b *band, edge []edgeRun) []edgeRun {
	regions := s.regionsOf(b)
	for i, run := range edge {
		edge[i].piece = regions[b.edgePieces[run.piece]]
	}
	return edge
}

// extrasOf returns the extras of the i-th of the band's pieces, valid until the
// next call, or nil if the stream has none.
func (s *Stream) extrasOf(i, pieces int) *extras {
	if s.shape == (bandShape{width: s.shape.width}) && s.Options.Ground == nil {
		return nil
	}
	e := &s.extras
	if s.typed != nil {
		e.key = s.typed.key(s.tallies[i].firstX, s.tallies[i].box.Min.Y)
	}
	e.counts, e.measures = e.counts[:0], e.measures[:0]
	for at := i; at < len(s.counts); at += pieces {
		e.counts = append(e.counts, s.counts[at])
	}
	for at := i; at < len(s.measures); at += pieces {
		e.measures = append(e.measures, s.measures[at])
	}
	if s.Options.Ground != nil {
		e.extent = &s.extents[i]
	}
	return e
}

type streamListener Stream

func (l *streamListener) complete(p *piece) { (*Stream)(l).handOver(p, p.id) }

func (l *streamListener) joined(id, into int64) {
	if l.Joined != nil && l.err == nil {
		l.err = l.Joined(id, into)
	}
}

// handOver filters a complete piece. One that reaches the last row so far is
// complete only at Close, so the height so far tells whether it is enclosed.
func (s *Stream) handOver(p *piece, order int64) {
	if s.err != nil || !s.Options.allowsArea(p.area) {
		return
	}
	r := &s.region
	p.finish(&r.Stats, s.shape.width, s.height, s.Options.Wrap)
	if s.Options.Enclosed && !r.Enclosed {
		return
	}
	r.Piece, r.order, r.size = p.id, order, float64(p.area)
	if p.extras != nil && !s.takeExtras(r, p.extras) {
		return
	}
	if s.Options.Largest == 0 {
		s.err = s.Complete(&r.Region)
		return
	}
	// Once keepLargest has run, it has left the least of the largest here.
	if n := s.Options.Largest; s.ranked && byRank(r, &s.largest[n-1]) > 0 {
		return
	}
	kept := *r
	kept.Counts, kept.Measurements = slices.Clone(r.Counts), slices.Clone(r.Measurements)
	if s.largest = append(s.largest, kept); len(s.largest)/2 > max(s.Options.Largest, 512) {
		s.keepLargest()
		s.ranked = true
	}
}

// takeExtras completes r, and reports whether it passes the filters that need them.
func (s *Stream) takeExtras(r *candidate, e *extras) bool {
	if e.extent != nil {
		r.Extent = e.extent.finish()
		r.size = r.Extent.Area
	}
	if !s.Options.Ground.allows(r.size) || s.shape.seeded && e.counts[s.shape.marks] == 0 {
		return false
	}
	r.Counts, r.Measurements = e.counts[:s.shape.marks], r.Measurements[:0]
	for i := range s.shape.measures {
		r.Measurements = append(r.Measurements, e.measures[i].finish())
	}
	if s.shape.measured {
		r.Measurement = e.measures[s.shape.measures].finish()
	}
	if s.typed != nil {
		if r.Value = s.typed.fromKey(e.key); reflect.TypeOf(r.Value) != s.shape.valueType {
			r.Value = reflect.ValueOf(r.Value).Convert(s.shape.valueType).Interface()
		}
	}
	return true
}

func byRank(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.size, a.size), cmp.Compare(a.order, b.order))
}

func (s *Stream) keepLargest() {
	slices.SortFunc(s.largest, func(a, b candidate) int { return byRank(&a, &b) })
	s.largest = s.largest[:min(len(s.largest), s.Options.Largest)]
}
