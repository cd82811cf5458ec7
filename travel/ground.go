package travel

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/costs"
)

// ground gives the costs of a map, whatever their type.
type ground interface {
	// read fills costs with those of the cells from x, y on.
	read(costs []float64, x, y int)
}

// levelGround costs 1 everywhere.
type levelGround struct{}

func (levelGround) read(costs []float64, _, _ int) { copy(costs, unitCosts[:]) }

var unitCosts = func() (ones [windowSide]float64) {
	fillCells(ones[:], 1)
	return ones
}()

type costGrid[T grid.Number] grid.Grid[T]

func (g *costGrid[T]) read(costs []float64, x, y int) {
	if reals, ok := any(g).(*costGrid[float64]); ok {
		copy(costs, reals.Cells[y*g.Stride+x:])
		return
	}
	for i, c := range g.Cells[y*g.Stride+x:][:len(costs)] {
		costs[i] = float64(c)
	}
}

// setGround gives the query its costs, of which the least on an open cell is
// least.
func (q *fieldQuery) setGround(g ground, least float64) {
	q.ground, q.slack = g, 0
	if q.nearest && least <= math.MaxFloat64 {
		// The same steps in another order may round to another sum.
		q.slack = 0x1p-30 * least * slices.Min(q.moves.Length[:q.moves.Count])
	}
}

// setCosts closes the cells that cost NaN or +Inf, and refuses costs that cannot
// be added up.
func setCosts[T grid.Number](q *fieldQuery, cost *grid.Grid[T]) error {
	b := &q.board
	least, _, err := costs.Check(q.ctx, b, cost, q.moves.Longest())
	if err != nil {
		return err
	}
	for _, s := range q.sources {
		if x, y := b.position(int(s.cell)); !b.At(x, y) {
			return &grid.CellError{What: "source", Cell: image.Pt(x, y), Err: fmt.Errorf("%w, of cost %v", grid.ErrClosed, cost.At(x, y))}
		}
	}
	q.setGround((*costGrid[T])(cost), least)
	return nil
}
