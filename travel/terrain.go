package travel

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/costs"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
)

// terrain is a map as a search sees it: where one may step, and at what cost.
type terrain struct {
	open  bitmap.Bitmap
	moves moves.Ground
	links moves.Links
	enter bool    // the rule
	limit float64 // the cap
	// anyAngle is whether routes are straight legs.
	anyAngle bool
	costs    costReader
	// least and most are the extremes of the open cells' costs.
	least, most float64
}

// reset checks the options, and makes a terrain of cost 1 from the cells that are
// set in both open, which may be nil, and o.Open.
func (t *terrain) reset(width, height int, open *grid.Mask, o *Options, memory *budget.Account) (err error) {
	set, err := o.moves()
	if err != nil {
		return err
	}
	if t.limit, err = o.limit(); err != nil {
		return err
	}
	if err := cmp.Or(moves.CheckSize(width, height), o.checkOpen(width, height)); err != nil {
		return err
	}
	t.anyAngle = o.AnyAngle
	t.enter, t.costs, t.least, t.most = o.Rule == Enter, unitCosts{}, 1, 1
	if err := t.moves.Reset(set, width, height, int(o.Wrap), o.RowSizes, o.Elevation, memory); err != nil {
		return err
	}
	if err := t.open.Reset(width, height, open, o.Open, memory); err != nil {
		return err
	}
	moves.CloseVoids(&t.open, o.Elevation)
	return moves.ResetLinks(&t.links, o.Links, width, height, memory)
}

// resetToCosts is reset for a map of costs. It closes the cells of NaN and +Inf.
func resetToCosts[T grid.Number](ctx context.Context, t *terrain, cost *grid.Grid[T], o *Options, memory *budget.Account) (err error) {
	if err := cost.Validate(); err != nil {
		return err
	}
	if err := t.reset(cost.Width, cost.Height, nil, o, memory); err != nil {
		return err
	}
	t.costs = (*costGrid[T])(cost)
	t.least, t.most, err = costs.Check(ctx, &t.open, cost, t.moves.Longest)
	return err
}

// resetToEither is resetToCosts, or if cost is nil, reset for the mask o.Open.
func resetToEither[T grid.Number](ctx context.Context, t *terrain, cost *grid.Grid[T], o *Options, memory *budget.Account) error {
	switch {
	case cost != nil:
		return resetToCosts(ctx, t, cost, o, memory)
	case o.Open == nil:
		return errNilMask
	}
	return t.reset(o.Open.Width(), o.Open.Height(), nil, o, memory)
}

// step returns the cost of the step in direction d between two open cells.
func (t *terrain) step(from, to image.Point, d int) float64 {
	return moves.Cost(t.moves.Step(from, to, d), t.costs.at(from), t.costs.at(to), t.enter)
}

// directed reports whether a step may cost more one way than the other.
func (t *terrain) directed() bool { return t.moves.Heights != nil || t.enter && t.least < t.most }

func (t *terrain) bounds() image.Rectangle { return image.Rect(0, 0, t.open.Width, t.open.Height) }

// checkPlaces refuses cells that are closed or off the map.
func (t *terrain) checkPlaces(what string, cells []image.Point) error {
	return t.moves.CheckPlaces(what, cells, t.open.At)
}

func (t *terrain) checkEnds(from, to []image.Point) error {
	return cmp.Or(t.checkPlaces("start", from), t.checkPlaces("goal", to))
}

// costReader gives the costs of a map, whatever their type.
type costReader interface {
	// read fills costs with those of the cells from p on, along its row or down
	// its column.
	read(costs []float64, p image.Point, down bool)
	at(p image.Point) float64
	// sumByJunctions calls sumCosts.
	sumByJunctions(j *junctionDijkstra, q *fieldQuery, f *Field[float64]) error
}

// unitCosts is 1 everywhere.
type unitCosts struct{}

func (unitCosts) read(costs []float64, _ image.Point, _ bool) { copy(costs, ones) }

func (unitCosts) at(image.Point) float64 { return 1 }

func (unitCosts) sumByJunctions(j *junctionDijkstra, q *fieldQuery, f *Field[float64]) error {
	return sumCosts(j, q, f, ones, 0, 0)
}

var ones = slices.Repeat([]float64{1}, windowSide)

type costGrid[T grid.Number] grid.Grid[T]

func (g *costGrid[T]) at(p image.Point) float64 { return float64(g.Cells[p.Y*g.Stride+p.X]) }

func (g *costGrid[T]) sumByJunctions(j *junctionDijkstra, q *fieldQuery, f *Field[float64]) error {
	return sumCosts(j, q, f, g.Cells, 1, g.Stride)
}

func (g *costGrid[T]) read(costs []float64, p image.Point, down bool) {
	cells := g.Cells[p.Y*g.Stride+p.X:]
	if down {
		for i := range costs {
			costs[i] = float64(cells[i*g.Stride])
		}
	} else if reals, ok := any(g).(*costGrid[float64]); ok {
		copy(costs, reals.Cells[p.Y*g.Stride+p.X:])
	} else {
		for i, c := range cells[:len(costs)] {
			costs[i] = float64(c)
		}
	}
}
