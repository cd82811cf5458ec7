package volume

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/progress"
	"github.com/gridflood/gridflood/internal/simd"
)

// StepOptions says how far [Steps] goes, and what else it finds. The zero value has no limit.
type StepOptions struct {
	// Max, if set, leaves the cells that are more steps away unreached.
	Max *float64
	// Nearest, if set, holds a number at each source. Every other cell that is reached
	// gets that of its nearest source, and of equally near ones the least. The rest are left.
	Nearest *grid.Grid[int32]
	// MaxMemory, unless 0, limits the bytes that a call allocates: a bit for each cell, and
	// those of the front. Past it, the call ends with a *grid.MemoryError.
	MaxMemory int64
}

// Steps sets each cell of steps to the fewest steps, through faces and within open.Mask,
// that lead to it from a cell of sources. A cell that is closed or unreached gets +Inf,
// and a source that is closed is passed over. It is a breadth-first search, in O(cells) time.
func Steps[T float32 | float64](ctx context.Context, open Volume, sources *grid.Mask, steps *grid.Grid[T], o StepOptions) error {
	if open.Values != nil {
		return errors.New("steps go through a mask, and take no Values")
	}
	s, err := newStack(open)
	if err != nil {
		return err
	}
	if err = cmp.Or(checkLimit(o.MaxMemory), s.check("the mask of sources", sources), s.check("the grid of steps", steps)); err == nil && o.Nearest != nil {
		err = s.check("the grid of nearest sources", o.Nearest)
	}
	limit := math.Inf(1)
	if o.Max != nil {
		if limit = *o.Max; !(limit >= 0) {
			return fmt.Errorf("the greatest number of steps, %v, is not a number from 0 up", limit)
		}
	}
	if err != nil || s.empty() {
		return err
	}
	f := &front{stack: s, nearest: o.Nearest, work: progress.New(ctx, nil)}
	f.memory.Open("the search", o.MaxMemory)
	if err := f.start(sources); err != nil {
		return err
	}
	for y := range steps.Height {
		row := steps.Row(y)
		for x := range row {
			row[x] = T(math.Inf(1))
		}
	}
	for level := 0.0; len(f.cells) > 0; level++ {
		for _, c := range f.cells {
			steps.Cells[f.rowOf(c)*steps.Stride+int(c.x)] = T(level)
		}
		if level+1 > limit {
			break
		}
		if err := f.advance(); err != nil {
			return err
		}
	}
	return nil
}

// front is the cells of one level of a search, by rising number of their nearest source.
// So the first to reach a cell has the least.
type front struct {
	*stack
	nearest *grid.Grid[int32]
	// unseen has the open cells that are not reached, in rows of stride bits. There are
	// zeros all round, so a step needs no test for the border.
	unseen      []uint64
	stride      int
	cells, next []frontCell
	memory      budget.Account
	work        progress.Counter
}

type frontCell struct{ x, y, z, number int32 }

func (f *front) rowOf(c frontCell) int { return int(c.z)*f.height + int(c.y) }

func (f *front) bitOf(c frontCell) int {
	return ((int(c.z)+1)*(f.height+1)+int(c.y))*f.stride + int(c.x)
}

func (f *front) start(sources *grid.Mask) error {
	f.stride = 64 * (f.width/64 + 1)
	if f.unseen = budget.Zeroed[uint64](&f.memory, nil, f.stride/64*(f.height+1)*(f.Depth+2)); len(f.unseen) == 0 {
		return f.memory.Err()
	}
	for row := range f.rows() {
		c := frontCell{y: int32(row % f.height), z: int32(row / f.height)}
		unseen := f.unseen[f.bitOf(c)/64:]
		for i, open := range f.Mask.Row(row) {
			here := open & sources.Row(row)[i]
			if unseen[i] = open &^ here; here != 0 && !budget.Grow(&f.memory, &f.cells, 64) {
				return f.memory.Err()
			}
			for ; here != 0; here &= here - 1 {
				if c.x = int32(64*i + simd.LowestBit(here)); f.nearest != nil {
					c.number = f.nearest.At(int(c.x), row)
				}
				f.cells = append(f.cells, c)
			}
		}
		if err := f.work.Add(f.width); err != nil {
			return err
		}
	}
	if f.nearest != nil {
		slices.SortStableFunc(f.cells, func(a, b frontCell) int { return cmp.Compare(a.number, b.number) })
	}
	return nil
}

// advance moves the front on by one step.
func (f *front) advance() error {
	const batch = 1024
	unseen, row, slice := f.unseen, f.stride, f.stride*(f.height+1)
	f.next = f.next[:0]
	for cells := range slices.Chunk(f.cells, batch) {
		if !budget.Grow(&f.memory, &f.next, 6*len(cells)) {
			return f.memory.Err()
		}
		next, n := f.next[:cap(f.next)], len(f.next)
		// Every neighbour is written, and stays if it was unseen, so nothing hangs on a branch.
		visit := func(at int, c frontCell) {
			word, shift := &unseen[uint(at)/64], uint(at)%64
			next[n] = c
			n += int(*word >> shift & 1)
			*word &^= 1 << shift
		}
		for _, c := range cells {
			at := f.bitOf(c)
			visit(at-slice, frontCell{c.x, c.y, c.z - 1, c.number})
			visit(at-row, frontCell{c.x, c.y - 1, c.z, c.number})
			visit(at-1, frontCell{c.x - 1, c.y, c.z, c.number})
			visit(at+1, frontCell{c.x + 1, c.y, c.z, c.number})
			visit(at+row, frontCell{c.x, c.y + 1, c.z, c.number})
			visit(at+slice, frontCell{c.x, c.y, c.z + 1, c.number})
		}
		f.next = next[:n]
		if err := f.work.Add(len(cells)); err != nil {
			return err
		}
	}
	f.cells, f.next = f.next, f.cells
	for i := 0; f.nearest != nil && i < len(f.cells); i++ {
		c := f.cells[i]
		f.nearest.Set(int(c.x), f.rowOf(c), c.number)
	}
	return nil
}
