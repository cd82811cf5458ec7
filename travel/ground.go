package travel

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
)

// ground gives the cost of the cell x, y as cells[origin+y*perRow+x*perColumn].
type ground[T grid.Number] struct {
	cells                     []T
	origin, perRow, perColumn int
}

var unitCost = [1]float64{1}

// levelGround returns ground that costs 1 everywhere.
func levelGround() ground[float64] { return ground[float64]{cells: unitCost[:]} }

func (g *ground[T]) at(x, y int) float64 {
	return float64(g.cells[g.origin+y*g.perRow+x*g.perColumn])
}

// closeImpassable closes the cells that cost NaN or +Inf, and refuses costs
// that cannot be added up.
func closeImpassable[T grid.Number](q *fieldQuery, cost *grid.Grid[T]) error {
	b := &q.board
	most := math.MaxFloat64 / 4 / max(1, slices.Max(q.moves.Length[:])) / float64(b.width*b.height)
	for y := range b.height {
		for x, cell := range cost.Row(y) {
			c := float64(cell)
			if c >= 0 && c <= most || !b.isOpen(x, y) {
				continue
			}
			switch {
			case c < 0:
				return fmt.Errorf("the cell %d,%d has a negative cost, %v", x, y, cell)
			case c <= math.MaxFloat64:
				return fmt.Errorf("the cell %d,%d has a cost, %v, so large that a sum could overflow; +Inf closes a cell", x, y, cell)
			}
			b.close(x, y)
		}
		if err := q.spend(b.width); err != nil {
			return err
		}
	}
	for _, s := range q.sources {
		if x, y := b.position(int(s.cell)); !b.isOpen(x, y) {
			return fmt.Errorf("the source %d,%d is on a closed cell, of cost %v", x, y, cost.At(x, y))
		}
	}
	return nil
}

// usualSteps estimates from a sample the cost of a short step and of a long
// one, leaving out free steps and rare extremes. Both are above 0.
func usualSteps[T grid.Number](q *fieldQuery, g *ground[T]) (short, long float64) {
	b := &q.board
	var room [256]float64
	sample := room[:0]
	cells := uint64(b.width * b.height)
	for i := range uint32(min(cells, cells/128+8, uint64(len(room)))) {
		// Multiples of the golden ratio spread evenly and follow no pattern of the map.
		x, y := b.position(int(uint64(i*0x9e3779b9) * cells >> 32))
		if c := g.at(x, y); c > 0 && b.isOpen(x, y) {
			sample = append(sample, c)
		}
	}
	if len(sample) == 0 {
		sample = append(sample, 1)
	}
	slices.Sort(sample)
	lengths, n := q.moves.Length[:q.moves.Count], len(sample)
	short = max(sample[n/64], sample[n/2]/256)
	return short * slices.Min(lengths), 1.5 * sample[n-1] * slices.Max(lengths)
}
