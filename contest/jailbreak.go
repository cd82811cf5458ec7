package contest

import (
	"fmt"
	"math"

	"github.com/gridflood/gridflood/breach"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
)

func (s *solver) jailbreak(b *judge.Board) (c Case, err error) {
	doors := []breach.Door{{Cells: b.Mask(judge.Foe), Cost: 1}}
	plan, err := breach.Doors(s.ctx, openCells(b), doors, b.Find(judge.Hero), breach.Options{MaxMemory: math.MaxInt64})
	switch {
	case err != nil:
		return c, err
	case !plan.Found:
		for _, prisoner := range plan.CutOff {
			s.warn(b, prisoner, "this prisoner cannot get out")
		}
		s.println(impossible)
		return Case{Impossible: true}, nil
	case !plan.Optimal:
		return c, fmt.Errorf("a jail of %d×%d cells is %w for an exact answer", b.Width, b.Height, grid.ErrTooLarge)
	}
	s.println(len(plan.Doors))
	return Case{Doors: plan.Doors}, nil
}
