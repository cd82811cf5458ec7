package travel

import (
	"errors"
	"fmt"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/parallel"
)

// Clearance returns the cells of open that are at least radius from every
// closed cell: those where a round robot fits. Distances are Euclidean, from
// centre to centre, and the edge of the map is no wall. Of the options,
// CellWidth, CellHeight, Open and Workers apply.
//
// The time taken does not depend on the radius.
func Clearance(open *grid.Mask, radius float64, o Options) (*grid.Mask, error) {
	set, err := o.moves()
	if err != nil {
		return nil, err
	}
	if !(radius >= 0) {
		return nil, fmt.Errorf("the clearance, %v, is not a number from 0 up", radius)
	}
	if open, err = copyOpen(open, &o); err != nil {
		return nil, err
	}
	spans := discSpans(radius, &set, open.Width(), open.Height())
	if len(spans) == 0 || open.Width() == 0 {
		return open, nil
	}
	near := [2]*grid.Mask{}
	parallel.For(parallel.Workers(o.Workers), len(near), func(_, half int) {
		near[half] = nearWalls(open, spans, half == 1)
	})
	return open, errors.Join(open.AndNot(near[0]), open.AndNot(near[1]))
}

// copyOpen returns a new mask of the cells that are set in both open and o.Open.
func copyOpen(open *grid.Mask, o *Options) (*grid.Mask, error) {
	if open == nil {
		return nil, errNilMask
	}
	open = open.Clone()
	if o.Open == nil {
		return open, nil
	}
	if o.Open.Width() != open.Width() || o.Open.Height() != open.Height() {
		return nil, fmt.Errorf("the map is %d×%d but the mask of open cells is %d×%d", open.Width(), open.Height(), o.Open.Width(), o.Open.Height())
	}
	return open, open.And(o.Open)
}

// discSpans returns, for each number of rows from a wall, how many cells from
// its column on are too near it. The list ends before the first 0.
func discSpans(radius float64, set *moves.Set, width, height int) []int {
	// A cell at the very radius stays open, though 3 × 0.7 rounds below 2.1.
	limit := radius * radius * (1 - 1e-12)
	var spans []int
	for dy, span := 0, width; dy < height; dy++ {
		for ; span > 0; span-- {
			across, down := float64(span-1)*set.Length[moves.East], float64(dy)*set.Length[moves.South]
			if float64(across*across)+float64(down*down) < limit {
				break
			}
		}
		if span == 0 {
			break
		}
		spans = append(spans, span)
	}
	return spans
}

// nearWalls returns the cells that are too near a wall in their own row or an
// earlier one. Only the latest wall of each column matters, and it covers a
// span of the row, so a pass to the right and one to the left find them all.
func nearWalls(open *grid.Mask, spans []int, upward bool) *grid.Mask {
	width, height := open.Width(), open.Height()
	near := grid.NewMask(width, height)
	far := len(spans)
	spans = append(spans[:far:far], 0)
	rowsSince := make([]int, width)
	for x := range rowsSince {
		rowsSince[x] = far
	}
	for y := range height {
		if upward {
			y = height - 1 - y
		}
		cells, marks := open.Row(y), near.Row(y)
		left := 0 // cells that the spans so far still cover
		for i, word := range cells {
			var marked uint64
			since := rowsSince[i*64 : min(i*64+64, width)]
			for bit := range since {
				since[bit] = min(since[bit]+1, far) * int(word>>(bit&63)&1)
				left = max(left-1, spans[since[bit]])
				marked |= uint64(-left) >> 63 << (bit & 63)
			}
			marks[i] = marked
		}
		left = 0
		for i := len(marks) - 1; i >= 0; i-- {
			var marked uint64
			for x := min(i*64+64, width) - 1; x >= i*64; x-- {
				left = max(left-1, spans[rowsSince[x]])
				marked = marked<<1 | uint64(-left)>>63
			}
			marks[i] |= marked
		}
	}
	return near
}
