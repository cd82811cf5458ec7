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
	if solid.Values != nil {
		return region.Changes{}, errors.New("FillHoles fills a mask; values need FillHolesByValue")
	}
	s, err := stackFor(solid, o)
	if err != nil {
		return region.Changes{}, err
	}
	memory := budget.New(o.MaxMemory)
	if s.Mask, err = s.inverse(memory); err != nil {
		return region.Changes{}, err
	}
	o.Enclosed = true
	holes, count, err := selectCells(ctx, s, o, memory)
	if err != nil {
		return region.Changes{}, err
	}
	return changes(holes, count), solid.Mask.Or(holes)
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
