package job

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// Building is a map as the doors of a [BreachRequest] make it.
type Building struct {
	Result
	// Doors and Walls share no cell, and all others are open.
	Doors, Walls *grid.Mask
	// Kinds has one for each of the request's Doors.
	Kinds []breach.Door
	// Costs is nil without a cost map. It has the cost of every cell but the walls.
	Costs     *grid.Grid[float64]
	CostsName string

	// usable is open and Doors.
	open, usable *grid.Mask
}

func (r *run) readBuilding(req *BreachRequest) (b *Building, err error) {
	b = new(Building)
	b.Result, err = r.readMap(func(h *mapfile.Header) (held, engine int64) {
		held = maskBytes(h, 6+len(req.Doors))
		if req.CostMap != nil || req.CostTable != "" {
			held += cellBytes(h, 8)
		}
		return held, breach.Memory(h.Width, h.Height, 0, req.Conn)
	})
	if err != nil {
		return nil, err
	}
	byDefault, ownCosts := b.Map.DefaultSelector(), req.CostTable != ""
	if req.CostMap != nil {
		ownCosts = r.isMap(*req.CostMap)
	}
	if ownCosts && len(req.Doors) == 0 { // A 0 is no wall then.
		if byDefault = b.Map.DefaultCosts(); req.CostTable != "" {
			byDefault = b.Map.WithData()
		}
	}
	if b.Selection, err = r.choose("--open", b.Map, byDefault); err != nil {
		return nil, err
	}
	if b.open, err = b.Selection.mask(nil, b.Map); err != nil {
		return nil, err
	}
	if !b.Selection.IsDefault {
		r.hintAtExtremes(b.Selection, b.Header)
	}
	if err := b.findDoors(req); err != nil {
		return nil, err
	}
	if req.CostMap != nil || ownCosts {
		values := b.Map
		if !ownCosts {
			if values, err = r.readSecond("--cost-map", *req.CostMap, b.Header, 0); err != nil {
				return nil, err
			}
			defer r.memory.Return(cellBytes(b.Header, values.CellBytes()))
		}
		if err := b.applyCosts(values, req.CostTable, req.Doors); err != nil {
			return nil, err
		}
	}
	b.usable = b.open.Clone()
	err = b.usable.Or(b.Doors)
	b.Walls = b.usable.Clone()
	b.Walls.Invert()
	return b, err
}

// findDoors applies the request's. They take any cell but those that are named as walls.
func (b *Building) findDoors(req *BreachRequest) error {
	b.Doors = grid.NewMask(b.Map.Width, b.Map.Height)
	named, err := b.run.namedWalls(b.Map)
	if err != nil {
		return err
	}
	for _, door := range req.Doors {
		cells, err := b.run.selectCells("--door", b.Map, door.Cells)
		if err != nil {
			return err
		}
		matched := !isEmpty(cells)
		if err := cmp.Or(cells.AndNot(named), b.Doors.Or(cells)); err != nil {
			return err
		}
		if matched && isEmpty(cells) {
			b.run.hintf("--door %s does nothing, since --wall names the same cells", door.Cells)
		}
		b.Kinds = append(b.Kinds, breach.Door{Cells: cells, Cost: *cmp.Or(door.Cost, new(1.0))})
	}
	return b.open.AndNot(b.Doors)
}

// kindAt returns the last kind of door that has the cell, or -1.
func (b *Building) kindAt(x, y int) int {
	for i, kind := range slices.Backward(b.Kinds) {
		if kind.Cells.At(x, y) {
			return i
		}
	}
	return -1
}

// applyCosts prices the doors that have no cost of their own or, if there is no
// door, all open cells. Those of cost 0 are then open, and those of none walls.
func (b *Building) applyCosts(values *mapfile.Map, table string, doors []Door) (err error) {
	usable := b.open.Clone()
	if err := usable.Or(b.Doors); err != nil {
		return err
	}
	if table == "" {
		b.Costs, b.CostsName = values.Float64(nil), values.Name
	} else if b.CostsName = displayName(table); len(doors) == 0 {
		b.Costs, err = b.lookUpCosts(table, values, usable)
	} else {
		unpriced := b.Doors.Clone()
		for p := range b.Doors.Cells() {
			unpriced.Set(p.X, p.Y, doors[b.kindAt(p.X, p.Y)].Cost == nil)
		}
		b.Costs, err = b.lookUpCosts(table, values, unpriced)
	}
	if err != nil {
		return err
	}
	if len(doors) > 0 {
		for p := range usable.Cells() {
			if kind := b.kindAt(p.X, p.Y); kind < 0 {
				b.Costs.Set(p.X, p.Y, 0)
			} else if cost := doors[kind].Cost; cost != nil {
				b.Costs.Set(p.X, p.Y, *cost)
			}
		}
	}
	if err := checkCosts(b.run.ctx, usable, b.Costs, "--wall"); err != nil {
		return fmt.Errorf("%s: %w", values.Name, err)
	}
	b.open, b.Doors = grid.Where(b.Costs, func(cost float64) bool { return cost == 0 }), usable
	return cmp.Or(b.open.And(usable), b.Doors.AndNot(b.open))
}

// CostOf returns what it costs to open a door.
func (b *Building) CostOf(door image.Point) float64 {
	if b.Costs != nil {
		return b.Costs.At(door.X, door.Y)
	}
	return b.Kinds[b.kindAt(door.X, door.Y)].Cost
}

func (b *Building) whyClosed(p image.Point) string {
	if b.Costs != nil && !(b.CostOf(p) <= math.MaxFloat64) {
		return fmt.Sprintf("and %s gives it no finite cost; --door SEL:COST would make it a door", b.CostsName)
	}
	return "which is a wall; --door, --open or --wall would change that"
}
