package region

import (
	"context"
	"errors"
	"math"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/progress"
	"github.com/gridflood/gridflood/internal/simd"
)

// editable is the values of a map that a sieve or a fill changes in place.
type editable interface {
	values
	// paintKeys gives each run the value whose key its region has.
	paintKeys(y int, runs []rowRun, keys []uint64)
	rimKey(gaps, data *grid.Mask, x, y int, conn grid.Conn) (key uint64, found bool)
	flood(c *editCall, data, raised *grid.Mask, conn grid.Conn) (heightsBefore, error)
}

func editableOf(g any) (editable, error) {
	v, _, err := valuesOf(g)
	if err != nil {
		return nil, err
	}
	return v.(editable), nil
}

func (v *valueGrid[T]) paintKeys(y int, runs []rowRun, keys []uint64) {
	row := (*grid.Grid[T])(v).Row(y)
	for _, run := range runs {
		value := T(keys[run.region])
		if v.isFloat() {
			value = T(math.Float64frombits(keys[run.region]))
		}
		for x := run.x0; x < run.x1; x++ {
			row[x] = value
		}
	}
}

// rowRun is the cells x0 to x1-1 of some row.
type rowRun struct {
	x0, x1 int32
	region uint32
}

func (r rowRun) length() float64 { return float64(r.x1 - r.x0) }

// editCall is the context and the memory of a sieve or a fill.
type editCall struct {
	ctx    context.Context
	memory budget.Account
	// labelling is the part of memory that has been taken for a Finder.
	labelling int64
	walker    worker
	rows      [2][]rowRun
}

// beginFill checks the arguments of a fill, and returns the cells that have data.
func (f *Finder) beginFill(ctx context.Context, values any, data *grid.Mask, o Options) (*editCall, editable, *grid.Mask, error) {
	if o.Wrap != 0 || o.Labels {
		return nil, nil, nil, errors.New("filling by value or by height takes neither Wrap nor Labels")
	}
	v, err := editableOf(values)
	if err != nil {
		return nil, nil, nil, err
	}
	c := &editCall{ctx: ctx}
	c.memory.Open("filling", o.MaxMemory)
	data, err = f.selection(data, v, o)
	return c, v, data, err
}

func (c *editCall) newMask(width, height int) (*grid.Mask, error) {
	if !c.memory.Take(8 * int64(simd.Words(width)) * int64(height)) {
		return nil, c.memory.Err()
	}
	return grid.NewMask(width, height), nil
}

// label is Finder.find, paid for from the call's memory. It counts the runs only if
// the worst map would take much of that.
func (c *editCall) label(f *Finder, m *grid.Mask, v values, o Options) (*Set, error) {
	load := Workload{Width: m.Width(), Rows: m.Height(), ByValue: v != nil}
	need := load.memory(o, load.mostRuns(), false)
	if need > c.labelling && need > c.memory.From.Left()/16 {
		need = load.memory(o, countRuns(m, v), false)
	}
	if need > c.labelling {
		if !c.memory.Take(need - c.labelling) {
			return nil, c.memory.Err()
		}
		c.labelling = need
	}
	return &f.set, f.set.find(c.ctx, m, v, o)
}

// eachRow hands over the runs of each row of s, with region 0 for those that a filter
// dropped. visit may change them, and they stay until the next row has been visited.
func (c *editCall) eachRow(s *Set, visit func(y int, runs []rowRun)) error {
	w, work := &c.walker, progress.New(c.ctx, nil)
	for i := range s.bands {
		b := &s.bands[i]
		for table := s.beginRegions(w, b); w.y+1 < b.y1; {
			w.next()
			table = w.label(table)
			spans, runs := w.spans(w.cells), c.rows[0][:0]
			if !grow(&c.memory, &runs, len(spans)) {
				return c.memory.Err()
			}
			runs = runs[:len(spans)]
			labels := w.labels[1:][:len(spans)]
			var before int32
			for i, span := range spans {
				runs[i], before = rowRun{span.X + 1 - (span.A - before), span.X + 1, labels[i]}, span.A
			}
			c.rows = [2][]rowRun{c.rows[1], runs}
			visit(w.y, runs)
			if err := work.Add(len(runs) + s.words); err != nil {
				return err
			}
		}
	}
	return nil
}

// grow is budget.Grow, and gives back the memory that the list leaves.
func grow[T any](memory *budget.Account, list *[]T, n int) bool {
	old := *list
	if !budget.Grow(memory, list, n) {
		return false
	}
	if cap(*list) != cap(old) {
		memory.Return(int64(cap(old)) * int64(unsafe.Sizeof(old[0])))
	}
	return true
}
