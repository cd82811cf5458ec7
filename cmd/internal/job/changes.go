package job

import (
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/region"
)

// This file is what Fill and Sieve share.

// areaOptions returns the options for regions within two areas.
func (r *Result) areaOptions(least, most Area) (region.Options, error) {
	limits, err := r.areaLimits(least, most)
	o := region.Options{Conn: r.Conn, Workers: r.Workers, MinArea: limits.MinArea, MaxArea: limits.MaxArea}
	if r.Sizes != nil {
		o.Ground = &region.Ground{Sizes: r.Sizes, MinArea: limits.MinTrue, MaxArea: limits.MaxTrue}
	}
	return o, err
}

// overGround puts an area or a volume from package region into the world's units.
// It is in those already if the cells differ in size.
func (r *Result) overGround(amount float64) float64 {
	if r.Sizes != nil {
		return amount
	}
	return amount * sizeOfCell(r.Header, r.World)
}

// hintAtCells explains an empty answer, if an area may have been meant in the world's units.
func (r *Result) hintAtCells(outcome, flag string, a Area) {
	switch {
	case a.Cells == 0 || r.World == nil:
	case r.Sizes != nil:
		r.run.hintf("%s; %s counts cells, also with --geodesic, unless it has a unit, as 5ha", outcome, flag)
	default:
		example := "5ha"
		if r.IsVolume() {
			example = "100um3"
		}
		r.run.hintf("%s; %s counts cells, also with --world, and %s are %s %s; it also takes a unit, as %s",
			outcome, flag, words.Counted(a.Cells, "cell"), words.Rounded(r.WorldArea(a.Cells)), r.AreaUnit(), example)
	}
}
