package volume

import (
	"context"
	"errors"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/region"
)

// FillHoles sets the cavities of solid.Mask, in place. A cavity is an enclosed region of
// the cells that are not set, so o.Conn is the cavities' connectivity, and the filters
// choose which are filled. After an error the mask is as it was.
func FillHoles(ctx context.Context, solid Volume, o Options) (region.Changes, error) {
	holes, count, err := cavities(ctx, solid, o, true)
	if err != nil {
		return region.Changes{}, err
	}
	return changes(holes, count), solid.Mask.Or(holes)
}

// Cavities returns the cells that [FillHoles] would set. It does not count the cavities,
// so with six neighbours and no filter it seldom needs to label, and is several times quicker.
func Cavities(ctx context.Context, solid Volume, o Options) (*grid.Mask, error) {
	holes, _, err := cavities(ctx, solid, o, false)
	return holes, err
}

func cavities(ctx context.Context, solid Volume, o Options, counted bool) (holes *grid.Mask, count int, err error) {
	if solid.Values != nil {
		return nil, 0, errors.New("only a mask has cavities; values need FillHolesByValue")
	}
	s, err := stackFor(solid, o)
	if err != nil {
		return nil, 0, err
	}
	if o.Conn == Six && !s.filtersByTally(o) && !s.empty() {
		memory := budget.New(o.MaxMemory)
		if err := memory.Take("the rows", int64(s.rows())+2*int64(s.height)+int64(s.width)); err != nil {
			return nil, 0, err
		}
		if holes, err = s.newMask(memory); err != nil {
			return nil, 0, err
		}
		if s.floodCavities(ctx, holes) {
			if s.Mask = holes; !counted {
				return holes, 0, nil
			}
			n, err := number(ctx, s, o, memory, nil)
			if err != nil {
				return nil, 0, err
			}
			return holes, n.count, nil
		}
	}
	memory := budget.New(o.MaxMemory)
	if s.Mask, err = s.inverse(memory); err != nil {
		return nil, 0, err
	}
	o.Enclosed = true
	return selectCells(ctx, s, o, memory)
}

// inverse returns the cells that s.Mask lacks.
func (s *stack) inverse(memory *budget.Budget) (*grid.Mask, error) {
	if err := memory.Take("a mask", s.maskBytes()); err != nil {
		return nil, err
	}
	m := s.Mask.Clone()
	m.Invert()
	return m, nil
}

func changes(filled *grid.Mask, holes int) region.Changes {
	count := filled.Count()
	return region.Changes{Regions: int64(holes), Cells: count, Area: float64(count), Mask: filled}
}
