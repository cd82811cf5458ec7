package mapfile

import (
	"cmp"
	"fmt"

	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// CellSize gives or overrides the size of a map's cells.
type CellSize struct {
	// A Height of 0 gives every side the Width.
	Width, Height float64
	// Unit is a unit of length, by its name or a symbol such as "um". If it is "", the
	// map's own stays.
	Unit string
	// Depth is for a volume. With 0, and a Height, the volume's own stays.
	Depth float64
}

// MetresIn returns the size of a unit of length, such as "foot" or "um", or 0 if it is none.
func MetresIn(unit string) float64 { return crs.Metres(crs.UnitNamed(unit)) }

// IsPlaced reports whether w has a position, and not just the size of a cell that
// [Options.Scale] has found.
func (w *World) IsPlaced() bool { return w != nil && w.geo != nil && !w.geo.OnlyScale }

// resize returns geo, which may be nil, with cells of another size. Its top left
// corner and its directions stay, and its system too if that has the same unit.
func (c *CellSize) resize(geo *raster.Geo, o raster.Options) (*raster.Geo, error) {
	c = &CellSize{Width: c.Width, Height: cmp.Or(c.Height, c.Width), Unit: c.Unit}
	unit := crs.UnitNamed(c.Unit)
	switch {
	case !(min(c.Width, c.Height) > 1e-100 && max(c.Width, c.Height) < 1e100):
		return nil, fmt.Errorf("%s: a cell cannot be %v by %v", o.Setting("CellSize", ""), c.Width, c.Height)
	case unit == "" && c.Unit != "":
		return nil, fmt.Errorf("%s: %q is no unit of length", o.Setting("CellSize", ""), c.Unit)
	case geo != nil && geo.Unit != "" && unit != "" && geo.Unit != unit:
		if !crs.IsLocal(geo) {
			o.Warn("its own unit is the %s, so with cells in another it has no place in the world", geo.Unit)
		}
		geo = nil
	}
	if geo == nil {
		return crs.Local([6]float64{0, c.Width, 0, 0, 0, c.Height}, unit), nil
	}
	t := geo.Transform
	width, height := (&World{geo}).CellSize()
	t[1], t[4], t[2], t[5] = t[1]/width*c.Width, t[4]/width*c.Width, t[2]/height*c.Height, t[5]/height*c.Height
	if geo.Unit == "" && unit != "" {
		return crs.Local(t, unit), nil
	}
	return geo.With(t), nil
}
