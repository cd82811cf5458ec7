package volume

import (
	"context"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/cells"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/region"
)

// pieceFinder has package region label one slice at a time.
type pieceFinder struct {
	options region.Options
	memory  *budget.Budget
	finder  region.Finder
	mask    grid.Mask // of the slice in hand
}

func newPieceFinder(o Options, workers int, memory *budget.Budget) *pieceFinder {
	return &pieceFinder{options: region.Options{Conn: o.Conn.InSlice(), Workers: workers, Labels: o.Labels}, memory: memory}
}

// find returns the pieces of slice z, whose values, if it has any, are those given.
func (f *pieceFinder) find(ctx context.Context, s *stack, z int, v values) (*region.Set, error) {
	if f.mask.Width() == 0 {
		if err := f.mask.Reset(s.width, s.height); err != nil {
			return nil, err
		}
	}
	for y := range s.height {
		if s.Mask != nil {
			copy(f.mask.Row(y), s.Mask.Row(z*s.height+y))
		} else {
			v.selectRow(f.mask.Row(y), y, f.options.Labels)
		}
	}
	if f.memory != nil {
		f.options.MaxMemory = f.memory.Left()
	}
	if v == nil {
		return f.finder.Find(ctx, &f.mask, f.options)
	}
	return f.finder.FindByValue(ctx, v.grid(), &f.mask, f.options)
}

// slice is a slice that has been labelled by itself.
type slice struct {
	cells  plane
	values values
	// pieces has each cell's piece, from 1 to count, or 0.
	pieces []uint32
	count  int
	// base plus a piece is its member of the forest. The slicer's caller sets it.
	base uint32

	ownPieces []uint32
	ownValues values
}

// slicer walks through a volume, holding a slice and the one before.
type slicer struct {
	*pieceFinder
	conn          Conn
	width, height int
	words         int // of a plane, less its zeros
	now, before   slice
	// keeps is set if a slice's values may be gone by the time of the next.
	keeps bool

	firstColumn, lastColumn plane
	// overlap has the cells that are in one region with the same cell of the slice before.
	overlap plane
	// equals is what compare returns. The rest is scratch memory.
	equals, spare plane
	blocked       [5]plane
}

// newSlicer takes its memory from that of f. Unless borrows is set, it has label images of its own.
func newSlicer(s *stack, conn Conn, f *pieceFinder, borrows bool) (*slicer, error) {
	area := s.width * s.height
	w := &slicer{pieceFinder: f, conn: conn, width: s.width, height: s.height, words: simd.Words(area)}
	planes := []*plane{&w.now.cells, &w.before.cells, &w.firstColumn, &w.lastColumn, &w.overlap, &w.equals, &w.spare}
	for i := 0; conn != Six && i < len(w.blocked); i++ {
		planes = append(planes, &w.blocked[i])
	}
	size, perCell := w.words+s.width/64+3, 8
	if borrows {
		perCell = 4
	}
	if s.values != nil {
		perCell += 2 * s.values.cellBytes()
	}
	need := 8*int64(size)*int64(len(planes)) + int64(perCell)*int64(area) + s.maskBytes()/int64(s.Depth)
	if err := f.memory.Take("two slices", need); err != nil {
		return nil, err
	}
	for _, p := range planes {
		*p = mem.Make[uint64](size)
	}
	for first := 0; first < area; first += s.width {
		last := first + s.width - 1
		w.firstColumn[first/64] |= 1 << (first % 64)
		w.lastColumn[last/64] |= 1 << (last % 64)
	}
	return w, nil
}

// next labels slice z, and paints its pieces in image, or if that is nil in memory of its own.
func (w *slicer) next(ctx context.Context, s *stack, z int, image []uint32) (*region.Set, error) {
	w.now, w.before = w.before, w.now
	now := &w.now
	if s.values != nil {
		now.values = s.values.slice(s.slice(z), w.keeps && z == s.Depth-1, &now.ownValues)
	}
	set, err := w.find(ctx, s, z, now.values)
	if err != nil {
		return nil, err
	}
	if image == nil {
		now.ownPieces = mem.Resize(now.ownPieces, w.width*w.height)
		image = now.ownPieces
	}
	now.pieces, now.count = image, set.Len()
	cells.Flatten(now.cells, &w.mask, 0, w.height)
	w.findEqual(w.overlap, now, &w.before, 0)
	return set, set.Paint(&grid.Grid[uint32]{Cells: image, Width: w.width, Height: w.height, Stride: w.width})
}

// findEqual writes to dst the cells of a whose equal is the cell of b that is offset later.
func (w *slicer) findEqual(dst plane, a, b *slice, offset int) {
	if a.count == 0 || b.count == 0 {
		clear(dst)
		return
	}
	equals := w.compare(a, b, offset)
	for i, here := range a.cells[:w.words] {
		dst[i] = here & b.cells.from(uint(64*i+offset)) & equals[i]
	}
}

// compare returns the cells of a that have the value of the cell of b that is offset
// later, valid until the next call. Where either is not selected, the bit is undefined.
func (w *slicer) compare(a, b *slice, offset int) plane {
	return w.compareWords(a, b, offset, 0, w.words)
}

// compareWords is compare for the words [first, end) alone.
func (w *slicer) compareWords(a, b *slice, offset, first, end int) plane {
	if a.values == nil {
		return a.cells
	}
	if from, to := 64*first, min(64*end, w.width*w.height-offset); from < to {
		a.values.equal(w.equals[first:], b.values, offset, from, to)
	}
	return w.equals
}
