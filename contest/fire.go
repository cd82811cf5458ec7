package contest

import (
	"math"

	"github.com/gridflood/gridflood/escape"
	"github.com/gridflood/gridflood/internal/judge"
)

func (s *solver) fire(b *judge.Board) (c Case, err error) {
	open, person, o := openCells(b), b.Find(judge.Hero), escape.Options{Hazard: b.Mask(judge.Foe)}
	minutes, err := escape.Time(s.ctx, open, person[0], o)
	if err != nil {
		return c, err
	}
	if math.IsInf(minutes, 1) {
		s.println(impossible)
		return Case{Impossible: true}, nil
	}
	s.println(int64(minutes))
	if !s.explain {
		return c, nil
	}
	race, err := escape.NewRace(open, o)
	if err != nil {
		return c, err
	}
	routes, err := race.Quickest(s.ctx, person)
	if err != nil {
		return c, err
	}
	return Case{Route: routes[0].Path()}, nil
}
