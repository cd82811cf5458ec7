package region

import (
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/forest"
	"github.com/gridflood/gridflood/region/internal/kernel"
)

// stripRows keeps a strip small enough for the stack.
const stripRows = 64

// A strip is the walk of rowLabeller for a map whose rows are one word each, where
// the calls for a row would cost more than its work. The kernels take its rows as
// one long row, and find the row above in the same planes, one word earlier.
type strip struct {
	y, rows                            int
	cells, contacts, landings, further [stripRows]uint64
	// starts and labels begin with the row above the strip, which has runsAbove runs.
	starts          [1 + stripRows]uint64
	labels          [1 + 32*(1+stripRows) + kernel.LabelSlack]uint32
	runsAbove, runs int
}

// isNarrow reports whether strips can serve the set.
func (s *Set) isNarrow() bool {
	return s.words == 1 && !s.byValue && !s.hasSeams && s.options.Wrap == 0 && !s.options.Enclosed
}

// next moves down to the next rows, links them as [kernel.Links.Link] would, and
// returns how many of their runs have nothing above.
func (t *strip) next(m *grid.Mask, conn grid.Conn) (fresh int) {
	var above, reach uint64
	if conn == grid.Eight {
		reach = ^reach
	}
	if t.rows > 0 {
		above, t.starts[0] = t.cells[t.rows-1], t.starts[t.rows]
		end, last := 1+t.runsAbove+t.runs, bits.OnesCount64(t.starts[0])
		t.runsAbove = copy(t.labels[1:], t.labels[end-last:end])
	}
	t.y += t.rows
	t.rows, t.runs = min(stripRows, m.Height()-t.y), 0
	for i := range t.cells[:t.rows] {
		c := m.Row(t.y + i)[0]
		start := c &^ (c << 1)
		contact := (c | c<<1&reach) & (above | above<<1&reach) & (start | t.starts[i])
		track := c &^ contact
		sum, carry := bits.Add64(track, start, 0)
		landing := sum&^track | carry<<63 // One past the word would be in the next row.
		t.cells[i], t.starts[i+1], t.contacts[i], t.landings[i], t.further[i] = c, start, contact, landing, contact&^sum
		t.runs += bits.OnesCount64(start)
		fresh += bits.OnesCount64(landing &^ contact)
		above = c
	}
	return fresh
}

// label is rowLabeller.label.
func (t *strip) label(table []uint32) []uint32 {
	return table[kernel.Inherit(t.labels[t.runsAbove:], t.labels[:], table, t.landings[:t.rows], t.contacts[:], t.starts[:]):]
}

// findNarrow is findPieces by strips.
func (s *Set) findNarrow(b *band) {
	var t strip
	trees := forest.Forest(b.table[:0])
	for t.y+t.rows < b.y1 {
		used := len(trees)
		trees = trees.Extend(used + t.next(s.cells, s.conn))
		t.label(trees[used:])
		rankAbove := 0
		for i, rest := range t.further[:t.rows] {
			starts, startsAbove := t.starts[i+1], t.starts[i]
			rank := rankAbove + bits.OnesCount64(startsAbove)
			for ; rest != 0; rest &= rest - 1 {
				upTo := rest ^ (rest - 1)
				trees.Union(t.labels[rank+bits.OnesCount64(starts&upTo)], t.labels[rankAbove+bits.OnesCount64(startsAbove&upTo)])
			}
			rankAbove = rank
		}
	}
	b.table, b.pieces, b.edgePieces = trees, trees.Number(trees), b.edgePieces[:0]
}

// paintNarrow is paintBand by strips.
func (s *Set) paintNarrow(table []uint32) {
	var t strip
	for dst := s.labels; t.y+t.rows < dst.Height; {
		t.next(s.cells, s.conn)
		table = t.label(table)
		labels := t.labels[t.runsAbove:]
		if dst.Width == 64 && dst.Stride == 64 {
			kernel.PaintRuns(dst.Cells[64*t.y:][:64*t.rows], labels, t.cells[:], t.starts[1:])
			continue
		}
		for i := range t.rows {
			kernel.PaintRuns(dst.Row(t.y+i), labels, t.cells[i:], t.starts[i+1:])
			labels = labels[bits.OnesCount64(t.starts[i+1]):]
		}
	}
}
