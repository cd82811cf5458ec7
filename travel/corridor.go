package travel

import (
	"context"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
)

// Corridor returns for every cell the cost of the cheapest route through it, from any
// cell of from to any cell of to: the least-cost corridor. Its least value is the
// cost of [FindRoute], but for rounding, and it is +Inf where there is no such route
// within [Options.Max]. The arguments are those of FindRoute.
//
// It adds a field from the starts to one that is searched backward from the goals,
// and takes about 8 bytes a cell more than [CostsBytes].
func Corridor[T grid.Number](ctx context.Context, cost *grid.Grid[T], from, to []image.Point, o Options) (*grid.Grid[float64], error) {
	q := &fieldQuery{distancesOnly: true, workers: o.Workers}
	q.begin(ctx)
	q.memory.Open("the corridor", o.MaxMemory)
	if err := resetToEither(ctx, &q.terrain, cost, &o, &q.memory); err != nil {
		return nil, err
	}
	if err := q.checkEnds(from, to); err != nil {
		return nil, err
	}
	var search blockDijkstra
	var halves [2]grid.Grid[float64]
	for i, sources := range [...][]image.Point{from, to} {
		q.backward = i == 1
		if err := q.cover(q.bounds(), sources, nil); err != nil {
			return nil, err
		}
		if err := search.run(q); err != nil {
			return nil, err
		}
		halves[i], search.field.distance = search.field.distance, grid.Grid[float64]{}
	}
	through := halves[0]
	for i, rest := range halves[1].Cells {
		if through.Cells[i] += rest; through.Cells[i] > q.limit {
			through.Cells[i] = math.Inf(1)
		}
	}
	return &through, nil
}
