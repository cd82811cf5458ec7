package travel

import (
	"context"
	"errors"
	"fmt"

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
