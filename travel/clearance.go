package travel

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/parallel"
)

// Clearance returns the cells of open that are at least radius from every
// closed cell: those where a round robot fits. Distances are Euclidean, from
// centre to centre, and the edge of the map is no wall. Of the options,
// CellWidth, CellHeight, Open, Workers and MaxMemory apply.
//
// It takes O(cells) time, whatever the radius.
func Clearance(open *grid.Mask, radius float64, o Options) (*grid.Mask, error) {
	set, err := o.moves()
	if err != nil {
		return nil, err
	}
	if !(radius >= 0) {
		return nil, fmt.Errorf("the clearance, %v, is not a number from 0 up", radius)
	}
	if open == nil {
		return nil, errNilMask
	}
	width, height := open.Width(), open.Height()
	if err := o.checkOpen(width, height); err != nil {
		return nil, err
	}
	rows := min(float64(height), radius/set.Length[moves.South]+2) // that a disc reaches
	columnBytes := 4.0
	if rows <= math.MaxUint8 {
		columnBytes = 1 // which matters on a map of a few long rows
	}
	need := float64(height)*float64((width+63)/64*8) + 2*columnBytes*float64(width) + 8*rows
	if err := budget.New(o.MaxMemory).Take("the clearance", budget.Bytes(need)); err != nil {
		return nil, err
	}
	e := erosion{open: open, also: cmp.Or(o.Open, open), result: open.Clone()}
	if err := e.result.And(e.also); err != nil {
		return nil, err
	}
	if e.spans = discSpans(radius, &set, width, int(rows)); len(e.spans) == 1 {
		return e.result, nil
	}
	parallel.For(parallel.Workers(o.Workers), 2, func(_, pass int) {
		if columnBytes == 1 {
			clearNearWalls[uint8](&e, pass == 1)
		} else {
			clearNearWalls[uint32](&e, pass == 1)
		}
	})
	return e.result, nil
}

// erosion is the work of [Clearance]. A cell is open if both masks have it.
type erosion struct {
	open, also, result *grid.Mask
	spans              []int
}

// discSpans returns, for each number of rows from a wall, how many cells from
// its column on are too near it. The list ends with its first 0.
func discSpans(radius float64, set *moves.Set, width, height int) []int {
	// A cell at the very radius stays open, though 3 × 0.7 rounds below 2.1.
	limit := radius * radius * (1 - 1e-12)
	spans := make([]int, 0, height+1)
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
	return append(spans, 0)
}

// clearNearWalls clears the cells that are too near a wall in their own row or an
// earlier one. Only the latest wall of each column matters, and it covers a
// span of the row, so a pass to the right and one to the left find them all.
// T must hold the number of spans. The upward and the downward call may run at once.
func clearNearWalls[T uint8 | uint32](e *erosion, upward bool) {
	width, height := e.open.Width(), e.open.Height()
	spans, far := e.spans, len(e.spans)-1
	rowsSince := make([]T, width)
	fillCells(rowsSince, T(far))
	for y := range height {
		if upward {
			y = height - 1 - y
		}
		cells, also, result := e.open.Row(y), e.also.Row(y), e.result.Row(y)
		var anyNear uint64
		left := 0 // cells that the spans so far still cover
		for i, word := range cells {
			word &= also[i]
			var near uint64
			since := rowsSince[i*64 : min(i*64+64, width)]
			for bit := range since {
				rows := min(int(since[bit])+1, far) * int(word>>(bit&63)&1)
				since[bit], left = T(rows), max(left-1, spans[rows])
				near |= uint64(-left) >> 63 << (bit & 63)
			}
			clearCells(&result[i], near)
			anyNear |= near
		}
		if anyNear == 0 || width == 1 {
			continue // No span reaches to the left.
		}
		left = 0
		for i := len(cells) - 1; i >= 0; i-- {
			var near uint64
			for x := min(i*64+64, width) - 1; x >= i*64; x-- {
				left = max(left-1, spans[rowsSince[x]])
				near = near<<1 | uint64(-left)>>63
			}
			clearCells(&result[i], near)
		}
	}
}

func clearCells(word *uint64, cells uint64) {
	if atomic.LoadUint64(word)&cells != 0 {
		atomic.AndUint64(word, ^cells)
	}
}
