package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// doorFlags say which cells are open, doors and walls, and what doors cost.
type doorFlags struct {
	open    selectFlags
	doors   []doorFlag
	costMap string
}

// doorFlag is one --door SEL[:COST].
type doorFlag struct {
	selector string
	cost     float64
	hasCost  bool
}

func (f *doorFlags) add(cmd *cobra.Command) {
	funcFlag(cmd.Flags(), "door", "SEL[:COST]", "the cells SEL can be opened, each for COST (default 1, or what --cost-map says)", f.parseDoor)
	fileFlag(cmd.Flags(), &f.costMap, "cost-map", "", "take the doors' costs from the raster `FILE`; without --door, all but walls are doors")
	f.open.add(cmd, "open", "the cells `SEL` are open already (default all but # in text, else non-zero)")
}

func (f *doorFlags) parseDoor(text string) error {
	door := doorFlag{selector: text, cost: 1}
	// A colon at the end is a character to select.
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 && colon < len(text)-1 {
		cost, err := strconv.ParseFloat(text[colon+1:], 64)
		if colon == 0 || err != nil || !(cost >= 0 && cost <= math.MaxFloat64) {
			return errors.New("it must be a selector, then perhaps a colon and a cost from 0 up, as in '#:5'")
		}
		door = doorFlag{text[:colon], math.Abs(cost), true}
	}
	f.doors = append(f.doors, door)
	return nil
}

// building is a map as the door flags make it.
type building struct {
	m        *mapfile.Map
	selected *selection
	// open, doors and walls share no cell. usable is open and doors.
	open, doors, walls, usable *grid.Mask
	kinds                      []breach.Door
	// costs, if there is a --cost-map, has the cost of every usable cell.
	costs     *grid.Grid[float64]
	costsName string
	// cellBytes is the memory taken for each cell, beside the map.
	cellBytes float64
}

func (s *session) readBuilding(path string, common *commonFlags, f *doorFlags) (b *building, err error) {
	b = &building{cellBytes: 2 + float64(len(f.doors))/8}
	if f.costMap != "" {
		b.cellBytes += 8
	}
	if common.output != "" {
		b.cellBytes += 4
	}
	if b.m, err = s.readMap(path, common, b.cellBytes); err != nil {
		return nil, err
	}
	byDefault, ownCosts := b.m.DefaultSelector(), sameFile(path, f.costMap)
	if ownCosts && len(f.doors) == 0 {
		byDefault = b.m.DefaultCosts() // A 0 is free ground then, not a wall.
	}
	if b.selected, err = s.choose(&f.open, b.m, byDefault); err != nil {
		return nil, err
	}
	if b.open, err = b.selected.mask(nil, b.m); err != nil {
		return nil, err
	}
	if !b.selected.isDefault {
		s.hintAtExtremes(b.selected, &b.m.Header)
	}
	if err := s.findDoors(b, f); err != nil {
		return nil, err
	}
	if f.costMap != "" {
		values := b.m
		if !ownCosts {
			if values, err = s.readBeside("--cost-map", f.costMap, &b.m.Header, &common.readFlags); err != nil {
				return nil, err
			}
		}
		if err := b.applyCosts(values, f.doors); err != nil {
			return nil, err
		}
	}
	b.usable = b.open.Clone()
	err = b.usable.Or(b.doors)
	b.walls = b.usable.Clone()
	b.walls.Invert()
	return b, err
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// findDoors applies the --door flags. They take any cell but those that --wall names.
func (s *session) findDoors(b *building, f *doorFlags) (err error) {
	b.doors = grid.NewMask(b.m.Width, b.m.Height)
	named := b.doors.Clone()
	if f.open.cmd.Flags().Changed("wall") {
		if named, err = s.selectCells("--wall", b.m, f.open.wall); err != nil {
			return err
		}
	}
	for _, door := range f.doors {
		cells, err := s.selectCells("--door", b.m, door.selector)
		if err != nil {
			return err
		}
		matched := cells.Count()
		if err := cmp.Or(cells.AndNot(named), b.doors.Or(cells)); err != nil {
			return err
		}
		if matched > 0 && cells.Count() == 0 {
			s.hintf("--door %s does nothing, since --wall names the same cells", door.selector)
		}
		b.kinds = append(b.kinds, breach.Door{Cells: cells, Cost: door.cost})
	}
	return b.open.AndNot(b.doors)
}

// kindAt returns the last kind of door that has the cell, or -1.
func (b *building) kindAt(x, y int) int {
	for i, kind := range slices.Backward(b.kinds) {
		if kind.Cells.At(x, y) {
			return i
		}
	}
	return -1
}

// applyCosts prices the doors that have no cost of their own or, if there is no
// --door, all open cells. Those of cost 0 are then open, and those of none walls.
func (b *building) applyCosts(values *mapfile.Map, flags []doorFlag) error {
	b.costs, b.costsName = values.Float64(nil), values.Name
	for y := range b.m.Height {
		row := b.costs.Row(y)
		for x := range row {
			switch kind, open := b.kindAt(x, y), b.open.At(x, y); {
			case kind >= 0 && flags[kind].hasCost:
				row[x] = flags[kind].cost
			case kind < 0 && !open:
				continue
			case kind < 0 && len(flags) > 0:
				row[x] = 0
			case row[x] < 0:
				return fmt.Errorf("%s: the cell %d,%d has a negative cost, %v; a cost is from 0 up, unless --wall closes its cell", values.Name, x, y, row[x])
			}
			b.open.Set(x, y, row[x] == 0)
			b.doors.Set(x, y, row[x] > 0 && row[x] <= math.MaxFloat64)
		}
	}
	return nil
}

func (b *building) costOf(door image.Point) float64 {
	if b.costs != nil {
		return b.costs.At(door.X, door.Y)
	}
	return b.kinds[b.kindAt(door.X, door.Y)].Cost
}

func (b *building) whyClosed(p image.Point) string {
	if b.costs != nil && !(b.costOf(p) <= math.MaxFloat64) {
		return fmt.Sprintf("and %s gives it no finite cost; --door SEL:COST would make it a door", b.costsName)
	}
	return "which is a wall; --door, --open or --wall would change that"
}

// allowance counts the map and its doors against --max-memory.
func (b *building) allowance(f *commonFlags) (*allowance, error) {
	a := f.allowanceFor(&b.m.Header, b.cellBytes)
	return a, a.take(b.doors.Count(), "door", float64(80+12*neighbours(f.conn)))
}

func (b *building) plan(ctx context.Context, from []image.Point, o breach.Options) (*breach.Plan, error) {
	if b.costs == nil {
		return breach.Doors(ctx, b.open, b.kinds, from, o)
	}
	o.Walls = b.walls
	return breach.Costs(ctx, b.costs, from, o)
}
