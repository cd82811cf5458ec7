package travel

import (
	"context"
	"errors"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// Steps returns the least number of moves from any of the sources to each
// cell, over the cells that are set in open. A diagonal move counts as one,
// and the lengths in o play no part. It runs on one core.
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
	query        fieldQuery
	steps        Field[int32]
	stepArrivals []uint8
	tiles        tileSearch
	weigher      weigher
	numberer     numberer
	straightener straightener
}

// Steps is like the function [Steps].
func (s *Searcher) Steps(ctx context.Context, open *grid.Mask, from []image.Point, o Options) (*Field[int32], error) {
	defer s.query.release()
	if err := s.query.setMask(ctx, open, from, &o); err != nil {
		return nil, err
	}
	q, f := &s.query, &s.steps
	if err := budget.New(o.MaxMemory).Take("the field", StepsBytes(open.Width(), open.Height(), len(from), o)); err != nil {
		return nil, err
	}
	f.reset(q, true)
	if err := s.tiles.run(q, open, o.Open, f.distance.Cells, int32(min(q.limit, math.MaxInt32-1))); err != nil {
		return nil, err
	}
	if q.nearest {
		s.stepArrivals = zeroed(s.stepArrivals, len(f.distance.Cells))
		if err := markSteps(q, f.distance.Cells, s.stepArrivals); err != nil {
			return nil, err
		}
		if err := s.numberer.run(q, f.nearest.Cells, s.stepArrivals); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// Lengths is like the function [Lengths].
func (s *Searcher) Lengths(ctx context.Context, open *grid.Mask, from []image.Point, o Options) (*Field[float64], error) {
	defer s.query.release()
	if err := s.query.setMask(ctx, open, from, &o); err != nil {
		return nil, err
	}
	s.query.setGround(levelGround{}, 1)
	return s.weigh(&o)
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
	if err := setCosts(q, cost); err != nil {
		return nil, err
	}
	return s.weigh(&o)
}

func (s *Searcher) weigh(o *Options) (*Field[float64], error) {
	q, f := &s.query, &s.weigher.field
	if err := budget.New(o.MaxMemory).Take("the field", CostsBytes(q.board.width, q.board.height, len(q.sources), *o)); err != nil {
		return nil, err
	}
	if err := s.weigher.run(q); err != nil {
		return nil, err
	}
	if q.nearest {
		if err := s.numberer.run(q, f.nearest.Cells, f.arrivals); err != nil {
			return nil, err
		}
	} else {
		for _, source := range q.sources {
			f.arrivals[source.cell] = 0
		}
	}
	if err := s.straightener.run(q, &s.weigher); err != nil {
		return nil, err
	}
	return f, nil
}
