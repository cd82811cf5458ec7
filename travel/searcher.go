package travel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
)

// Steps returns the least number of moves from any of the sources to each
// cell, over the cells that are set in open. A diagonal move counts as one,
// and the lengths in o play no part.
func Steps(open *grid.Mask, from []image.Point, o Options) (*Field[int32], error) {
	return detached(new(Searcher).Steps(context.Background(), open, from, o))
}

// Lengths returns the length of the shortest route from any of the sources to
// each cell, over the cells that are set in open. It is [Costs] with a cost of
// 1 everywhere, and needs no grid of them.
func Lengths(open *grid.Mask, from []image.Point, o Options) (*Field[float64], error) {
	return detached(new(Searcher).Lengths(context.Background(), open, from, o))
}

// Costs returns the cost of the cheapest route from any of the sources to each
// cell. A cell of cost 0 is free ground, and one of NaN or +Inf is closed. A
// negative cost is an error, unless [Options.Open] closes its cell.
func Costs[T grid.Number](cost *grid.Grid[T], from []image.Point, o Options) (*Field[float64], error) {
	return detached(SearchCosts(context.Background(), new(Searcher), cost, from, o))
}

// detached copies a field out of its Searcher, so that the scratch memory can
// be freed.
func detached[T grid.Number](f *Field[T], err error) (*Field[T], error) {
	if err != nil {
		return nil, err
	}
	return new(*f), nil
}

// Searcher computes field after field in the same memory, and allocates nothing
// once it has done a search as large. A field that it returns is valid until
// its next search. A search whose context ends returns the context's error.
//
// The zero value is ready. A Searcher serves one goroutine at a time.
type Searcher struct {
	query   fieldQuery
	counter stepCounter
	weigher weigher
}

// Steps is like the function [Steps].
func (s *Searcher) Steps(ctx context.Context, open *grid.Mask, from []image.Point, o Options) (*Field[int32], error) {
	defer s.query.release()
	if err := s.query.setMask(ctx, open, from, &o); err != nil {
		return nil, err
	}
	return s.counter.run(&s.query)
}

// Lengths is like the function [Lengths].
func (s *Searcher) Lengths(ctx context.Context, open *grid.Mask, from []image.Point, o Options) (*Field[float64], error) {
	defer s.query.release()
	if err := s.query.setMask(ctx, open, from, &o); err != nil {
		return nil, err
	}
	return weigh(&s.weigher, &s.query, levelGround())
}

// Costs is like the function [Costs]. For costs of another type, use [SearchCosts].
func (s *Searcher) Costs(ctx context.Context, cost *grid.Grid[float64], from []image.Point, o Options) (*Field[float64], error) {
	return SearchCosts(ctx, s, cost, from, o)
}

// SearchCosts is [Searcher.Costs] for costs of any type. It is a function
// because a method cannot have a type parameter.
func SearchCosts[T grid.Number](ctx context.Context, s *Searcher, cost *grid.Grid[T], from []image.Point, o Options) (*Field[float64], error) {
	if s == nil {
		return nil, errors.New("the Searcher is nil")
	}
	if err := cost.Validate(); err != nil {
		return nil, err
	}
	q := &s.query
	defer q.release()
	if err := q.set(ctx, cost.Width, cost.Height, nil, from, &o); err != nil {
		return nil, err
	}
	if err := closeImpassable(q, cost); err != nil {
		return nil, err
	}
	return weigh(&s.weigher, q, ground[T]{cells: cost.Cells, perRow: cost.Stride, perColumn: 1})
}

// fieldQuery is the checked arguments of a search.
type fieldQuery struct {
	ctx     context.Context
	board   board
	moves   moves.Set
	enter   bool
	limit   float64
	workers int
	nearest bool
	sources []fieldSource // in the order of their numbers, if nearest is set
	work    int           // cells handled since the last look at ctx
}

type fieldSource struct{ cell, number int32 }

func (q *fieldQuery) release() { q.ctx = nil }

func (q *fieldQuery) setMask(ctx context.Context, open *grid.Mask, from []image.Point, o *Options) error {
	if open == nil {
		return errors.New("the mask of open cells is nil")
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
	if height > math.MaxInt32/max(width, 1) || width > math.MaxInt32 {
		return fmt.Errorf("the map is %d×%d, but a field holds at most %d cells", width, height, math.MaxInt32)
	}
	if o.Open != nil && (o.Open.Width() != width || o.Open.Height() != height) {
		return fmt.Errorf("the map is %d×%d but the mask of open cells is %d×%d", width, height, o.Open.Width(), o.Open.Height())
	}
	q.ctx, q.enter, q.workers, q.nearest, q.work = ctx, o.Rule == Enter, o.Workers, o.Nearest, 0
	q.board.reset(width, height, &q.moves, open, o.Open)
	return q.setSources(from, o.Groups)
}

func (q *fieldQuery) setSources(from []image.Point, groups []int32) error {
	if groups != nil && len(groups) != len(from) {
		return fmt.Errorf("there are %d sources but %d group numbers", len(from), len(groups))
	}
	b := &q.board
	q.sources = slices.Grow(q.sources[:0], len(from))
	for i, p := range from {
		if !p.In(image.Rect(0, 0, b.width, b.height)) {
			return fmt.Errorf("the source %d,%d is off the map, which is %d×%d", p.X, p.Y, b.width, b.height)
		}
		if !b.isOpen(p.X, p.Y) {
			return fmt.Errorf("the source %d,%d is on a closed cell", p.X, p.Y)
		}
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

// spend counts work, and every few milliseconds' worth returns the error of the
// context.
func (q *fieldQuery) spend(cells int) error {
	if q.work += cells; q.work < 1<<15 {
		return nil
	}
	q.work = 0
	return q.ctx.Err()
}
