package travel

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
)

// Clearance returns the cells of open that are at least radius from every
// closed cell: those where a round robot fits. Distances are Euclidean, from
// centre to centre, and the edge of the map is no wall. Of the options,
// CellWidth, CellHeight, Open, Workers and MaxMemory apply, and Wrap and RowSizes
// are an error.
//
// It takes O(cells) time, whatever the radius.
func Clearance(open *grid.Mask, radius float64, o Options) (*grid.Mask, error) {
	set, err := o.moves()
	if err != nil {
		return nil, err
	}
	if !(radius >= 0) {
		return nil, fmt.Errorf("the clearance, %v, is not a number from 0 up", radius)
	}
	if o.Wrap != 0 || o.RowSizes != nil {
		return nil, errors.New("a clearance is measured on a flat map, so it takes neither Wrap nor RowSizes")
	}
	if open == nil {
		return nil, errNilMask
	}
	width, height := open.Width(), open.Height()
	if err := o.checkOpen(width, height); err != nil {
		return nil, err
	}
	memory := budget.New(o.MaxMemory)
	if o.Open != nil && o.Open != open {
		if err := memory.Take("the clearance", int64(height)*int64((width+63)/64*8)); err != nil {
			return nil, err
		}
		open = open.Clone()
		if err := open.And(o.Open); err != nil {
			return nil, err
		}
	}
	return edt.Erode(context.Background(), open, radius, edt.Options{
		CellWidth: set.Length[moves.East], CellHeight: set.Length[moves.South], Workers: max(o.Workers, 0), MaxMemory: memory.Left(),
	})
}

// AvoidWalls returns costs that keep a route down the middle of an aisle: a cell at a
// distance d < radius from a closed one costs 1 + strength·(1 − d/radius) times as much.
// Closed cells get +Inf. The map is as for [FindRoute], and distances as for [Clearance].
func AvoidWalls[T grid.Number](ctx context.Context, cost *grid.Grid[T], radius, strength float64, o Options) (*grid.Grid[float64], error) {
	const most = 1e30
	if !(radius >= 0 && radius <= most && strength >= 0 && strength <= most) {
		return nil, fmt.Errorf("the radius and the strength of avoiding walls, %v and %v, are not both numbers from 0 to %v", radius, strength, most)
	}
	if o.Wrap != 0 || o.RowSizes != nil {
		return nil, errors.New("the distance to a wall is measured on a flat map, so it takes neither Wrap nor RowSizes")
	}
	var t terrain
	var memory budget.Account
	memory.Open("the costs near walls", o.MaxMemory)
	if err := resetToEither(ctx, &t, cost, &o, &memory); err != nil {
		return nil, err
	}
	if !memory.Take(t.open.MaskBytes()) {
		return nil, memory.Err()
	}
	walls := t.open.Mask()
	walls.Invert()
	result, err := distancesFrom(ctx, walls, &t.moves.Set, o.Workers, &memory)
	if err != nil {
		return nil, err
	}
	for y := range result.Height {
		row := result.Row(y)
		for x, distance := range row {
			if row[x] = t.costs.at(image.Pt(x, y)); distance == 0 {
				row[x] = math.Inf(1)
			} else if distance < radius {
				row[x] *= 1 + float64(strength*(1-distance/radius))
			}
		}
	}
	return result, nil
}
