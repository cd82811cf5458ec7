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
	"github.com/gridflood/gridflood/internal/moves"
)

// doorMap is a map as both entry points see it. It owns its masks, which share no cell.
type doorMap struct {
	open, doors *grid.Mask
	cost        func(x, y int) float64 // of a door
	memory      *budget.Budget
}

// newDoorMap returns a map that is all wall.
func newDoorMap(width, height int, o Options) (*doorMap, error) {
	if err := o.validate(); err != nil {
		return nil, err
	}
	memory := budget.New(o.MaxTotalMemory)
	if err := memory.Take("the map", mapBytes(width, height)); err != nil {
		return nil, err
	}
	return &doorMap{open: grid.NewMask(width, height), doors: grid.NewMask(width, height), memory: memory}, nil
}

func (s *doorMap) plan(ctx context.Context, from []image.Point, o Options) (*Plan, error) {
	if err := s.checkPlaces(from, o.To); err != nil {
		return nil, err
	}
	m := newWorkMeter(ctx, o.Progress)
	underPlaces := s.openUnder(from)
	l, err := contract(ctx, m, s, from, o)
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
	best := solve(m, &l.graph, o, s.memory.Left())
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

// putUp makes walls of the cells of a mask, which may be nil.
func (s *doorMap) putUp(walls *grid.Mask) error {
	if walls != nil {
		if err := cmp.Or(s.open.AndNot(walls), s.doors.AndNot(walls)); err != nil {
			return fmt.Errorf("the walls: %w", err)
		}
	}
	return nil
}

func (s *doorMap) checkPlaces(from, to []image.Point) error {
	usable := func(x, y int) bool { return s.open.At(x, y) || s.doors.At(x, y) }
	width, height := s.open.Width(), s.open.Height()
	return cmp.Or(moves.CheckPlaces("place", from, width, height, usable), moves.CheckPlaces("target", to, width, height, usable))
}

// openUnder opens and returns the doors on which places lie. Every plan pays
// for them, and once they are open a patch of such places is one group.
func (s *doorMap) openUnder(places []image.Point) (opened []image.Point) {
	for _, p := range places {
		if s.doors.At(p.X, p.Y) {
			s.doors.Set(p.X, p.Y, false)
			s.open.Set(p.X, p.Y, true)
			opened = append(opened, p)
		}
	}
	return opened
}

func (s *doorMap) total(doors []image.Point) (cost float64) {
	for _, p := range doors {
		cost += s.cost(p.X, p.Y)
	}
	return cost
}
