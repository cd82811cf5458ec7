package travel

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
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
	most := math.MaxFloat64 / 4 / max(1, slices.Max(q.moves.Length[:])) / float64(b.width*b.height)
	least := math.Inf(1)
	for y := range b.height {
		row := cost.Row(y)
		for x := firstOutside(row, 0, least, most); x < len(row); x = firstOutside(row, x+1, least, most) {
			switch c := float64(row[x]); {
			case !b.isOpen(x, y):
			case c < 0:
				return fmt.Errorf("the cell %d,%d has a negative cost, %v", x, y, row[x])
			case c <= most:
				least = c
			case c <= math.MaxFloat64:
				return fmt.Errorf("the cell %d,%d has a cost, %v, so large that a sum could overflow; +Inf closes a cell", x, y, row[x])
			default:
				b.close(x, y)
			}
		}
		if err := q.spend(b.width / 8); err != nil {
			return err
		}
	}
	for _, s := range q.sources {
		if x, y := b.position(int(s.cell)); !b.isOpen(x, y) {
			return fmt.Errorf("the source %d,%d is on a closed cell, of cost %v", x, y, cost.At(x, y))
		}
	}
	q.setGround((*costGrid[T])(cost), least)
	return nil
}

// firstOutside returns the first index from x on whose cost is not from least to
// most, or the row's length.
func firstOutside[T grid.Number](row []T, x int, least, most float64) int {
	for ; uint(x) < uint(len(row)); x++ {
		if c := float64(row[x]); !(c >= least && c <= most) {
			break
		}
	}
	return x
}
