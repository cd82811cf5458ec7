package region

import (
	"testing"

	"github.com/gridflood/gridflood/grid"
)

// Flooding a corridor to its end takes work that grows as the square of its length.
func TestFloodGivesUpWithinAWideRow(t *testing.T) {
	const width = 1 << 21
	solid, dst := grid.NewMask(width, 3), grid.NewMask(width, 3)
	solid.Invert()
	clear(solid.Row(1))
	var f floodFill
	if done := f.fillInside(t.Context(), dst, solid, grid.Four); done || !dst.At(width/2, 1) {
		t.Errorf("the flood came to the middle of the corridor, with a credit of %d", f.credit)
	}
	if filled, err := FillHoles(solid, Options{}); err != nil || filled.Count() != 2*width {
		t.Errorf("the corridor was not left open (%v)", err)
	}
}
