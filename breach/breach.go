// Package breach finds the cheapest set of cells to open so that places on a
// map are joined to the outside, to other places, or to each other.
//
// That is the node-weighted Steiner tree problem on a grid, of which the
// least-cost corridor and the fewest walls to remove are cases. The exact method is
// the dynamic programme of Dreyfus and Wagner, pruned by Wong's dual ascent.
//
// A map has open ground, which is free; doors, which cost something to open;
// and walls. A door is paid once, however many places use it, so the answer is
// often cheaper than the places' own best routes put together. [Doors] takes
// kinds of door, and [Costs] a cost for every cell.
//
// Places that open ground already joins form one group. The answer is exact for
// up to 8 groups beside the target. With more it comes from a heuristic, along
// with a bound on what any answer must cost. It is the same on every run.
package breach

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/costs"
	"github.com/gridflood/gridflood/internal/queue"
)

// Door is a kind of door: the cells that hold one, and the cost of opening each.
type Door struct {
	Cells *grid.Mask
	Cost  float64
}

// Options says what to join, and how. The zero value joins every place to the
// outside, through four neighbours.
type Options struct {
	// Conn chooses the neighbours. With Eight, cells that touch at a corner are
	// joined, whatever lies beside them.
	Conn grid.Conn
	// To, if not empty, is the target in place of the outside: each place must
	// be joined to any one of these cells. One that is a door is paid if used.
	To []image.Point
	// Together joins the places to each other, within the map. To must be empty.
	Together bool
	// Walls, if not nil, makes its cells walls, whatever else they are.
	Walls *grid.Mask

	// Heuristic skips the exact search, however few the groups.
	Heuristic bool
	// MaxTotalMemory, unless 0, limits all that a call holds, in bytes. If even
	// the heuristic cannot fit, the error is a *grid.MemoryError. See [Memory].
	MaxTotalMemory int64
	// MaxMemory limits only the tables of the exact search. 0 means what is left
	// of MaxTotalMemory or, without that, 2 GiB. If the tables would grow past
	// either limit, the heuristic's answer is returned, with Plan.OutOfMemory.
	MaxMemory int64
	// Workers is the greatest number of goroutines to use; 0 means all cores.
	Workers int
	// Progress, if not nil, is called now and then on the caller's goroutine,
	// with a rough share of the work done, which rises from 0 to 1.
	Progress func(done float64)
}

// Plan is an answer.
type Plan struct {
	// Found is false if opening every door would not do. Only CutOff is then set.
	Found bool
	// Doors are the cells to open, row by row. A door on which a place lies is
	// always among them.
	Doors []image.Point
	// Cost is the sum of the doors' costs.
	Cost float64
	// Optimal is true if it was proved that no plan is cheaper.
	Optimal bool
	// OutOfMemory is true if the exact search was given up for lack of memory,
	// and so more of it could make the plan Optimal.
	OutOfMemory bool
	// LowerBound is a cost that no plan goes below. It is Cost if Optimal.
	LowerBound float64
	// Groups is the number of separate groups of places, leaving out those that
	// had reached the target already.
	Groups int
	// CutOff lists the places that walls keep from the target, in the order
	// given. With Together those are the places outside the part of the map
	// that holds the most groups; the earliest place decides a tie.
	CutOff []image.Point
}

// Doors returns the cheapest doors to open for the places in from. A cell that
// is neither open nor a door is a wall. A door is one even if open has it too,
// and a cell of several kinds is of the last. A place on a wall is an error.
func Doors(ctx context.Context, open *grid.Mask, doors []Door, from []image.Point, o Options) (*Plan, error) {
	if err := open.Validate(); err != nil {
		return nil, fmt.Errorf("the open cells: %w", err)
	}
	s, err := newDoorMap(open.Width(), open.Height(), o)
	if err != nil {
		return nil, err
	}
	for i, kind := range doors {
		if !(kind.Cost >= 0) || math.IsInf(kind.Cost, 1) {
			return nil, fmt.Errorf("door kind %d costs %v, which is %w: it must be a finite number from 0 up", i, kind.Cost, grid.ErrCost)
		}
		if err := s.doors.Or(kind.Cells); err != nil {
			return nil, fmt.Errorf("door kind %d: %w", i, err)
		}
	}
	if err := cmp.Or(s.open.Or(open), s.open.AndNot(s.doors), s.putUp(o.Walls)); err != nil {
		return nil, err
	}
	s.cost = func(x, y int) float64 {
		i := len(doors) - 1
		for !doors[i].Cells.At(x, y) {
			i--
		}
		return doors[i].Cost
	}
	return s.plan(ctx, from, o)
}

// Costs is [Doors] with a cost for each cell. A cell of cost 0 is open ground,
// one of NaN or +Inf is a wall, and any other is a door. A negative cost is an
// error, unless Options.Walls covers it.
func Costs[T grid.Number](ctx context.Context, cost *grid.Grid[T], from []image.Point, o Options) (*Plan, error) {
	if err := cost.Validate(); err != nil {
		return nil, err
	}
	s, err := newDoorMap(cost.Width, cost.Height, o)
	if err != nil {
		return nil, err
	}
	s.cost = func(x, y int) float64 { return float64(cost.At(x, y)) }
	s.doors.Invert()
	if err := s.putUp(o.Walls); err != nil {
		return nil, err
	}
	least, _, err := costs.Check(ctx, s.doors, cost, 0)
	if err != nil {
		return nil, err
	}
	for y := 0; y < cost.Height && least == 0; y++ {
		open, doors, row := s.open.Row(y), s.doors.Row(y), cost.Row(y)
		for i := range open {
			var free uint64
			for x, c := range row[64*i : min(64*i+64, len(row))] {
				free |= uint64(queue.Bit(c == 0)) << (x & 63)
			}
			open[i], doors[i] = doors[i]&free, doors[i]&^free
		}
	}
	return s.plan(ctx, from, o)
}

func (o *Options) validate() error {
	switch {
	case o.Together && len(o.To) > 0:
		return errors.New("the options To and Together exclude each other")
	case o.MaxMemory < 0 || o.MaxTotalMemory < 0:
		return fmt.Errorf("the memory limit, %d, is negative", min(o.MaxMemory, o.MaxTotalMemory))
	case o.Workers < 0:
		return fmt.Errorf("the number of workers, %d, is negative", o.Workers)
	}
	return o.Conn.Validate()
}
