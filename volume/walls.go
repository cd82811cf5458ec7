package volume

import (
	"context"
	"errors"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/cells"
	"github.com/gridflood/gridflood/internal/progress"
	"github.com/gridflood/gridflood/region"
)

// FillHolesByValue fills the cavities of a label image or a classified volume, in place
// in gaps.Values. A cavity is an enclosed region of the cells of gaps.Mask, or if that is
// nil of the zeros. It takes the value around it, if its neighbours on its outer side all
// hold one value that is not NaN and, unless data is nil, are all set in data. Islands in
// a cavity do not count, and stay. The filters choose which cavities are tried. After an
// error the values are as they were.
//
// The time is nearly linear in the cells, however many values there are. If a cavity has
// neighbours that differ, telling its wall from its islands takes 4 bytes a cell.
func FillHolesByValue(ctx context.Context, gaps Volume, data *grid.Mask, o Options) (region.Changes, error) {
	if gaps.Values == nil || o.Labels {
		return region.Changes{}, errors.New("filling by value needs Values, and takes no Labels")
	}
	s, err := stackFor(gaps, o)
	if err == nil && data != nil {
		err = s.check("the mask of data", data)
	}
	if err != nil {
		return region.Changes{}, err
	}
	f := &filler{stack: s, cells: s.values, data: data, conn: o.Conn, workers: o.Workers, memory: budget.New(o.MaxMemory)}
	filled, err := s.newMask(f.memory)
	if err == nil && !s.empty() {
		err = f.findCavities(ctx, o)
	}
	if err == nil {
		err = f.checkWalls(ctx)
	}
	if err != nil {
		return region.Changes{}, err
	}
	return changes(filled, f.fill(filled)), nil
}

// filler fills cavities by value. Its stack is that of the gaps, with no values.
type filler struct {
	*stack
	cells   values
	data    *grid.Mask
	conn    Conn
	workers int
	memory  *budget.Budget
	// runs has those of the cavities, in order, in a list for each slab.
	runs     [][]cavityRun
	cavities []cavity
}

// cavityRun is the cells [x0, x1) of a row of the whole grid.
type cavityRun struct {
	row    int
	x0, x1 int32
	cavity uint32
}

type cavity struct {
	// The cell before the cavity's first is in its wall.
	wallRow int
	wallX   int32
	// mixed is set if a neighbour that counts lacks the key of that cell.
	mixed bool
	key   uint64
}

const bytesPerRun, bytesPerCavity = 2 * 24, 24

func (f *filler) findCavities(ctx context.Context, o Options) (err error) {
	if f.Mask == nil {
		if f.Mask, err = f.newMask(f.memory); err != nil {
			return err
		}
		for y := range f.rows() {
			f.cells.zerosOfRow(f.Mask.Row(y), y)
		}
	}
	f.values, o.Enclosed = nil, true
	n, err := number(ctx, f.stack, o, f.memory, nil)
	if err != nil {
		return err
	}
	f.runs = make([][]cavityRun, n.slabs)
	err = n.revisit(ctx, func(slab, z int, pieces *region.Set) error {
		regions, runs := n.regionsOf(z), f.runs[slab]
		for run := range pieces.Runs() {
			if number := regions[run.Region-1]; number != 0 {
				runs = append(runs, cavityRun{z*f.height + run.Y, int32(run.X0), int32(run.X1), number - 1})
			}
		}
		added := len(runs) - len(f.runs[slab])
		f.runs[slab] = runs
		return f.memory.Take("the cavities", bytesPerRun*int64(added))
	})
	if err == nil {
		err = f.memory.Take("the cavities", bytesPerCavity*int64(n.count))
	}
	if err != nil {
		return err
	}
	f.cavities = make([]cavity, 0, n.count)
	for run := range f.eachRun {
		if int(run.cavity) == len(f.cavities) { // They are numbered by their first cells.
			f.cavities = append(f.cavities, cavity{wallRow: run.row, wallX: run.x0 - 1, key: f.cells.key(int(run.x0)-1, run.row)})
		}
	}
	return nil
}

func (f *filler) eachRun(yield func(cavityRun) bool) {
	for _, runs := range f.runs {
		for _, run := range runs {
			if !yield(run) {
				return
			}
		}
	}
}

// checkWalls finds the cavities whose walls are mixed. Most have one value all round,
// islands included. For the rest it labels what is no gap, with the connectivity that a
// cavity cuts: then a wall lies in one region, and its islands in others.
func (f *filler) checkWalls(ctx context.Context) error {
	if anyMixed, err := f.markMixed(ctx, nil); err != nil || !anyMixed {
		return err
	}
	solid, o := stack{Volume: Volume{Depth: f.Depth}, width: f.width, height: f.height}, Options{Workers: f.workers}
	if f.conn == Six {
		o.Conn = TwentySix
	}
	var err error
	if solid.Mask, err = f.inverse(f.memory); err != nil {
		return err
	}
	if err := f.memory.Take("the walls", 4*int64(f.width)*int64(f.rows())); err != nil {
		return err
	}
	bodies := grid.New[uint32](f.width, f.rows())
	if _, err := label(ctx, &solid, bodies, o, f.memory); err != nil {
		return err
	}
	for i := range f.cavities {
		f.cavities[i].mixed = false
	}
	_, err = f.markMixed(ctx, bodies)
	return err
}

// markMixed looks at the neighbours of every run: all of them, or those in the body of its wall.
func (f *filler) markMixed(ctx context.Context, bodies *grid.Grid[uint32]) (anyMixed bool, err error) {
	work := progress.New(ctx, nil)
	for run := range f.eachRun {
		c := &f.cavities[run.cavity]
		for i := 0; i < 9 && !c.mixed; i++ {
			dy, dz := i%3-1, i/3-1
			// A neighbour differs along one axis, and one more for each step of Conn.
			spare := int(f.conn) + 1 - dy*dy - dz*dz
			if reach := min(spare, 1); spare >= 0 {
				c.mixed = !f.isWall(c, bodies, int(run.x0)-reach, int(run.x1)+reach, run.row+dz*f.height+dy)
			}
		}
		anyMixed = anyMixed || c.mixed
		if err := work.Add(int(run.x1-run.x0) + 16); err != nil {
			return false, err
		}
	}
	return anyMixed, nil
}

// isWall reports whether those of some cells of a row that count have the cavity's value.
func (f *filler) isWall(c *cavity, bodies *grid.Grid[uint32], x0, x1, row int) bool {
	gaps := f.Mask.Row(row)
	for x0 < x1 {
		from := cells.NextBit(gaps, x0, x1, math.MaxUint64)
		x0 = cells.NextBit(gaps, from, x1, 0)
		if from == x0 || bodies != nil && bodies.At(from, row) != bodies.At(int(c.wallX), c.wallRow) {
			continue
		}
		if !f.cells.allAre(c.key, from, x0, row) || f.data != nil && countBits(f.data.Row(row), from, x0) < int64(x0-from) {
			return false
		}
	}
	return true
}

// fill marks the cells that it fills, and returns the number of their cavities.
func (f *filler) fill(filled *grid.Mask) (count int) {
	for run := range f.eachRun {
		if c := &f.cavities[run.cavity]; !c.mixed {
			f.cells.fill(c.key, int(run.x0), int(run.x1), run.row)
			cells.SetBits(filled.Row(run.row), int(run.x0), int(run.x1))
		}
	}
	for _, c := range f.cavities {
		if !c.mixed {
			count++
		}
	}
	return count
}
