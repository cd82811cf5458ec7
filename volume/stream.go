package volume

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/cells"
	"github.com/gridflood/gridflood/internal/forest"
)

// Stream finds the regions of a volume that comes slice by slice, in memory that does
// not depend on its depth. Set its fields, call Add for each slice or for several at
// a time, and then Close.
//
// A slice's pieces are the regions that package region finds in it, with
// Conn.InSlice, the same Labels and no filter. Pieces are numbered from 1, on through
// all the slices. To label the volume, note what Joined and Complete say of each piece,
// and go through the slices again.
//
// With Options.Labels any slice may add to any region, so the stream holds them all
// until Close, and then hands them over by rising value.
type Stream struct {
	Options Options
	// Complete receives each region that passes the filters, once no more cells can
	// join it; with Options.Largest, at Close. The Region is valid until Complete
	// returns. An error ends the stream.
	Complete func(*Region) error
	// Joined, if set, hears that a piece is in one region with an earlier piece. It
	// hears so once of every piece that is not the first of its region.
	Joined func(piece, earlier int64) error

	shape  shape
	slicer *slicer
	memory *budget.Budget
	depth  int
	pieces int64
	err    error

	// open has the regions that may yet grow, by rising first piece, and placeOf the
	// index there of each piece of the last slice.
	open       []tally
	placeOf    []uint32
	placeOfKey map[uint64]uint32
	// held is the most regions, open or waiting, that memory has been taken for.
	held int

	largest []candidate
	// least is the area that a region needs to be among the largest so far.
	least int64

	// Scratch memory.
	trees       forest.Forest
	placeOfTree []uint32
	region      Region
}

// shape is what the slices of one stream have in common.
type shape struct {
	width, height   int
	marks, measures int
	valueType       reflect.Type
	seeded, axes    bool
}

// bytesPerRegion is what an open region or a candidate takes, with room to grow.
func (s shape) bytesPerRegion() int64 {
	bytes := int64(unsafe.Sizeof(Region{})) + 8*int64(s.marks) + 40*int64(s.measures)
	if s.hasExtras() {
		bytes += 80
	}
	if s.axes {
		bytes += int64(unsafe.Sizeof(moments{}))
	}
	return bytes
}

func (s shape) hasExtras() bool { return s.marks+s.measures > 0 || s.seeded || s.axes }

// candidate is a region that may be among Options.Largest. Of equal ones the lesser order wins.
type candidate struct {
	Region
	order int64
}

var errClosed = errors.New("the stream is closed")

// Add takes the next slices, and keeps no hold on their memory. All must be of one size,
// and have the same fields set. After an error, every call returns that error.
func (s *Stream) Add(ctx context.Context, v Volume) error {
	if s.err == nil && s.Complete == nil {
		s.err = errors.New("the stream has no Complete function")
	}
	if s.err != nil {
		return s.err
	}
	slab, err := stackFor(v, s.Options)
	if err == nil && !slab.empty() {
		err = s.addStack(ctx, slab, func(int) error { return nil })
	}
	s.fail(err)
	return s.err
}

func (s *Stream) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// addStack calls added after each slice.
func (s *Stream) addStack(ctx context.Context, slab *stack, added func(z int) error) error {
	s.fail(s.prepare(slab))
	for z := 0; z < slab.Depth && s.err == nil; z++ {
		if s.fail(s.addSlice(ctx, slab, z)); s.err == nil {
			s.depth++
			s.fail(added(z))
		}
	}
	if s.slicer != nil {
		s.slicer.before.values = nil // They may be the caller's.
	}
	return s.err
}

