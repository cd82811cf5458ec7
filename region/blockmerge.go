package region

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/forest"
)

// MergeBlocks returns the summary of the box that some blocks make. They must follow each
// other along one axis, and be alike along the others. Only a merge closes the edges
// that wrap, so a map of one block is merged too.
func MergeBlocks(parts ...BlockSummary) (BlockSummary, error) {
	m, err := newBlockMerge(parts)
	if err != nil {
		return nil, err
	}
	return m.encode(), nil
}

// Count returns the number of regions that the block has by itself.
func (s BlockSummary) Count() (int64, error) {
	decoded, err := s.decode()
	if err != nil {
		return 0, err
	}
	var count int64
	for _, n := range decoded.starts {
		count += n
	}
	return count, nil
}

// ResolveBlocks undoes a [MergeBlocks]: from the outcome of the merged block it returns that of
// each part. If the parts make up the whole map, o is nil.
func ResolveBlocks(o BlockOutcome, parts ...BlockSummary) ([]BlockOutcome, error) {
	m, err := newBlockMerge(parts)
	if err != nil {
		return nil, err
	}
	known, err := m.outcome(o)
	if err != nil {
		return nil, err
	}
	wholes, outcomes := m.wholes(known), make([]BlockOutcome, len(parts))
	for i, part := range m.parts {
		own := outcome{before: make([]int64, part.rows()), open: make([]Whole, len(part.open))}
		// known.before moves on past each part, for the next one in the same rows.
		m.eachRow(part, func(row, merged int) {
			own.before[row] = known.before[merged]
			known.before[merged] += part.starts[row]
		})
		for j, at := range m.places[i] {
			if own.open[j] = wholes[at]; wholes[at].First != m.ids[at] {
				known.before[m.rowOf(m.ids[at])]--
			}
		}
		outcomes[i] = own.encode(parts[i])
	}
	return outcomes, nil
}

// outcome is an [BlockOutcome], decoded.
type outcome struct {
	// before has the number of the map's regions that start before each row of the block does.
	before []int64
	open   []Whole
}

// blockMerge is a merged summary, and what became of its parts' pieces.
type blockMerge struct {
	decodedSummary
	parts []*decodedSummary
	// ids has the open pieces of all the parts in order, and places where each part's are in it.
	ids    []int64
	places [][]uint32
	merger seamMerger
	closed []closedPiece
}

type closedPiece struct {
	area     int64
	rank     int32
	onBorder bool
}

func (m *blockMerge) joined(_, _ int64) {}
func (m *blockMerge) complete(p *piece) {
	m.closed = append(m.closed, closedPiece{p.area, p.rank, p.onBorder})
}

func newBlockMerge(parts []BlockSummary) (*blockMerge, error) {
	m := new(blockMerge)
	axis, err := m.lineUp(parts)
	if err != nil {
		return nil, err
	}
	m.interleave()
	m.merger = seamMerger{listener: m, forest: forest.Forest(nil).Extend(len(m.open))}
	low, high := 2*axis, 2*axis+1
	for i, part := range m.parts[1:] {
		m.stitchFaces(axis, *m.parts[i].faces()[high], *part.faces()[low])
	}
	for i, face := range m.faces() {
		switch i {
		case low:
			*face = *m.parts[0].faces()[low]
		case high:
			*face = *m.parts[len(m.parts)-1].faces()[high]
		default:
			*face = m.sideBySide(i)
		}
	}
	if m.isWhole() {
		m.closeEdges()
	}
	m.dropLaterStarts()
	m.merger.settle(&m.summary)
	return m, nil
}

func (b *Block) isWhole() bool { return b.Min == [3]int{} && b.Max == b.Size }

// lineUp decodes the parts, and returns the axis along which they lie.
func (m *blockMerge) lineUp(parts []BlockSummary) (axis int, err error) {
	if len(parts) == 0 {
		return 0, errors.New("there are no summaries to merge")
	}
	for i, encoded := range parts {
		part, err := encoded.decode()
		if err != nil {
			return 0, err
		}
		if m.parts = append(m.parts, part); i == 0 {
			m.Block = part.Block
			continue
		}
		for i == 1 && axis < 2 && part.Min[axis] == m.Min[axis] {
			axis++
		}
		next := m.Block
		next.Min[axis], next.Max[axis] = m.Max[axis], part.Max[axis]
		if part.Block != next {
			return 0, fmt.Errorf("the block %+v does not go on from %+v", part.Block, m.Block)
		}
		m.Max = part.Max
	}
	return axis, m.validate()
}

// eachRow visits the rows of a part, each with its place among those of b.
func (b *Block) eachRow(part *decodedSummary, visit func(row, merged int)) {
	for z := part.Min[2]; z < part.Max[2]; z++ {
		for y := part.Min[1]; y < part.Max[1]; y++ {
			visit(part.row(y, z), b.row(y, z))
		}
	}
}

