package region

import (
	"context"
	"fmt"
	"math"
	"sort"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/progress"
)

// Core is the part of a region that is far from all else.
type Core struct {
	Cells int64
	// Area is that of the cells, in the units of the options.
	Area float64
}

// CoresBytes returns the most memory that [Cores] allocates for so many regions.
func CoresBytes(width, height, count int) int64 {
	return budget.Bytes(coreBytes(width, height, count) + parallelRowBytes*float64(height))
}

func coreBytes(width, height, count int) float64 {
	masks := 2 * 8 * float64((int64(width)+63)/64) * float64(height)
	return masks + 2*8*float64(width) + 16*float64(count) + 1024
}

// Cores returns the core of each region: its cells that are farther than depth,
// centre to centre, from every cell of the map outside it. Other regions are
// outside it, and what lies beyond the edge of the map is not. labels holds the
// regions 1 to count, which need not be connected, and 0 for none. Region n is at
// index n-1.
//
// It is a Euclidean distance transform of all labels at once, of which only the
// threshold is kept. It takes O(cells) time, whatever the depth and the count.
func Cores(ctx context.Context, labels *grid.Grid[uint32], count int, depth float64, o DistanceOptions) ([]Core, error) {
	if !(depth >= 0) {
		return nil, fmt.Errorf("the depth of the edge, %v, is not a number from 0 up", depth)
	}
	memory := budget.New(o.MaxMemory)
	s, err := spacingFor(ctx, labels, count, o, memory)
	if err != nil {
		return nil, err
	}
	if err := memory.Take("the core area", budget.Bytes(coreBytes(labels.Width, labels.Height, count))); err != nil {
		return nil, err
	}
	// A cell at the very depth is no core, though 3 × 0.05 rounds above 0.15.
	limit := depth / s.scale * (depth / s.scale) * (1 + 1e-12)
	var far [2]*grid.Mask
	parallel.For(parallel.Workers(o.Workers), 2, func(_, pass int) {
		far[pass] = (&coreSweep{spacing: s, labels: labels, limit: limit, upward: pass == 1}).run(ctx)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if err := far[0].And(far[1]); err != nil {
		return nil, err
	}

	cores := make([]Core, count)
	for y := range labels.Height {
		row, words, area := labels.Row(y), far[0].Row(y), s.cellArea(y)
		for from, to := 0, 0; from < len(row); from = to {
			cells := int64(0)
			for ; to < len(row) && row[to] == row[from]; to++ {
				cells += int64(words[to>>6] >> (to & 63) & 1)
			}
			if row[from] != 0 {
				core := &cores[row[from]-1]
				core.Cells, core.Area = core.Cells+cells, core.Area+float64(float64(cells)*area)
			}
		}
	}
	return cores, nil
}

// coreSweep finds the cells that are near no other label in their own row or an
// earlier one. Within a row, the nearest other label to a cell is just past an end of
// its run, and that shades the cell's column for some rows on. The shade may run on
// into another region, but only over cells that are nearer still to their own edge.
type coreSweep struct {
	*spacing
	labels *grid.Grid[uint32]
	limit  float64
	upward bool
	// shades has the rows that are within the limit of a cell, from its own on, for each
	// number of columns away. It ends before the first 0.
	shades []int32
}

// rowAt returns the row that the sweep comes to after so many.
func (c *coreSweep) rowAt(step int) int {
	if c.upward {
		return c.labels.Height - 1 - step
	}
	return step
}

func (c *coreSweep) measureShades(step int) {
	c.shades = c.shades[:0]
	y, rows := int32(c.rowAt(step)), c.labels.Height-step
	for columns := range int32(c.labels.Width) {
		isFar := func(on int) bool { return c.square(columns, y, int32(c.rowAt(step+on))) > c.limit }
		if isFar(rows - 1) {
			rows = sort.Search(rows-1, isFar)
		}
		if rows == 0 {
			break
		}
		c.shades = append(c.shades, int32(rows))
	}
}

func (c *coreSweep) run(ctx context.Context) *grid.Mask {
	width, height := c.labels.Width, c.labels.Height
	far, work := grid.NewMask(width, height), progress.New(ctx, nil)
	lit := make([]int32, width) // the step at which each column leaves the shade
	c.shades = make([]int32, 0, width)
	var before []uint32
	var litBefore int32 // that of a shade from the row before
	for step := 0; step < height && width > 0 && work.Add(width) == nil; step++ {
		if step == 0 || c.parallels != nil {
			c.measureShades(step)
		}
		y := c.rowAt(step)
		row, words := c.labels.Row(y), far.Row(y)
		if step == 0 {
			before = row
		}
		c.shadeRunEnds(lit, row, step)
		for x, label := range row {
			until := lit[x]
			if label != before[x] {
				until = max(until, litBefore)
			}
			lit[x] = until
			words[x>>6] |= uint64(uint32(until-int32(step)-1)>>31) << (x & 63)
		}
		before, litBefore = row, c.litAt(step, 0)
	}
	return far
}

// litAt returns the step at which the shade ends that a cell of this step casts so many columns away.
func (c *coreSweep) litAt(step, columns int) int32 {
	return int32(min(int64(step)+int64(c.shades[columns]), math.MaxInt32))
}

func (c *coreSweep) shadeRunEnds(lit []int32, row []uint32, step int) {
	for from, to := 0, 0; from < len(row); from = to {
		for to < len(row) && row[to] == row[from] {
			to++
		}
		if row[from] == 0 {
			continue
		}
		for in := range min(to-from, len(c.shades)-1) {
			until := c.litAt(step, in+1)
			if from > 0 {
				lit[from+in] = max(lit[from+in], until)
			}
			if to < len(row) {
				lit[to-1-in] = max(lit[to-1-in], until)
			}
		}
	}
}
