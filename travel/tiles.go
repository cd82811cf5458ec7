package travel

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/tiles"
)

type tileSearch struct {
	front   tiles.Front
	painter tiles.Painter
}

const visitsPerBatch = 256

// run writes the steps to each cell into distance, which must be all zeros.
func (s *tileSearch) run(q *fieldQuery, open, also *grid.Mask, distance []int32, limit int32) error {
	b := &q.board
	s.front.Reset(open, also, nil)
	s.painter.Reset(b.width, b.height, distance, nil)
	if q.moves.Count == 8 {
		s.front.AllowDiagonals(q.moves.Sides)
	}
	for _, source := range q.sources {
		tile, cell := s.front.Locate(b.position(int(source.cell)))
		s.front.Reach(tile, cell, 0)
	}
	for len(s.front.Waiting()) > 0 && s.front.Waiting()[0].Steps() <= limit {
		batch := s.front.Spread(visitsPerBatch)
		for len(batch) > 0 && batch[len(batch)-1].Steps() > limit {
			batch = batch[:len(batch)-1]
		}
		s.painter.Paint(batch)
		if err := q.work.Add(4 * len(batch)); err != nil {
			return err
		}
	}
	for y := range b.height {
		s.painter.FinishRow(distance[y*b.width:][:b.width], y)
		if err := q.work.Add(b.width/8 + 1); err != nil {
			return err
		}
	}
	return nil
}