// interleave puts the parts' pieces in one order, and has their runs name them there.
func (m *blockMerge) interleave() {
	m.starts, m.places = make([]int64, m.rows()), make([][]uint32, len(m.parts))
	total := 0
	for i, part := range m.parts {
		for j := range part.open {
			p := &part.open[j]
			p.rank += int32(m.starts[m.rowOf(p.id)])
		}
		m.eachRow(part, func(row, merged int) { m.starts[merged] += part.starts[row] })
		m.places[i], total = make([]uint32, 0, len(part.open)), total+len(part.open)
	}
	m.open, m.ids = make([]piece, total), make([]int64, total)
	for at := range total {
		var earliest *piece
		from := 0
		for i, part := range m.parts {
			if next := len(m.places[i]); next < len(part.open) && (earliest == nil || part.open[next].id < earliest.id) {
				earliest, from = &part.open[next], i
			}
		}
		m.open[at], m.ids[at], m.places[from] = *earliest, earliest.id, append(m.places[from], uint32(at))
	}
	for i, part := range m.parts {
		for _, face := range part.faces() {
			for j, run := range *face {
				(*face)[j].piece = m.places[i][run.piece]
			}
		}
	}
}

// cutLine splits a face before its first run that is past a line.
func cutLine(face []edgeRun, line int32) (upTo, rest []edgeRun) {
	n := slices.IndexFunc(face, func(run edgeRun) bool { return run.line > line })
	if n < 0 {
		return face, nil
	}
	return face[:n], face[n:]
}

// stitchFaces unites the touching runs of two faces across an axis. A step through
// them uses one axis of the reach, and a step to another line one more.
func (m *blockMerge) stitchFaces(axis int, near, far []edgeRun) {
	lines := faceAxes[axis].lines
	for shift := int32(-1); shift <= 1; shift++ {
		left := m.Reach - 1 - int(shift*shift)
		if left < 0 {
			continue
		}
		if m.merger.conn = grid.Four; left > 0 {
			m.merger.conn = grid.Eight
		}
		first := int32(m.Min[lines])
		var upper, lower []edgeRun
		nearRest := near
		_, farRest := cutLine(far, first+shift-1)
		for line := first; line < int32(m.Max[lines]); line++ {
			upper, nearRest = cutLine(nearRest, line)
			lower, farRest = cutLine(farRest, line+shift)
			m.merger.stitch(&m.summary, upper, lower, 0)
		}
	}
}

// sideBySide returns the face that one face of each part makes together.
func (m *blockMerge) sideBySide(face int) (runs []edgeRun) {
	lines := faceAxes[face/2].lines
	for line := m.Min[lines]; line < m.Max[lines]; line++ {
		for _, part := range m.parts {
			var own []edgeRun
			rest := part.faces()[face]
			own, *rest = cutLine(*rest, int32(line))
			runs = append(runs, own...)
		}
	}
	return runs
}

// closeEdges joins the faces of a whole map that wraps, and then forgets them.
func (m *blockMerge) closeEdges() {
	faces := m.faces()
	for axis := range m.Axes {
		along := faceAxes[axis].along
		m.merger.width, m.merger.wrap = m.Size[along], m.Wrap>>along&WrapX
		m.stitchFaces(axis, *faces[2*axis+1], *faces[2*axis])
	}
	for _, face := range faces {
		*face = nil
	}
}

// dropLaterStarts takes the pieces that have joined an earlier one out of the counts
// of their rows, and out of the ranks of the pieces that follow them there.
func (m *blockMerge) dropLaterStarts() {
	row, dropped := -1, int32(0)
	for i := range m.open {
		p := &m.open[i]
		if r := m.rowOf(p.id); r != row {
			row, dropped = r, 0
		}
		if p.rank -= dropped; m.merger.forest[i] != uint32(i) {
			m.starts[row]--
			dropped++
		}
	}
}

// outcome decodes that of the merged block, or makes that of a whole map.
func (m *blockMerge) outcome(o BlockOutcome) (*outcome, error) {
	if o != nil {
		return o.decode(&m.decodedSummary)
	}
	if !m.isWhole() {
		return nil, errors.New("blocks that are not the whole map need an outcome")
	}
	before := make([]int64, len(m.starts))
	for row := 1; row < len(before); row++ {
		before[row] = before[row-1] + m.starts[row-1]
	}
	return &outcome{before: before}, nil
}

// wholes returns the region of each of m.ids.
func (m *blockMerge) wholes(known *outcome) []Whole {
	wholes := make([]Whole, len(m.ids))
	open, closed := 0, m.closed
	row, dropped := -1, int64(0) // the open pieces of the row so far that start no region after all
	for i, id := range m.ids {
		if r := m.rowOf(id); r != row {
			row, dropped = r, 0
		}
		switch root := m.merger.forest[i]; {
		case root != uint32(i):
			wholes[i] = wholes[root]
		case open < len(m.open) && m.open[open].id == id:
			if wholes[i], open = known.open[open], open+1; wholes[i].First != id {
				dropped++
			}
		default:
			p := closed[0]
			wholes[i], closed = Whole{Number: known.before[row] + int64(p.rank) - dropped + 1, First: id, Area: p.area, Enclosed: !p.onBorder}, closed[1:]
		}
	}
	return wholes
}
