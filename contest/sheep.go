package contest

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/judge"
	"github.com/gridflood/gridflood/region"
)

func (s *solver) sheep(b *judge.Board) (c Case, err error) {
	pens, err := new(region.Finder).Find(s.ctx, openCells(b), region.Options{})
	if err != nil {
		return c, err
	}
	sheepCells, wolfCells := b.Mask(judge.Hero), b.Mask(judge.Foe)
	sheep, sheepErr := pens.Count(sheepCells)
	wolves, wolvesErr := pens.Count(wolfCells)
	if err := errors.Join(sheepErr, wolvesErr); err != nil {
		return c, err
	}
	var sheepLeft, wolvesLeft int64
	for i := range pens.Len() {
		if sheep[i] > wolves[i] {
			sheepLeft += sheep[i]
		} else {
			wolvesLeft += wolves[i]
		}
	}
	s.println(sheepLeft, wolvesLeft)
	if s.explain {
		c.Pens = listPens(pens, sheep, wolves)
	}
	return c, s.warnOfStrays(b, pens, sheepCells, wolfCells)
}

func listPens(pens *region.Set, sheep, wolves []int64) []Pen {
	list := make([]Pen, pens.Len())
	for run := range pens.Runs() {
		pen := &list[run.Region-1]
		pen.Sheep, pen.Wolves = int(sheep[run.Region-1]), int(wolves[run.Region-1])
		for x := run.X0; x < run.X1 && pen.Sheep+pen.Wolves > 0; x++ {
			pen.Cells = append(pen.Cells, image.Pt(x, run.Y))
		}
	}
	return slices.DeleteFunc(list, func(pen Pen) bool { return pen.Cells == nil })
}

// warnOfStrays names the first animal that is in no pen. It uses up its arguments.
func (s *solver) warnOfStrays(b *judge.Board, ground *region.Set, sheep, wolves *grid.Mask) error {
	stats := ground.Stats()
	ground.Keep(func(region int) bool { return !stats[region-1].Enclosed })
	strays := sheep
	if err := errors.Join(strays.Or(wolves), strays.And(ground.Mask())); err != nil {
		return err
	}
	for at := range strays.Cells() {
		reason := "this animal can walk off the map"
		if others := strays.Count() - 1; others > 0 {
			reason += fmt.Sprintf(", and so can %d more", others)
		}
		s.warn(b, at, reason)
		break
	}
	return nil
}
