package travel

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
)

// Steps returns the least number of moves from any of the sources to each
// cell, over the cells that are set in open. A diagonal move or a link counts as one,
// and the lengths, heights and initial distances in o play no part. It runs on one
// core. On a map that wraps or has links it has the speed of [Lengths], and needs its memory too.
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
	bfs          breadthFirst
	dijkstra     blockDijkstra
	labeller     sourceLabeller
	plateaus     plateauRouter
}

// Reuse gives the Searcher memory for the distances of its fields of lengths and
// costs. A field that fits is written there, row after row without gaps, and those
// cells do not count against [Options.MaxMemory].
func (s *Searcher) Reuse(distances []float64) {
	s.dijkstra.field.distance.Cells = slices.Clip(distances)
}

// Steps is like the function [Steps].
func (s *Searcher) Steps(ctx context.Context, open *grid.Mask, from []image.Point, o Options) (*Field[int32], error) {
	q, f := &s.query, &s.steps
	defer q.release()
	o.RowSizes, o.Elevation, o.Initial = nil, nil, nil
	if err := s.beginOnMask(ctx, open, from, &o); err != nil {
		return nil, err
	}
	if f.arrivals = nil; q.surface.Wraps() || q.links.Len() > 0 {
		return s.stepsByLengths()
	}
	passages := q.inPassages()
	if f.reset(q, !passages); q.nearest {
		s.stepArrivals = budget.Zeroed(&q.memory, s.stepArrivals, q.cells())
	}
	if err := q.memory.Err(); err != nil {
		return nil, err
	}
	var err error
	if passages {
		err = s.dijkstra.junctions.countSteps(q, f)
	} else {
		err = s.bfs.run(q, open, o.Open, f.distance.Cells)
	}
	if err != nil {
		return nil, err
	}
	if q.nearest {
		if err := markSteps(q, f.distance.Cells, s.stepArrivals); err != nil {
			return nil, err
		}
		if err := s.labeller.run(q, &f.layout, f.nearest.Cells, s.stepArrivals); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// stepsByLengths counts steps as lengths of 1, since the tiles of the breadth-first
// search know no seams or links.
func (s *Searcher) stepsByLengths() (*Field[int32], error) {
	q, f := &s.query, &s.steps
	fillCells(q.moves.Length[:], 1)
	q.moves.Shortest = 1
	q.links.CountAsOne()
	lengths, err := s.searchByCost()
	if err != nil {
		return nil, err
	}
	cells := budget.Resize(&q.memory, f.distance.Cells, q.cells())
	for i := range cells {
		if cells[i] = -1; !math.IsInf(lengths.distance.Cells[i], 1) {
			cells[i] = int32(lengths.distance.Cells[i])
		}
	}
	if err := q.memory.Err(); err != nil {
		return nil, err
	}
	f.distance = grid.Grid[int32]{Cells: cells, Width: q.width, Height: q.height, Stride: q.width}
	f.layout, f.nearest, f.arrivals = lengths.layout, lengths.nearest, lengths.arrivals
	return f, nil
}

// Lengths is like the function [Lengths].
func (s *Searcher) Lengths(ctx context.Context, open *grid.Mask, from []image.Point, o Options) (*Field[float64], error) {
	defer s.query.release()
	if err := s.beginOnMask(ctx, open, from, &o); err != nil {
		return nil, err
	}
	return s.searchByCost()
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
	q := &s.query
	defer q.release()
	if err := s.begin(ctx, &o); err != nil {
		return nil, err
	}
	if err := resetToCosts(ctx, &q.terrain, cost, &o, &q.memory); err != nil {
		return nil, err
	}
	if err := s.setSources(from, &o); err != nil {
		if e, ok := errors.AsType[*grid.CellError](err); ok && e.Err == grid.ErrClosed {
			e.Err = fmt.Errorf("%w, of cost %v", e.Err, cost.At(e.Cell.X, e.Cell.Y))
		}
		return nil, err
	}
	return s.searchByCost()
}

func (s *Searcher) begin(ctx context.Context, o *Options) error {
	q := &s.query
	q.begin(ctx)
	q.memory.Open("the field", o.MaxMemory)
	q.nearest, q.backward, q.workers = o.Nearest, o.Toward, o.Workers
	return ctx.Err()
}

func (s *Searcher) beginOnMask(ctx context.Context, open *grid.Mask, from []image.Point, o *Options) error {
	if open == nil {
		return errNilMask
	}
	if err := s.begin(ctx, o); err != nil {
		return err
	}
	if err := s.query.reset(open.Width(), open.Height(), open, o, &s.query.memory); err != nil {
		return err
	}
	return s.setSources(from, o)
}

func (s *Searcher) setSources(from []image.Point, o *Options) error {
	if err := s.query.checkPlaces("source", from); err != nil {
		return err
	}
	if err := s.query.cover(s.query.bounds(), from, o.Groups); err != nil {
		return err
	}
	return s.query.setInitial(o.Initial)
}

func (s *Searcher) searchByCost() (*Field[float64], error) {
	q, f := &s.query, &s.dijkstra.field
	if err := s.dijkstra.run(q); err != nil {
		return nil, err
	}
	if !q.nearest {
		f.endRoutesAt(q.sources)
	} else if err := s.labeller.run(q, &f.layout, f.nearest.Cells, f.arrivals); err != nil {
		return nil, err
	}
	if err := s.plateaus.run(q, &s.dijkstra); err != nil {
		return nil, err
	}
	return f, nil
}
