package edt

import (
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/simd"
)

const (
	blockWidth = 32
	// farRows is the distance in a column that has no source. Its square is below 2³¹,
	// so two squares add up within 32 bits.
	farRows = 46340
)

// suitsBlocks reports whether a blockSearch is exact on such a map, and faster than an envelope.
func suitsBlocks(width, height int, m metric) bool {
	return simd.Vector() && m.across == m.down && width >= blockWidth && math.Hypot(float64(width+2*blockWidth), float64(height)) < farRows
}

// blockSearch is the second pass for distances alone, on square cells, in a form
// that vector kernels can run. An envelope spends its time on branches that no
// processor can predict.
//
// The column of the nearest source never moves left as one goes right. So that
// column is found for the first cell of each block, by divide and conquer, and a
// block then tries every column from its own to that of the next. The blocks of a
// row try about one column a cell. The division has at most 11 levels, each of which
// reads the row once at most.
type blockSearch struct {
	width int
	// heights has the squared distance to the nearest source in each column, and
	// squares that to the nearest of all in the last row.
	heights, squares []uint32
	// parabola[centre+d] is d².
	parabola []uint32
	centre   int
	// owners has the column of the source nearest to the start of each block, and to the end of the last.
	owners []int32
}

func newBlockSearch(columns int) *blockSearch {
	width := roundUp(columns, blockWidth)
	s := &blockSearch{
		width:   columns,
		heights: make([]uint32, width+lanes), squares: make([]uint32, width),
		parabola: make([]uint32, 2*(width+lanes)), centre: width + lanes,
		owners: make([]int32, width/blockWidth+1),
	}
	fill(s.heights, farRows*farRows)
	for i := range s.parabola {
		s.parabola[i] = uint32((i - s.centre) * (i - s.centre))
	}
	return s
}

// search turns heights into squares, so many rows below the last row.
func (s *blockSearch) search(rowsOn int) {
	s.findOwners(rowsOn)
	searchBlocks(s.squares, s.heights, s.parabola, s.centre, s.owners)
}

// blockRows returns the second pass of a map, by a blockSearch.
func blockRows[T float32 | float64](distances *grid.Grid[T], m metric) rowPass {
	s, last := newBlockSearch(distances.Width), -farRows
	return func(y int, above, below []int32) {
		squareGaps(s.heights, above, below, int32(y))
		s.search(y - last)
		takeRoots(distances.Row(y), s.squares, m.wholeLimit(), m.scale)
		last = y
	}
}

func (m metric) wholeLimit() uint32 { return uint32(min(m.limit, math.MaxInt32)) }

// findOwners fills owners, so many rows below the one that squares is of.
func (s *blockSearch) findOwners(rowsOn int) {
	blocks, lastColumn := len(s.owners)-1, s.width-1
	find := func(block, from, to int) {
		x := block * blockWidth
		// No cell is much farther from a source than one near it is.
		reach := int(math.Sqrt(float64(s.squares[max(x-1, 0)]))) + rowsOn + 1
		from, to = max(from, x-reach), min(to, x+reach)
		if s.heights[x] == 0 {
			from = x
		} else if from < to {
			n := roundUp(to+1-from, lanes)
			from += leastSum(s.heights[from:from+n], s.parabola[s.centre+from-x:])
		}
		s.owners[block] = int32(from)
	}
	find(0, 0, lastColumn)
	find(blocks, int(s.owners[0]), lastColumn)
	for step := 1 << bits.Len(uint(blocks)) >> 1; step > 0; step >>= 1 {
		for block := step; block < blocks; block += 2 * step {
			find(block, int(s.owners[block-step]), int(s.owners[min(block+step, blocks)]))
		}
	}
}
