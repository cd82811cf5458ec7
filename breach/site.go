package breach

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// site is a map as both entry points see it. It owns its masks, which share no cell.
type site struct {
	open, doors *grid.Mask
	cost        func(x, y int) float64 // of a door
	memory      *budget.Budget
}

// newSite returns a map that is all wall.
func newSite(width, height int, o Options) (*site, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	memory := budget.New(o.MaxTotalMemory)
	if err := memory.Take("the map", mapBytes(width, height)); err != nil {
		return nil, err
	}
	return &site{open: grid.NewMask(width, height), doors: grid.NewMask(width, height), memory: memory}, nil
}

func (s *site) plan(ctx context.Context, from []image.Point, o Options) (*Plan, error) {
	if err := s.prepare(from, &o); err != nil {
		return nil, err
	}
	m := &meter{ctx: ctx, report: o.Progress}
	underPlaces := s.openUnder(from)
	l, err := shrink(m, s, from, o)
	if err != nil {
		return nil, err
	}
	cutOff := l.cutOff(m, from, o.Together)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(cutOff) > 0 {
		return &Plan{CutOff: cutOff}, nil
	}
	tableBytes := min(s.memory.Left(), cmp.Or(o.MaxMemory, o.MaxTotalMemory, defaultTableBytes))
	best := solve(m, &l.graph, o.Heuristic, tableBytes)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	p := &Plan{Found: true, Optimal: best.optimal, OutOfMemory: best.outOfMemory, Groups: l.groups, Doors: append(l.doorCells(best.nodes), underPlaces...)}
	slices.SortFunc(p.Doors, func(a, b image.Point) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
	p.Cost = s.total(p.Doors)
	if math.IsInf(p.Cost, 1) {
		return nil, errCostsTooLarge
	}
	p.LowerBound = p.Cost
	if !p.Optimal {
		p.LowerBound = min(best.bound+s.total(underPlaces), p.Cost)
	}
	m.show(1)
	return p, nil
}

var errCostsTooLarge = fmt.Errorf("the doors' costs are %w: too large to add up", grid.ErrCost)

// prepare puts up the walls and checks the arguments.
func (s *site) prepare(from []image.Point, o *Options) error {
	if o.Walls != nil {
		if err := cmp.Or(s.open.AndNot(o.Walls), s.doors.AndNot(o.Walls)); err != nil {
			return fmt.Errorf("the walls: %w", err)
		}
	}
	return cmp.Or(s.checkCells("place", from), s.checkCells("target", o.To))
}

func (s *site) checkCells(role string, cells []image.Point) error {
	for _, p := range cells {
		if !p.In(s.open.Bounds()) {
			return &grid.CellError{What: role, Cell: p, Err: fmt.Errorf("%w of %d×%d cells", grid.ErrOffMap, s.open.Width(), s.open.Height())}
		}
		if !s.open.At(p.X, p.Y) && !s.doors.At(p.X, p.Y) {
			return &grid.CellError{What: role, Cell: p, Err: grid.ErrClosed}
		}
	}
	return nil
}

// openUnder opens and returns the doors on which places lie. Every plan pays
// for them, and once they are open a patch of such places is one group.
func (s *site) openUnder(places []image.Point) (opened []image.Point) {
	for _, p := range places {
		if s.doors.At(p.X, p.Y) {
			s.doors.Set(p.X, p.Y, false)
			s.open.Set(p.X, p.Y, true)
			opened = append(opened, p)
		}
	}
	return opened
}

func (s *site) total(doors []image.Point) (cost float64) {
	for _, p := range doors {
		cost += s.cost(p.X, p.Y)
	}
	return cost
}
