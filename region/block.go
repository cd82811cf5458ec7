package region

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/gridflood/gridflood/grid"
)

// Block is a box of cells in a map or a volume that no one process holds. Its arrays
// are in the order x, y, z. The regions of the whole are found in three steps, each
// a pure function of bytes, so that any scheduler can run them:
//
//  1. [Block.Summarize] reduces each block, labelled by itself, to its faces.
//  2. [MergeBlocks] joins the summaries of neighbours, in a tree, up to that of the whole.
//  3. [ResolveBlocks] goes down the same tree, and [Block.Wholes] then tells each piece of
//     a block what region it is a part of.
//
// Pieces are known by their first cells. Only those on a face leave their block. Of
// the others a summary keeps how many start in each row, which is enough to number
// them all as [Find] would. Each step takes time nearly linear in what it is given.
type Block struct {
	// Axes is 1, 2 or 3. Along an axis that it lacks, a map has the size 1 and no border.
	Axes int
	// Size is that of the whole. The block is the cells from Min up to, but not
	// including, Max, and is not empty.
	Size, Min, Max [3]int
	// Reach, from 1 to Axes, is along how many axes at once a cell's neighbours may
	// lie: 1 for sides, and Axes for corners too.
	Reach int
	// Wrap is that of the whole, and 0 for a volume. A block is labelled without it.
	Wrap Wrap
}

// BlockPieces are the regions that a [Block] has by itself, in its own coordinates.
type BlockPieces struct {
	// Runs yields each run with its z, in the order of the cells. BlockPieces are numbered
	// from 1 in the order of their first cells, as by [Set.Runs].
	Runs iter.Seq2[int, Run]
	// Key, unless nil, joins two cells across a face only if it is the same for both.
	Key func(x, y, z int) uint64
}

// Whole is the region that a piece of a [Block] is a part of.
type Whole struct {
	// Number counts the regions of the map from 1, in the order of their first cells.
	Number int64
	// First is the index of the first cell in the map, row by row and slice by slice.
	First int64
	Area  int64
	// Enclosed is set if no cell lies on the map's border.
	Enclosed bool
	// AtSeam is set if the piece lies on a face that has a block beyond it.
	AtSeam bool
}

func (b *Block) validate() error {
	if b.Axes < 1 || b.Axes > 3 || b.Reach < 1 || b.Reach > b.Axes {
		return fmt.Errorf("a block cannot have %d axes and a reach of %d", b.Axes, b.Reach)
	}
	if b.Wrap < 0 || b.Wrap >= 1<<b.Axes || b.Wrap != 0 && b.Axes == 3 {
		return fmt.Errorf("a map of %d axes cannot have the wrap %d", b.Axes, int(b.Wrap))
	}
	cells := 1.0
	for axis, size := range b.Size {
		if b.Min[axis] < 0 || b.Min[axis] >= b.Max[axis] || b.Max[axis] > size || axis >= b.Axes && size != 1 {
			return fmt.Errorf("%v to %v is no block of a map of %d axes and the size %v", b.Min, b.Max, b.Axes, b.Size)
		}
		if cells *= float64(size); size > maxWidth || cells > 1<<62 {
			return fmt.Errorf("%w: the limits are %d cells along an axis, and 2^62 in all", grid.ErrTooLarge, maxWidth)
		}
	}
	if float64(b.extent(1))*float64(b.extent(2)) > math.MaxInt32 {
		return fmt.Errorf("%w: a block may have %d rows in all its slices", grid.ErrTooLarge, math.MaxInt32)
	}
	return nil
}

func (b *Block) extent(axis int) int { return b.Max[axis] - b.Min[axis] }

// rows returns the number of rows in all the block's slices.
func (b *Block) rows() int { return b.extent(1) * b.extent(2) }

// row returns which of those lies at the map's y and z.
func (b *Block) row(y, z int) int { return (z-b.Min[2])*b.extent(1) + y - b.Min[1] }

// cell returns the index in the map of a position in the block.
func (b *Block) cell(x, y, z int) int64 {
	return (int64(b.Min[2]+z)*int64(b.Size[1])+int64(b.Min[1]+y))*int64(b.Size[0]) + int64(b.Min[0]+x)
}

// rowOf returns the row of the block that holds a cell of the map.
func (b *Block) rowOf(cell int64) int {
	row := cell / int64(b.Size[0])
	return b.row(int(row%int64(b.Size[1])), int(row/int64(b.Size[1])))
}

// faceAxes has, for the faces across each axis, the axis along which their runs lie
// and the axis that counts their lines.
var faceAxes = [3]struct{ along, lines int }{{1, 2}, {0, 2}, {0, 1}}

// faceKinds returns a bit for each face that has a block beyond it, and for each that
// lies on the map's border, in the order of [summary.faces].
func (b *Block) faceKinds() (seams, borders uint) {
	for axis := range b.Axes {
		for side, outermost := range [2]bool{b.Min[axis] == 0, b.Max[axis] == b.Size[axis]} {
			if face := uint(1) << (2*axis + side); outermost && b.Wrap>>axis&1 == 0 {
				borders |= face
			} else {
				seams |= face
			}
		}
	}
	return seams, borders
}

