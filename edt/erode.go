package edt

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/progress"
)

// Erode returns the cells of m that are at least radius from every cell that m
// lacks. What lies beyond the edge of the map does not count, nor does o.Max.
//
// It takes O(cells) time, whatever the radius, and beside its result a few bytes
// for each row and column.
func Erode(ctx context.Context, m *grid.Mask, radius float64, o Options) (*grid.Mask, error) {
	if err := o.check(m); err != nil {
		return nil, err
	}
	if o.Depth > 1 {
		return nil, errors.New("erosion takes a map, not a volume")
	}
	if !(radius >= 0) {
		return nil, fmt.Errorf("the radius, %v, is not a number from 0 up", radius)
	}
	width, height := m.Width(), m.Height()
	cellWidth, cellHeight := o.cellSize()
	rows := min(float64(height), radius/cellHeight+2) // that a disc reaches
	columnBytes, pass := 4.0, clearNearWalls[uint32]
	if rows <= math.MaxUint8 {
		columnBytes, pass = 1, clearNearWalls[uint8] // which matters on a map of a few long rows
	}
	need := float64(height)*float64((width+63)/64*8) + 2*columnBytes*float64(width) + 8*rows
	if err := budget.New(o.MaxMemory).Take("the erosion", budget.Bytes(need)); err != nil {
		return nil, err
	}
	kept := m.Clone()
	if spans := discSpans(radius, cellWidth, cellHeight, width, int(rows)); len(spans) > 1 {
		parallel.For(parallel.Workers(o.Workers), 2, func(_, i int) { pass(ctx, m, kept, spans, i == 1) })
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return kept, nil
}

// discSpans returns, for each number of rows from a wall, how many cells from
// its column on are too near it. The list ends with its first 0.
func discSpans(radius, cellWidth, cellHeight float64, width, height int) []int {
	// A cell at the very radius stays open, though 3 × 0.7 rounds below 2.1.
	limit := radius * radius * (1 - rounding)
	spans := make([]int, 0, height+1)
	for dy, span := 0, width; dy < height; dy++ {
		for ; span > 0; span-- {
			across, down := float64(span-1)*cellWidth, float64(dy)*cellHeight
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
func clearNearWalls[T uint8 | uint32](ctx context.Context, open, kept *grid.Mask, spans []int, upward bool) {
	width, height := open.Width(), open.Height()
	far, work := len(spans)-1, progress.New(ctx, nil)
	rowsSince := make([]T, width)
	fill(rowsSince, T(far))
	for y := range height {
		if upward {
			y = height - 1 - y
		}
		if work.Add(width) != nil {
			return
		}
		cells, result := open.Row(y), kept.Row(y)
		var anyNear uint64
		left := 0 // cells that the spans so far still cover
		for i, word := range cells {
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
