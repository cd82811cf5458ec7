package region

import (
	"image"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/forest"
	"github.com/gridflood/gridflood/internal/mem"
)

// band is the rows [y0, y1), labelled by themselves. Its regions are pieces of
// the map's, and are numbered from 1 in the order of their first cell.
type band struct {
	y0, y1 int
	pieces int
	// table is what rowLabeller.label takes to label each run with its piece.
	table []uint32
	// before is the number of pieces in the bands above.
	before int
	// onBorder lists the pieces on the map's border, some more than once, if
	// Options.Enclosed is set.
	onBorder []uint32
	// top and bottom are the runs of the first and last row, if a seam needs
	// them. They name their piece by its index in edgePieces, which is sorted.
	top, bottom  []edgeRun
	edgePieces   []uint32
	edgeMeasures []measure
	summary      summary
	// keys has the label of each piece of a label image. All are then edgePieces.
	keys []uint64
}

// worker is the scratch memory of one goroutine.
type worker struct {
	rowLabeller
	forest   forest.Forest
	table    []uint32
	sums     []bandTally
	counts   []int64
	measures []measure
	// firstOfKey has the first label of each value in the band.
	firstOfKey map[uint64]uint32
}

// findPieces labels a band.
func (s *Set) findPieces(w *worker, b *band) {
	b.onBorder, b.top, b.bottom = b.onBorder[:0], b.top[:0], b.bottom[:0]
	w.forest, b.keys = w.forest[:0], b.keys[:0]
	if s.isNarrow() {
		s.findNarrow(b)
		return
	}
	if s.options.Labels {
		w.firstOfKey = emptied(w.firstOfKey)
	}
	used := 0
	for w.begin(&s.bitPlanes, b.y0); w.y+1 < b.y1; {
		if s.byValue {
			s.compareRow(w, w.y+1)
		}
		w.next()
		w.forest = w.forest.Extend(used + w.runs)
		fresh := used
		used = len(w.forest) - len(w.label(w.forest[used:]))

		if s.options.Labels {
			if used > fresh {
				s.uniteEquals(w, b, uint32(fresh))
			}
		} else if w.anyFurther {
			w.uniteContacts(w.Further, 0, 0)
		}
		if s.byValue && s.conn == grid.Eight && w.y > b.y0 {
			s.uniteDiagonals(w)
		}
		if s.options.Wrap&WrapX != 0 {
			s.uniteSides(w)
		}
		if s.options.Enclosed {
			b.onBorder = s.appendOnBorder(b.onBorder, w)
		}
		if s.hasSeams && w.y == b.y0 {
			b.top = s.appendEdge(b.top, w)
		}
		if !s.byValue { // Otherwise the next row has yet to be compared.
			w.skipRepeats(b.y1)
		}
	}
	if s.hasSeams {
		b.bottom = s.appendEdge(b.bottom, w)
	}
	b.table = mem.Resize(b.table, used)
	b.pieces = w.forest[:used].Number(b.table)
	for i, label := range b.onBorder {
		b.onBorder[i] = b.table[label]
	}
	if b.edgePieces = b.edgePieces[:0]; s.hasSeams {
		b.indexEdges(w, s.options.Labels)
	}
}

// uniteContacts unites the two runs at each bit of contacts, or the runs after
// them where a skip is 1.
func (w *worker) uniteContacts(contacts []uint64, skip, skipAbove int) {
	labels, above, trees := w.labels[skip:], w.labelsAbove[skipAbove:], w.forest
	for _, rank := range w.ranks(contacts, w.Starts, w.startsAbove) {
		trees.Union(labels[rank.A], above[rank.B])
	}
}

// compareRow stores where the runs of equal values start in row y, and which
// cells equal the one above.
func (s *Set) compareRow(w *worker, y int) {
	cells, up := s.cells.Row(y), s.row(s.up, y)
	runStarts(s.row(s.starts, y), s.cells, s.values, y)
	if y == w.top {
		clear(up)
		return
	}
	s.values.equal(up, image.Pt(0, y), image.Pt(0, y-1), s.cells.Width())
	for i, above := range s.cells.Row(y - 1) {
		up[i] &= cells[i] & above
	}
}

// runStarts writes to dst the first cell of each run in row y. v may be nil.
func runStarts(dst []uint64, m *grid.Mask, v values, y int) {
	startsWithin(dst, m.Row(y), v, y, m.Width())
}

