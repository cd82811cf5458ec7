// Package costs says what a cell's cost may be, for every search and front end.
package costs

import (
	"context"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/progress"
)

// Cells is a set of open cells, such as a *grid.Mask.
type Cells interface {
	At(x, y int) bool
	Set(x, y int, on bool)
}

// Check closes the cells that cost NaN or +Inf, and returns the least and the
// greatest cost of those that stay open, or +Inf and 0 if none does. The grid
// must be valid, and of the size of open.
//
// An open cell whose cost is negative, or so great that a route through every
// cell could overflow, is a *grid.CellError that wraps grid.ErrCost. longest is
// the length of the longest step. It is 0 for a caller that makes no sums or
// checks them itself, and then no finite cost is too great.
func Check[T grid.Number](ctx context.Context, open Cells, cost *grid.Grid[T], longest float64) (least, most float64, err error) {
	summable := mostSummable(cost.Width*cost.Height, longest)
	least = math.Inf(1)
	work := progress.New(ctx, nil)
	for y := range cost.Height {
		row := cost.Row(y)
		for x := firstOutside(row, 0, least, most); x < len(row); x = firstOutside(row, x+1, least, most) {
			switch c := float64(row[x]); {
			case !(c <= math.MaxFloat64):
				open.Set(x, y, false)
			case !open.At(x, y):
			case c < 0 || c > summable:
				return 0, 0, CheckOne(image.Pt(x, y), row[x], cost.Width*cost.Height, longest)
			default:
				least, most = min(least, math.Abs(c)), max(most, c)
			}
		}
		if err := work.Add(len(row)/8 + 1); err != nil {
			return 0, 0, err
		}
	}
	return least, most, nil
}

// CheckOne is the check of one open cell of a finite cost, on a map of so many cells.
func CheckOne[T grid.Number](p image.Point, cost T, cells int, longest float64) error {
	switch {
	case cost < 0:
		return refuse(p.X, p.Y, "a negative cost, %v", cost)
	case float64(cost) > mostSummable(cells, longest):
		return refuse(p.X, p.Y, "a cost, %v, so large that a sum could overflow; +Inf closes a cell", cost)
	}
	return nil
}

func mostSummable(cells int, longest float64) float64 {
	if longest == 0 {
		return math.MaxFloat64
	}
	return math.MaxFloat64 / 4 / max(1, longest) / float64(cells)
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

// costError is a grid.CellError whose message also gives the cost.
type costError struct {
	cell grid.CellError
	has  string
}

func refuse(x, y int, format string, cost any) error {
	return &costError{grid.CellError{What: "cost", Cell: image.Pt(x, y), Err: grid.ErrCost}, fmt.Sprintf(format, cost)}
}

func (e *costError) Error() string {
	return fmt.Sprintf("the cell %d,%d has %s", e.cell.Cell.X, e.cell.Cell.Y, e.has)
}

func (e *costError) Unwrap() error { return &e.cell }