// facesOf returns a bit for each face that a run touches.
func (b *Block) facesOf(z int, r Run) (faces uint) {
	bit := func(touches bool) uint {
		if touches {
			return 1
		}
		return 0
	}
	return bit(r.X0 == 0) | bit(r.X1 == b.extent(0))<<1 | bit(r.Y == 0)<<2 | bit(r.Y == b.extent(1)-1)<<3 | bit(z == 0)<<4 | bit(z == b.extent(2)-1)<<5
}

// decodedSummary is a [BlockSummary], decoded. The ids of its pieces are their first cells,
// and its runs are in the map's coordinates, by line and then along it.
type decodedSummary struct {
	Block
	summary
	// starts has the number of the block's regions, open or not, that start in each row.
	starts []int64
}

// Summarize returns the summary of a block.
func (b Block) Summarize(p BlockPieces) (BlockSummary, error) {
	s, _, err := b.scan(p)
	if err != nil {
		return nil, err
	}
	return s.encode(), nil
}

// scan returns the block's summary, and each piece as if it were whole. Number is
// then the piece's rank in its row.
func (b *Block) scan(p BlockPieces) (*decodedSummary, []Whole, error) {
	if err := b.validate(); err != nil {
		return nil, nil, err
	}
	if p.Runs == nil {
		return nil, nil, errors.New("the pieces have no Runs")
	}
	s := &decodedSummary{Block: *b, starts: make([]int64, b.rows())}
	seams, borders := b.faceKinds()
	var pieces []Whole
	for z, r := range p.Runs {
		if uint(z) >= uint(b.extent(2)) || uint(r.Y) >= uint(b.extent(1)) || r.X0 < 0 || r.X0 >= r.X1 || r.X1 > b.extent(0) || uint(r.Region-1) > uint(len(pieces)) {
			return nil, nil, fmt.Errorf("the run %+v of slice %d is outside the block, or its piece is out of order", r, z)
		}
		if r.Region > len(pieces) {
			starts := &s.starts[z*b.extent(1)+r.Y]
			pieces = append(pieces, Whole{Number: *starts, First: b.cell(r.X0, r.Y, z), Enclosed: true})
			*starts++
		}
		piece, faces := &pieces[r.Region-1], b.facesOf(z, r)
		piece.Area += int64(r.X1 - r.X0)
		if faces&borders != 0 {
			piece.Enclosed = false
		}
		if faces&seams != 0 {
			piece.AtSeam = true
			s.addRun(faces&seams, z, r, p.Key)
		}
	}
	atSeams := indexPieces(nil, make([]uint32, len(pieces)), s.left, s.right, s.top, s.bottom, s.front, s.back)
	s.open = make([]piece, len(atSeams))
	for i, at := range atSeams {
		w := &pieces[at]
		s.open[i] = piece{id: w.First, tally: tally{area: w.Area}, rank: int32(w.Number), onBorder: !w.Enclosed}
	}
	return s, pieces, nil
}

// addRun adds a run to some faces. To those across x it gives one cell.
func (s *decodedSummary) addRun(faces uint, z int, r Run, key func(x, y, z int) uint64) {
	run := edgeRun{piece: uint32(r.Region - 1)}
	if key != nil {
		run.key = key(r.X0, r.Y, z)
	}
	from, to := [3]int{r.X0, r.Y, z}, [3]int{r.X1, r.Y + 1, z + 1}
	for i, face := range s.faces() {
		if faces>>i&1 != 0 {
			along, lines := faceAxes[i/2].along, faceAxes[i/2].lines
			run.x0, run.x1, run.line = int32(s.Min[along]+from[along]), int32(s.Min[along]+to[along]), int32(s.Min[lines]+from[lines])
			*face = appendJoined(*face, run)
		}
	}
}

// appendJoined appends a run to a face, or lengthens the last if it goes on from there.
func appendJoined(face []edgeRun, run edgeRun) []edgeRun {
	if len(face) > 0 {
		if last := &face[len(face)-1]; last.x1 == run.x0 && last.line == run.line && last.piece == run.piece {
			last.x1 = run.x1
			return face
		}
	}
	return append(face, run)
}

// Wholes returns the region of each of a block's pieces, that of piece 1 first. They
// must be the pieces that were summarized, and o what [ResolveBlocks] gave for that summary.
func (b Block) Wholes(p BlockPieces, o BlockOutcome) ([]Whole, error) {
	s, pieces, err := b.scan(p)
	if err != nil {
		return nil, err
	}
	known, err := o.decode(s)
	if err != nil {
		return nil, err
	}
	numbered, open := known.before, known.open
	for i := range pieces {
		w := &pieces[i]
		first := w.First
		if w.AtSeam {
			*w, open = open[0], open[1:]
			w.AtSeam = true
		}
		if w.First == first {
			last := &numbered[b.rowOf(first)]
			*last++
			w.Number = *last
		}
	}
	return pieces, nil
}
