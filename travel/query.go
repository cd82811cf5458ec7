package travel

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/progress"
)

// fieldQuery is the checked arguments of a search.
type fieldQuery struct {
	ctx     context.Context
	board   board
	moves   moves.Set
	ground  ground
	enter   bool
	slack   float64 // how far two sums may differ and still tie
	limit   float64
	workers int
	nearest bool
	sources []fieldSource // in the order of their numbers, if nearest is set
	work    progress.Counter
}

type fieldSource struct{ cell, number int32 }

func (q *fieldQuery) release() { q.ctx, q.ground, q.work = nil, nil, progress.Counter{} }

func (q *fieldQuery) setMask(ctx context.Context, open *grid.Mask, from []image.Point, o *Options) error {
	if open == nil {
		return errNilMask
	}
	return q.set(ctx, open.Width(), open.Height(), open, from, o)
}

func (q *fieldQuery) set(ctx context.Context, width, height int, open *grid.Mask, from []image.Point, o *Options) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	if q.moves, err = o.moves(); err != nil {
		return err
	}
	if q.limit, err = o.limit(); err != nil {
		return err
	}
	if err := moves.CheckSize(width, height); err != nil {
		return err
	}
	if o.Open != nil && (o.Open.Width() != width || o.Open.Height() != height) {
		return fmt.Errorf("the map is %d×%d but the mask of open cells is %d×%d", width, height, o.Open.Width(), o.Open.Height())
	}
	q.ctx, q.enter, q.workers, q.nearest, q.work = ctx, o.Rule == Enter, o.Workers, o.Nearest, progress.New(ctx, nil)
	q.board.reset(width, height, &q.moves, open, o.Open)
	return q.setSources(from, o.Groups)
}

func (q *fieldQuery) setSources(from []image.Point, groups []int32) error {
	if groups != nil && len(groups) != len(from) {
		return fmt.Errorf("there are %d sources but %d group numbers", len(from), len(groups))
	}
	b := &q.board
	if err := moves.CheckPlaces("source", from, b.width, b.height, b.At); err != nil {
		return err
	}
	q.sources = slices.Grow(q.sources[:0], len(from))
	for i, p := range from {
		number := int32(i + 1)
		if groups != nil {
			number = groups[i]
		}
		if number < 1 {
			return fmt.Errorf("the source %d,%d has the group number %d, which is not above 0", p.X, p.Y, number)
		}
		q.sources = append(q.sources, fieldSource{int32(p.Y*b.width + p.X), number})
	}
	if q.nearest && groups != nil {
		slices.SortFunc(q.sources, func(a, b fieldSource) int {
			return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.cell, b.cell))
		})
	}
	return nil
}
