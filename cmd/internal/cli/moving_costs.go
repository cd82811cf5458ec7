package cli

import (
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// costs returns the cost of each cell, or nil if all cost 1. Only those of open
// cells mean anything, and they are finite and not negative.
func (t *terrain) costs() *grid.Grid[float64] {
	if t.reals == nil && t.values != nil {
		t.reals = t.values.Float64(nil)
	}
	return t.reals
}

// costSamples is costs in the file's own type, as a *grid.Grid[T], which saves a copy.
func (t *terrain) costSamples() any {
	if t.values == nil || t.values.Kind == mapfile.Characters || t.values.Kind == mapfile.Words {
		return t.costs()
	}
	return t.values.Samples()
}

// readCosts gives the terrain its costs, and closes the cells that have none.
func (s *session) readCosts(t *terrain, common *commonFlags, workBytes float64) (err error) {
	f, source := t.flags, t.m
	switch {
	case f.costValues:
		t.values = t.m
	case f.costMap != "":
		if t.values, err = s.readCostMap(t, common, workBytes); err != nil {
			return err
		}
		source = t.values
	case len(f.prices) > 0:
		if err := s.applyPrices(t); err != nil {
			return err
		}
	default:
		t.passable = t.chosen
		return nil
	}

	t.passable = t.chosen.Clone()
	if t.values != nil {
		withCost := t.values.WithData()
		if f.costMap != "" {
			withCost = t.values.DefaultCosts()
		}
		cells, err := withCost.Mask(nil, t.values)
		if err != nil {
			return err
		}
		if err := t.passable.And(cells); err != nil {
			return err
		}
	}
	switch costs := t.costSamples().(type) {
	case *grid.Grid[uint8], *grid.Grid[uint16], *grid.Grid[uint32], *grid.Grid[uint64]:
	case *grid.Grid[int16]:
		err = closeCostless(t.passable, costs)
	case *grid.Grid[int32]:
		err = closeCostless(t.passable, costs)
	case *grid.Grid[float32]:
		err = closeCostless(t.passable, costs)
	case *grid.Grid[float64]:
		err = closeCostless(t.passable, costs)
	default:
		err = closeCostless(t.passable, t.costs())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", source.Name, err)
	}
	return nil
}

func (s *session) readCostMap(t *terrain, common *commonFlags, workBytes float64) (*mapfile.Map, error) {
	r, err := s.openBeside("--cost-map", t.flags.costMap, &t.m.Header, &common.readFlags)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if err := common.checkFits(&t.m.Header, workBytes+float64(r.CellBytes())); err != nil {
		return nil, err
	}
	return r.ReadAll()
}

// applyPrices makes the costs from the --cost flags, of which the last wins. A
// price opens its cells, unless --wall names them.
func (s *session) applyPrices(t *terrain) (err error) {
	t.reals = grid.New[float64](t.m.Width, t.m.Height)
	for i := range t.reals.Cells {
		t.reals.Cells[i] = 1
	}
	var walls *grid.Mask
	if t.flags.open.cmd.Flags().Changed("wall") {
		if walls, err = s.selectCells("--wall", t.m, t.flags.open.wall); err != nil {
			return err
		}
	}
	for _, p := range t.flags.prices {
		cells, err := t.pricedCells(p)
		if err != nil {
			return err
		}
		if walls != nil {
			if err := cells.AndNot(walls); err != nil {
				return err
			}
			if cells.Count() == 0 {
				s.hintf("--cost %s does nothing, since --wall names the same cells", p.selector)
			}
		}
		for y := range t.m.Height {
			for x := range t.m.Width {
				if cells.At(x, y) {
					t.reals.Set(x, y, p.cost)
					t.chosen.Set(x, y, true)
				}
			}
		}
	}
	return nil
}

func (t *terrain) pricedCells(p price) (*grid.Mask, error) {
	cells, err := t.s.selectCells("--cost", t.m, p.selector)
	if err != nil {
		return nil, err
	}
	if _, matches := firstCell(cells); matches {
		return cells, nil
	}
	holdings, err := mapfile.Summarize(t.m)
	if err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s: --cost %s: it matches no cell; the map holds %s", t.m.Name, p.selector, holdings)
}

// closeCostless closes the cells that cost NaN or +Inf, and refuses an open one
// whose cost is negative.
func closeCostless[T grid.Number](open *grid.Mask, costs *grid.Grid[T]) error {
	for y := range costs.Height {
		for x, cost := range costs.Row(y) {
			if c := float64(cost); c >= 0 && c <= math.MaxFloat64 || !open.At(x, y) {
				continue
			}
			if cost < 0 {
				return fmt.Errorf("the cell %d,%d has a negative cost, %v; a cost is from 0 up, unless --wall or --open closes its cell", x, y, cost)
			}
			open.Set(x, y, false)
		}
	}
	return nil
}
