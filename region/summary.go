package region

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/exact"
	"github.com/gridflood/gridflood/internal/forest"
)

// summary is all that the rest of a map needs to know of a block of it: the runs on
// its faces, and the pieces that those belong to. A band of rows has only a top and
// a bottom. It is plain data, and merging is associative. Workers, streams, wrapped
// edges and machines all join their parts this way.
type summary struct {
	left, right, top, bottom, front, back []edgeRun

	open []piece // in order of id
	// keys has the label of each of open, in a label image. No piece is then complete
	// before the map is.
	keys []uint64
}

// faces returns the low and the high face across x, then across y, then across z.
func (s *summary) faces() [6]*[]edgeRun {
	return [...]*[]edgeRun{&s.left, &s.right, &s.top, &s.bottom, &s.front, &s.back}
}

// edgeRun is the cells [x0, x1) of a line of a face.
type edgeRun struct {
	x0, x1 int32
	line   int32  // 0, but in a volume
	piece  uint32 // an index into summary.open
	key    uint64 // runs join only if their keys are equal
}

// piece is a part of a region. Ids follow the order of the pieces' first cells.
type piece struct {
	id int64
	tally
	extras *extras // nil unless streamed
	// In a [Block], rank is how many of its regions start earlier in the row of the
	// first cell, and onBorder whether a cell lies on the border of the map.
	rank     int32
	onBorder bool
}

func (p *piece) absorb(later *piece) {
	p.tally.add(&later.tally)
	p.onBorder = p.onBorder || later.onBorder
	if p.extras != nil {
		p.extras.add(later.extras)
	}
}

// listener hears what becomes of the pieces in a merge.
type listener interface {
	// joined says that a piece is now a part of an earlier one.
	joined(id, into int64)
	// complete says that nothing more can join p.
	complete(p *piece)
}

// seamMerger merges the summaries of one map by union-find, in time nearly linear
// in the runs along each seam.
type seamMerger struct {
	width    int
	conn     grid.Conn
	wrap     Wrap
	labels   bool
	listener listener
	// seam, unless 0, is Ground.seam of the rows that are stitched next.
	seam float64

	forest     forest.Forest
	index      []uint32
	pieceOfKey map[uint64]uint32
	moved      []edgeRun
}

// merge extends s by the rows of below, which it leaves as it is.
func (m *seamMerger) merge(s, below *summary) {
	if m.labels {
		m.mergeLabels(s, below)
		return
	}
	offset := uint32(len(s.open))
	s.open = append(s.open, below.open...)
	m.forest = m.forest[:0].Extend(len(s.open))
	m.stitch(s, s.bottom, below.top, offset)
	s.bottom = append(s.bottom[:0], below.bottom...)
	for i := range s.bottom {
		s.bottom[i].piece += offset
	}
	m.settle(s)
}

// follow is merge for a caller who goes down the map from its first row. Unless
// that row wraps, nothing can join from above it, and pieces complete sooner.
func (m *seamMerger) follow(s, below *summary, first bool) {
	if first {
		s.top, s.bottom, s.open, s.keys = s.top[:0], s.bottom[:0], s.open[:0], s.keys[:0]
		if m.labels {
			m.forest, m.pieceOfKey = m.forest[:0], emptied(m.pieceOfKey)
		}
		if m.wrap&WrapY != 0 {
			s.top = append(s.top, below.top...)
		}
	}
	m.merge(s, below)
}

// finish completes the pieces of a summary of the whole map.
func (m *seamMerger) finish(s *summary) {
	m.closeEdges(s)
	m.settle(s)
}

// closeEdges joins the last row to the first if they wrap, and then forgets both.
func (m *seamMerger) closeEdges(s *summary) {
	m.forest = m.forest[:0].Extend(len(s.open))
	if m.wrap&WrapY != 0 {
		m.stitch(s, s.bottom, s.top, 0)
	}
	s.top, s.bottom = s.top[:0], s.bottom[:0]
}

// stitch unites the touching runs of two rows, and takes the sides that they
// share off the perimeters. The lower row's pieces are offset in s.open.
func (m *seamMerger) stitch(s *summary, upper, lower []edgeRun, offset uint32) {
	if len(upper) == 0 || len(lower) == 0 {
		return
	}
	var reach int32
	if m.conn == grid.Eight {
		reach = 1
	}
	first := 0
	for _, low := range lower {
		for first < len(upper) && upper[first].x1+reach <= low.x0 {
			first++
		}
		for _, up := range upper[first:] {
			if up.x0 >= low.x1+reach {
				break
			}
			if up.key == low.key {
				m.forest.Union(up.piece, low.piece+offset)
				p, sides := &s.open[up.piece], min(up.x1, low.x1)-max(up.x0, low.x0)
				if p.perimeter -= 2 * int64(sides); m.seam != 0 {
					p.extras.extent.perimeter.Add(exact.Product(-float64(sides), m.seam))
				}
			}
		}
	}
	if m.conn == grid.Eight && m.wrap&WrapX != 0 {
		meetAtCorner := func(left, right edgeRun) bool {
			return left.x0 == 0 && int(right.x1) == m.width && left.key == right.key
		}
		if up, low := upper[0], lower[len(lower)-1]; meetAtCorner(up, low) {
			m.forest.Union(up.piece, low.piece+offset)
		}
		if up, low := upper[len(upper)-1], lower[0]; meetAtCorner(low, up) {
			m.forest.Union(up.piece, low.piece+offset)
		}
	}
}

// settle folds each piece into its root, and hands over the roots that no
// face of s touches any more.
func (m *seamMerger) settle(s *summary) {
	root := m.forest
	for i := range s.open {
		root[i] = root[root[i]]
		if int(root[i]) != i {
			s.open[root[i]].absorb(&s.open[i])
			m.listener.joined(s.open[i].id, s.open[root[i]].id)
		}
	}
	const touched = 1
	m.index = withRoom(m.index, len(s.open))
	clear(m.index[:len(s.open)])
	for _, face := range s.faces() {
		for _, run := range *face {
			m.index[root[run.piece]] = touched
		}
	}
	kept := 0
	for i := range s.open {
		if m.index[i] == touched {
			m.index[i], s.open[kept] = uint32(kept), s.open[i]
			kept++
		} else if int(root[i]) == i {
			m.listener.complete(&s.open[i])
		}
	}
	s.open = s.open[:kept]
	for _, face := range s.faces() {
		for i, run := range *face {
			(*face)[i].piece = m.index[root[run.piece]]
		}
	}
}
