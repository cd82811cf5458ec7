package crs

import (
	"fmt"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// metresIn has the units of length that a map can measure in.
var metresIn = map[string]float64{
	"kilometre": 1e3, "metre": 1, "centimetre": 1e-2, "millimetre": 1e-3, "micrometre": 1e-6, "nanometre": 1e-9, "foot": 0.3048, "inch": 0.0254,
}

// Metres returns the size of a unit, or 0 if it is no unit of length.
func Metres(unit string) float64 { return metresIn[unit] }

// UnitNamed returns the unit of length with a name or a symbol such as "um", or "".
func UnitNamed(name string) string {
	name = strings.NewReplacer("meter", "metre", `\u00b5`, "u", "µ", "u", "μ", "u").Replace(strings.ToLower(strings.TrimSpace(name)))
	if plain := strings.TrimSuffix(name, "s"); metresIn[plain] != 0 {
		return plain
	}
	switch name {
	case "um", "micron", "microns":
		return "micrometre"
	case "ft", "feet":
		return "foot"
	case "in", "inches":
		return "inch"
	}
	return map[string]string{"km": "kilometre", "m": "metre", "cm": "centimetre", "mm": "millimetre", "nm": "nanometre"}[name]
}

const localPrefix = `LOCAL_CS["Cells of a known size",`

// Local returns a map's own system, which has a unit and no place on the earth.
func Local(transform [6]float64, unit string) *raster.Geo {
	geo := &raster.Geo{Transform: transform, Unit: unit}
	if metres := Metres(unit); metres != 0 {
		geo.WKT = fmt.Sprintf(`%sLOCAL_DATUM["Unknown",32767],UNIT["%s",%g],AXIS["X",EAST],AXIS["Y",NORTH]]`, localPrefix, unit, metres)
	}
	return geo
}

// IsLocal reports whether geo, which may be nil, has a system from [Local].
func IsLocal(geo *raster.Geo) bool { return geo != nil && strings.HasPrefix(geo.WKT, localPrefix) }

// Oriented returns the system of a volume that has an affine, and cells of these sizes.
func Oriented(at *raster.Orientation, sizes [3]float64, unit string) *raster.Geo {
	geo := Local([6]float64{0, sizes[0], 0, 0, 0, sizes[1]}, unit)
	geo.Depth, geo.Orientation, geo.OnlyScale = sizes[2], at, true
	return geo
}
