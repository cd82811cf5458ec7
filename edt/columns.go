package edt

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
)

// The first pass finds the nearest source above and below each cell. It works on a
// band of rows at a time, so that its answers stay in the cache for the second.

const (
	bandHeight = 32
	// noneAbove and noneBelow stand for the row of a source that is not there.
	noneAbove, noneBelow = -maxSide, math.MaxInt32
)

func bandsIn(height, bandHeight int) int { return (height-1)/bandHeight + 1 }

// columns is what each band must know of the others.
type columns struct {
	sources    *grid.Mask
	bandHeight int
	// above and below have a row for each band. It holds, for each column, the row
	// of the last source up to the band's end, and of the first from its start.
	above, below *grid.Grid[int32]
}

func newColumns(ctx context.Context, sources *grid.Mask, bandHeight, workers int) *columns {
	width, bands := roundUp(sources.Width(), lanes), bandsIn(sources.Height(), bandHeight)
	c := &columns{sources, bandHeight, grid.New[int32](width, bands), grid.New[int32](width, bands)}
	parallel.For(workers, 2, func(_, pass int) {
		if pass == 0 {
			c.carry(ctx, c.above, noneAbove, 0, 1)
		} else {
			c.carry(ctx, c.below, noneBelow, bands-1, -1)
		}
	})
	return c
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// carry fills a table from the band first on, in the direction step.
func (c *columns) carry(ctx context.Context, table *grid.Grid[int32], none int32, first, step int) {
	seen := make([]uint64, len(c.sources.Row(0)))
	for band := first; band >= 0 && band < table.Height && ctx.Err() == nil; band += step {
		rows := table.Row(band)
		inherit(rows, table, band-step, none)
		clear(seen)
		top, end := c.rowsOf(band)
		for n := range end - top {
			y := top + n
			if step > 0 {
				y = end - 1 - n
			}
			for i, word := range c.sources.Row(y) {
				for fresh := word &^ seen[i]; fresh != 0; fresh &= fresh - 1 {
					rows[i*64+bits.TrailingZeros64(fresh)] = int32(y)
				}
				seen[i] |= word
			}
		}
	}
}

// inherit copies a band's row of a table, or fills rows with none if there is no such band.
func inherit(rows []int32, table *grid.Grid[int32], band int, none int32) {
	if band >= 0 && band < table.Height {
		copy(rows, table.Row(band))
	} else {
		fill(rows, none)
	}
}

func fill[T any](cells []T, value T) {
	for i := range cells {
		cells[i] = value
	}
}

func (c *columns) rowsOf(band int) (top, end int) {
	return band * c.bandHeight, min((band+1)*c.bandHeight, c.sources.Height())
}

func (c *columns) anySource() bool {
	return slices.ContainsFunc(c.below.Row(0), func(row int32) bool { return row != noneBelow })
}

// A rowPass finishes row y, given for each column the rows of the nearest sources at
// or above it, and at or below it.
type rowPass func(y int, above, below []int32)

// sweep is a worker's memory for the first pass.
type sweep struct{ above, below []int32 }

// band hands the rows of a band to finish, from the top.
func (s *sweep) band(ctx context.Context, c *columns, band int, finish rowPass) {
	top, end := c.rowsOf(band)
	width := c.above.Width
	s.above, s.below = mem.Resize(s.above, width), mem.Resize(s.below, width*min(c.sources.Height(), c.bandHeight))
	below := func(y int) []int32 { return s.below[(y-top)*width:][:width] }

	inherit(below(end-1), c.below, band+1, noneBelow)
	for y := end - 1; y >= top; y-- {
		markSources(below(y), below(min(y+1, end-1)), c.sources.Row(y), int32(y))
	}
	inherit(s.above, c.above, band-1, noneAbove)
	const longRow = 1 << 15 // worth a look at the context of its own
	for y := top; y < end && (width < longRow || ctx.Err() == nil); y++ {
		markSources(s.above, s.above, c.sources.Row(y), int32(y))
		finish(y, s.above, below(y))
	}
}