// startsWithin is runStarts for the cells of that row alone.
func startsWithin(dst, cells []uint64, v values, y, width int) {
	if v == nil {
		copy(dst, cells)
	} else if len(dst) > 0 {
		dst[len(dst)-1] = 0
		v.equal(dst, image.Pt(0, y), image.Pt(1, y), width-1)
	}
	var left uint64
	for i, c := range cells {
		continues := c & dst[i]
		dst[i] = c &^ (continues<<1 | left)
		left = continues >> 63
	}
}

// uniteDiagonals unites equal runs that touch at a corner alone: one ends at x
// and the other, in the other row, starts at x+1.
func (s *Set) uniteDiagonals(w *worker) {
	corners, endsAbove, n := w.spare, w.spare2, s.cells.Width()-1
	narrow := func(ends, starts []uint64) {
		for i := range w.words {
			corners[i] &= ends[i] & (starts[i]>>1 | starts[i+1]<<63)
		}
	}
	s.values.equal(corners, image.Pt(0, w.y), image.Pt(1, w.y-1), n)
	narrow(w.ends, w.startsAbove)
	w.uniteContacts(corners, 0, 1)

	runEnds(endsAbove, w.cellsAbove, w.startsAbove)
	s.values.equal(corners, image.Pt(1, w.y), image.Pt(0, w.y-1), n)
	narrow(endsAbove, w.Starts)
	w.uniteContacts(corners, 1, 0)
}

// uniteSides unites the runs that touch across the left and right edges.
func (s *Set) uniteSides(w *worker) {
	unite := func(left uint32, leftY int, right uint32, rightY int) {
		if !s.byValue || s.values.key(0, leftY) == s.values.key(s.cells.Width()-1, rightY) {
			w.forest.Union(left, right)
		}
	}
	left, right := w.atSides(w.cells)
	if left && right {
		unite(w.labels[1], w.y, w.labels[w.runs], w.y)
	}
	if s.conn == grid.Eight {
		leftAbove, rightAbove := w.atSides(w.cellsAbove)
		if left && rightAbove {
			unite(w.labels[1], w.y, w.labelsAbove[w.runsAbove], w.y-1)
		}
		if leftAbove && right {
			unite(w.labelsAbove[1], w.y-1, w.labels[w.runs], w.y)
		}
	}
}

func (s *Set) appendOnBorder(labels []uint32, w *worker) []uint32 {
	if s.options.Wrap&WrapY == 0 && (w.y == 0 || w.y == s.cells.Height()-1) {
		return append(labels, w.labels[1:w.runs+1]...)
	}
	if s.options.Wrap&WrapX == 0 {
		left, right := w.atSides(w.cells)
		if left {
			labels = append(labels, w.labels[1])
		}
		if right {
			labels = append(labels, w.labels[w.runs])
		}
	}
	return labels
}

// appendEdge appends the runs of the worker's row, each with its label as its piece.
func (s *Set) appendEdge(edge []edgeRun, w *worker) []edgeRun {
	edge = slices.Grow(edge, w.runs)
	var before int32
	for i, span := range w.spans(w.cells) {
		run := edgeRun{x0: span.X + 1 - (span.A - before), x1: span.X + 1, piece: w.labels[i+1]}
		if s.byValue {
			run.key = s.values.key(int(span.X), w.y)
		}
		edge, before = append(edge, run), span.A
	}
	return edge
}

func (b *band) indexEdges(w *worker, all bool) {
	for _, edge := range [...][]edgeRun{b.top, b.bottom} {
		for i := range edge {
			edge[i].piece = b.table[edge[i].piece]
		}
	}
	if all {
		b.edgePieces = indexAll(b.edgePieces, b.pieces, b.top, b.bottom)
		return
	}
	w.table = withRoom(w.table, b.pieces+1)
	b.edgePieces = indexPieces(b.edgePieces, w.table[:b.pieces+1], b.top, b.bottom)
}

// indexPieces returns the pieces that the runs name, in order, in the memory of
// pieces. It changes the runs to name them by their index there. The scratch
// memory in index has room for every piece.
func indexPieces(pieces, index []uint32, edges ...[]edgeRun) []uint32 {
	clear(index)
	runs := 0
	for _, edge := range edges {
		runs += len(edge)
		for _, run := range edge {
			index[run.piece] = 1
		}
	}
	pieces = slices.Grow(pieces[:0], min(runs, len(index)))
	for piece, named := range index {
		if named != 0 {
			index[piece], pieces = uint32(len(pieces)), append(pieces, uint32(piece))
		}
	}
	for _, edge := range edges {
		for i, run := range edge {
			edge[i].piece = index[run.piece]
		}
	}
	return pieces
}
