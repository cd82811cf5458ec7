package volume

import (
	"github.com/gridflood/gridflood/internal/forest"
	"github.com/gridflood/gridflood/internal/simd"
)

// unite unites the pieces of the slice in hand with those that they touch in the
// slice before. Most contacts join pieces that another contact joins too. Those are
// struck out 64 at a time, which leaves a few for each pair of pieces that touch.
func (w *slicer) unite(trees forest.Forest) {
	if w.now.count == 0 || w.before.count == 0 {
		return
	}
	w.uniteFaces(trees)
	if w.conn == Six {
		return
	}
	w.block()
	right, left := w.blocked[blockedRight], w.blocked[blockedLeft]
	for first := 0; first < w.words; first += stripWords {
		end := min(first+stripWords, w.words)
		for _, pair := range [...][2]*slice{{&w.now, &w.before}, {&w.before, &w.now}} {
			a, b := pair[0], pair[1]
			w.uniteAskew(trees, a, b, 1, first, end, w.blocked[blockedRowFrom], w.blocked[blockedRowTo])
			w.uniteAskew(trees, a, b, w.width, first, end, w.blocked[blockedColumn], w.blocked[blockedColumn])
			if w.conn == TwentySix {
				w.uniteAskew(trees, a, b, w.width+1, first, end, right, left)
				w.uniteAskew(trees, a, b, w.width-1, first, end, left, right)
			}
		}
	}
}

// stripWords is so few that a strip of both slices stays in the first cache for all directions.
const stripWords = 24

// uniteFaces unites the pieces that overlap. A cell of the overlap leaves that to a
// later neighbour in it, if it has one of its own value.
func (w *slicer) uniteFaces(trees forest.Forest) {
	overlap, width := w.overlap, uint(w.width)
	a, b := &w.now, &w.before
	if a.values == nil {
		var corners uint64
		if w.conn != Six {
			corners--
		}
		for i, both := range overlap[:w.words] {
			if both == 0 {
				continue
			}
			p := 64 * uint(i)
			rightward := overlap.from(p+1) | overlap.from(p+width+1)&corners
			leftward := overlap.from(p+width-1) & corners
			uniteAt(trees, a, b, p, 0, both&^(overlap.from(p+width)|rightward&^w.lastColumn[i]|leftward&^w.firstColumn[i]))
		}
		return
	}
	left := w.spare
	for i, equal := range w.compare(a, a, 1)[:w.words] {
		left[i] = overlap[i] &^ (overlap.from(64*uint(i)+1) & equal &^ w.lastColumn[i])
	}
	for i, equal := range w.compare(a, a, w.width)[:w.words] {
		if p := 64 * uint(i); left[i] != 0 {
			uniteAt(trees, a, b, p, 0, left[i]&^(overlap.from(p+width)&equal))
		}
	}
}

// The planes of slicer.blocked have the cells at which a contact through an edge or a
// corner need not, or cannot, start or end.
const (
	blockedRowFrom = iota // going one to the right
	blockedRowTo
	blockedColumn // going one down, at either end
	blockedRight  // at a corner that is to the cell's right
	blockedLeft
)

// block fills w.blocked. A contact is needless if either end lies in the overlap. In a
// mask it is so too if the overlap lies next to both ends, or if a corner's two ends
// have a cell between them.
func (w *slicer) block() {
	overlap, width := w.overlap, uint(w.width)
	now, before := w.now.cells, w.before.cells
	var overlapLeft, eitherLeft uint64 // the last bit of the word before
	for i, both := range overlap[:w.words] {
		first, last := w.firstColumn[i], w.lastColumn[i]
		row, column, right, left := both, both, both|last, both|first
		if w.now.values == nil {
			p, either := 64*uint(i), now[i]|before[i]
			row |= overlap.upTo(i, width) | overlap.from(p+width)
			column |= (both<<1|overlapLeft)&^first | overlap.from(p+1)&^last
			right |= either>>1 | (now[i+1]|before[i+1])<<63
			left |= either<<1 | eitherLeft
			overlapLeft, eitherLeft = both>>63, either>>63
		}
		w.blocked[blockedRowFrom][i], w.blocked[blockedRowTo][i], w.blocked[blockedColumn][i] = row|last, row, column
		w.blocked[blockedRight][i], w.blocked[blockedLeft][i] = right, left
	}
}

// uniteAskew unites each cell in the words [first, end) of a with its equal in b that is
// offset later, unless either is blocked.
func (w *slicer) uniteAskew(trees forest.Forest, a, b *slice, offset, first, end int, blockedA, blockedB plane) {
	from := a.cells[first:end]
	n, skip, shift := len(from), first+offset/64, uint(offset%64)
	equals, blockedA := w.compareWords(a, b, offset, first, end)[first:][:n], blockedA[first:][:n]
	to, blockedTo := b.cells[skip+1:][:n], blockedB[skip+1:][:n]
	low := b.cells[skip] &^ blockedB[skip]
	for i, here := range from {
		high := to[i] &^ blockedTo[i]
		if contacts := here &^ blockedA[i] & equals[i] & joinWords(low, high, shift); contacts != 0 {
			uniteAt(trees, a, b, 64*uint(first+i), uint(offset), contacts)
		}
		low = high
	}
}

// uniteAt unites the piece of a at each bit of contacts, which start at the cell p,
// with that of b that is offset later.
func uniteAt(trees forest.Forest, a, b *slice, p, offset uint, contacts uint64) {
	for ; contacts != 0; contacts &= contacts - 1 {
		at := p + uint(simd.LowestBit(contacts))
		trees.Union(a.base+a.pieces[at], b.base+b.pieces[at+offset])
	}
}