func (s *Stream) prepare(slab *stack) (err error) {
	o := s.Options
	its := shape{slab.width, slab.height, len(slab.Marks), len(slab.Measures), nil, slab.Seeds != nil, o.Axes != nil}
	if slab.values != nil {
		its.valueType, _ = cells.TypeOf(slab.Values)
	}
	width, height, depth := float64(its.width), float64(its.height), float64(s.depth)+float64(slab.Depth)
	switch {
	case depth > math.MaxInt32 || width*height*depth*max(width, height, depth) > math.MaxUint64: // The sums of positions would overflow.
		return errTooDeep
	case s.slicer == nil:
	case its.width != s.shape.width || its.height != s.shape.height:
		return fmt.Errorf("slice %d is %d×%d, and those before are %d×%d", s.depth, its.width, its.height, s.shape.width, s.shape.height)
	case its != s.shape:
		return fmt.Errorf("slice %d differs from those before in its values, marks, measures or seeds", s.depth)
	default:
		return nil
	}
	if s.shape = its; s.memory == nil {
		s.memory = budget.New(o.MaxMemory)
	}
	if s.slicer, err = newSlicer(slab, o.Conn, newPieceFinder(o, o.Workers, s.memory), false); err == nil {
		s.slicer.keeps = true
	}
	return err
}

// hold takes the memory for so many open regions, beside the candidates.
func (s *Stream) hold(open int) error {
	more := open + len(s.largest) - s.held
	if more <= 0 {
		return nil
	}
	s.held += more
	return s.memory.Take("the regions", int64(more)*s.shape.bytesPerRegion())
}

// Close says that the volume ends, and hands over the regions that are left.
func (s *Stream) Close(ctx context.Context) error {
	s.fail(ctx.Err())
	if s.err == nil && s.Options.Labels && s.depth > 0 {
		v := s.slicer.now.values
		slices.SortFunc(s.open, func(a, b tally) int { return cmp.Compare(v.order(a.key), v.order(b.key)) })
	}
	for i := 0; i < len(s.open) && s.err == nil; i++ {
		if t := &s.open[i]; s.Options.Labels {
			s.handOver(t, int64(i), s.depth)
		} else {
			s.handOver(t, t.piece, s.depth)
		}
	}
	if s.err == nil {
		s.keepLargest()
	}
	slices.SortFunc(s.largest, func(a, b candidate) int { return cmp.Compare(a.order, b.order) })
	for i := 0; i < len(s.largest) && s.err == nil; i++ {
		s.err = s.Complete(&s.largest[i].Region)
	}
	err := s.err
	s.fail(errClosed)
	s.slicer, s.open, s.largest = nil, nil, nil
	return err
}

// handOver filters a complete region of a volume that has at least so many slices.
func (s *Stream) handOver(t *tally, order int64, depth int) {
	o, r := &s.Options, &s.region
	if s.err != nil || t.area < max(o.MinArea, s.least) || o.MaxArea > 0 && t.area > o.MaxArea || s.shape.seeded && t.extras.counts[s.shape.marks] == 0 {
		return
	}
	if t.finish(r, Point{s.shape.width, s.shape.height, depth}); o.Enclosed && !r.Enclosed {
		return
	}
	if e := t.extras; e != nil {
		r.Counts, r.Measurements = append(r.Counts[:0], e.counts[:s.shape.marks]...), r.Measurements[:0]
		for i := range e.measures {
			r.Measurements = append(r.Measurements, e.measures[i].finish())
		}
		if e.moments != nil {
			r.MajorAxis, r.MinorAxis = e.moments.axisLengths(t, *o.Axes)
		}
	}
	if v := s.slicer.now.values; v != nil {
		if r.Value = v.fromKey(t.key); reflect.TypeOf(r.Value) != s.shape.valueType {
			r.Value = reflect.ValueOf(r.Value).Convert(s.shape.valueType).Interface()
		}
	}
	if o.Largest == 0 {
		s.err = s.Complete(r)
		return
	}
	if s.largest = append(s.largest, candidate{r.clone(), order}); len(s.largest)/2 > max(o.Largest, 512) {
		s.keepLargest()
		s.least = s.largest[o.Largest-1].Area
	}
}

func (s *Stream) keepLargest() {
	slices.SortFunc(s.largest, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.Area, a.Area), cmp.Compare(a.order, b.order)) })
	s.largest = s.largest[:min(len(s.largest), s.Options.Largest)]
}
