package moves

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/grid"
)

// CheckSize refuses a map whose cells cannot be numbered in an int32.
func CheckSize(width, height int) error {
	if height > math.MaxInt32/max(width, 1) || width > math.MaxInt32 {
		return fmt.Errorf("%w: the map is %d×%d, but a search holds at most %d cells", grid.ErrTooLarge, width, height, math.MaxInt32)
	}
	return nil
}

// CheckPlaces returns a *grid.CellError for the first of some cells that is off
// the map or not open. what is the part that they play.
func CheckPlaces(what string, cells []image.Point, width, height int, open func(x, y int) bool) error {
	for _, p := range cells {
		if !p.In(image.Rect(0, 0, width, height)) {
			return &grid.CellError{What: what, Cell: p, Err: fmt.Errorf("%w, which is %d×%d", grid.ErrOffMap, width, height)}
		}
		if !open(p.X, p.Y) {
			return &grid.CellError{What: what, Cell: p, Err: grid.ErrClosed}
		}
	}
	return nil
}

// CheckOnMap is CheckPlaces for cells that may be closed.
func CheckOnMap(what string, cells []image.Point, width, height int) error {
	return CheckPlaces(what, cells, width, height, func(_, _ int) bool { return true })
}

// CheckPlaces is the function [CheckPlaces], and says if a cell is closed for lack
// of a height.
func (g *Ground) CheckPlaces(what string, cells []image.Point, open func(x, y int) bool) error {
	err := CheckPlaces(what, cells, g.Width, g.Height, open)
	if e, ok := errors.AsType[*grid.CellError](err); ok && e.Err == grid.ErrClosed && g.IsVoid(e.Cell) {
		e.Err = fmt.Errorf("%w, with no height", e.Err)
	}
	return err
}
