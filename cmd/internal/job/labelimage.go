package job

import (
	"fmt"
	"image"
	"math"
	"strconv"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/region"
)

// This file is for a map that is a label image already.

// labelCells returns the selector of the cells that have a label.
func labelCells(r *mapfile.Reader) (*mapfile.Selector, error) {
	const remedy = "; --by-value joins the neighbours that are equal"
	switch {
	case HoldsSymbols(&r.Header) || r.Kind == mapfile.Occupancy:
		return nil, fmt.Errorf("--labels: %s holds %s, and labels are whole numbers%s", r.Name, r.Kind, remedy)
	case r.IsColour():
		return nil, fmt.Errorf("--labels: %s holds colours, and labels are whole numbers; --band 1 reads one band as numbers%s", r.Name, remedy)
	}
	return r.DefaultSelector(), nil
}

// checkWhole refuses a band in which a selected cell is no whole number.
func checkWhole(h *mapfile.Header, b *band) error {
	var cell image.Point
	var found bool
	switch values := b.Values.(type) {
	case *grid.Grid[float32]:
		cell, found = firstFraction(values, b.Mask)
	case *grid.Grid[float64]:
		cell, found = firstFraction(values, b.Mask)
	}
	if !found {
		return nil
	}
	return fmt.Errorf("--labels: the cell %s of %s holds %s, and labels are whole numbers", cellName(h, cell.Add(image.Pt(0, b.top))), b.m.Name, b.m.At(cell.X, cell.Y))
}

func firstFraction[T float32 | float64](values *grid.Grid[T], selected *grid.Mask) (image.Point, bool) {
	for y := range values.Height {
		for x, v := range values.Row(y) {
			if float64(v)-math.Trunc(float64(v)) != 0 && selected.At(x, y) {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}

// labelText writes a label with all its digits.
func labelText(value any) string {
	switch value.(type) {
	case float32, float64:
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprint(value)
}

// addLabel takes the labels in their order.
func (res *Regions) addLabel(r *region.Region) {
	res.addRegion(r)
	res.ids = append(res.ids, labelText(r.Value))
}

// ID returns what a region is called, by its number: its label, or else that number.
func (res *Regions) ID(number int64) string {
	if res.Request.Labels {
		return res.ids[number-1]
	}
	return strconv.FormatInt(number, 10)
}
