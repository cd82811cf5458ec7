package contest

import (
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/region"
)

func (s *solver) surrounded(b *judge.Board) (c Case, err error) {
	solid, captured := b.Mask(judge.Wall), new(grid.Mask)
	if err := new(region.Finder).FillHoles(s.ctx, captured, solid, region.Options{}); err != nil {
		return c, err
	}
	if err := captured.AndNot(solid); err != nil {
		return c, err
	}
	board := b.Characters()
	for at := range captured.Cells() {
		board.Set(at.X, at.Y, 'X')
	}
	s.output = s.Form.Append(s.output, board)
	if s.explain {
		c.Captured = slices.Collect(captured.Cells())
	}
	return c, nil
}
