package region

import (
	"context"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/cells"
)

// Depressions is what [FillDepressions] raised. A depression is a region of raised
// cells, which all come to one level.
type Depressions struct {
	Changes
	// Volume is the sum of the cells' rises. GroundVolume weighs each by its
	// area on Options.Ground if there is one, and is otherwise the same.
	Volume, GroundVolume float64

	before heightsBefore
}

// Depth returns how far the cell x, y rose. The cell must be on the map, and the
// heights as they were left.
func (d *Depressions) Depth(x, y int) float64 {
	if !d.Mask.At(x, y) {
		return 0
	}
	return d.before.rise(y, x, x+1)
}

// FillDepressions raises each cell of heights, in place, to the level at which water
// would leave it. Water steps between neighbours, and leaves from any cell that is on
// the border or beside one without data. The cells with data are those that are set
// in data, or all if it is nil, less those that are NaN. Others are left as they are.
// The filters of o choose which depressions are filled. It cannot wrap.
//
// This is filling sinks in a digital elevation model, or reconstruction by erosion.
// The method is Priority-Flood, in time linear in the cells for a given type. It
// holds a copy of the heights, whose slice can have up to 2³¹ cells.
func FillDepressions[T grid.Number](heights *grid.Grid[T], data *grid.Mask, o Options) (*Depressions, error) {
	return new(Finder).FillDepressions(context.Background(), heights, data, o)
}

// FillDepressions is the function [FillDepressions] for a *grid.Grid of any
// [grid.Number]. It stops early if ctx is cancelled. After an error, some cells
// may have been raised.
func (f *Finder) FillDepressions(ctx context.Context, heights any, data *grid.Mask, o Options) (*Depressions, error) {
	c, v, data, err := f.beginFill(ctx, heights, data, o)
	if err != nil {
		return nil, err
	}
	raised, err := c.newMask(data.Width(), data.Height())
	if err != nil {
		return nil, err
	}
	d := new(Depressions)
	if d.before, err = v.flood(c, data, raised, o.Conn); err != nil {
		return nil, err
	}
	set, err := c.label(f, raised, nil, o)
	if err != nil {
		return nil, err
	}
	if d.Mask, err = c.newMask(data.Width(), data.Height()); err != nil {
		return nil, err
	}
	d.Regions = int64(set.Len())
	err = c.eachRow(set, func(y int, runs []rowRun) {
		volume, cell := 0.0, cellArea(o.Ground, y)
		for _, run := range runs {
			if run.region == 0 {
				d.before.restore(y, int(run.x0), int(run.x1))
				continue
			}
			d.add(y, run, cell)
			volume += d.before.rise(y, int(run.x0), int(run.x1))
		}
		d.Volume, d.GroundVolume = d.Volume+volume, d.GroundVolume+float64(volume*cell)
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

// heightsBefore compares the cells x0 to x1-1 of a row with what they were.
type heightsBefore interface {
	// rise returns the sum of their rises.
	rise(y, x0, x1 int) float64
	restore(y, x0, x1 int)
}

type heightCopy[T grid.Number] struct{ now, before *grid.Grid[T] }

func (h heightCopy[T]) rise(y, x0, x1 int) (sum float64) {
	now := h.now.Row(y)[x0:x1]
	for x, before := range h.before.Row(y)[x0:x1] {
		if (*valueGrid[T])(h.now).isFloat() {
			sum += float64(now[x]) - float64(before)
		} else {
			sum += float64(uint64(now[x]) - uint64(before))
		}
	}
	return sum
}

func (h heightCopy[T]) restore(y, x0, x1 int) { copy(h.now.Row(y)[x0:x1], h.before.Row(y)[x0:x1]) }

// flood fills every depression, and sets the cells that it raises in raised.
func (v *valueGrid[T]) flood(c *editCall, data, raised *grid.Mask, conn grid.Conn) (heightsBefore, error) {
	now := (*grid.Grid[T])(v)
	if now.Width < 3 || now.Height < 3 {
		return nil, c.ctx.Err() // All cells are on the border.
	}
	if span := int64(now.Height+2) * int64(now.Stride); span >= math.MaxInt32 {
		return nil, fmt.Errorf("%w: depressions can be filled in a little under 2³¹ cells, and the map spans %d", grid.ErrTooLarge, span)
	}
	before := &grid.Grid[T]{Cells: budget.Resize[T](&c.memory, nil, now.Width*now.Height), Width: now.Width, Height: now.Height, Stride: now.Width}
	if err := c.memory.Err(); err != nil {
		return nil, err
	}
	for y := range now.Height {
		copy(before.Row(y), now.Row(y))
	}
	held := c.memory.Held()
	if err := priorityFlood(c, now, data, conn); err != nil {
		return nil, err
	}
	c.memory.Return(c.memory.Held() - held)
	for y := range now.Height {
		cells.Equal(raised.Row(y), now.Row(y), before.Row(y))
	}
	raised.Invert()
	return heightCopy[T]{now, before}, nil
}
