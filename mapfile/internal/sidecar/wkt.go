package sidecar

import (
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

var (
	bareCode = lazy.Regexp(`^(?i)EPSG:(\d{1,6})$`)
	// The code of the whole system is the last thing in it.
	lastCode   = lazy.Regexp(`(?i)(?:AUTHORITY|ID)\[\s*"EPSG"\s*,\s*"?(\d{1,6})"?\s*\]\s*\]$`)
	geographic = lazy.Regexp(`^(?i)(GEOGCS|GEOGCRS|GEODCRS|Projection\s+GEOGRAPHIC)`)
	unit       = lazy.Regexp(`(?i)UNIT\[\s*"([^"]*)"|\nUnits\s+(\w+)`)
)

// setSystem gives geo a coordinate system, from WKT or from "EPSG:n".
func setSystem(geo *raster.Geo, system string) {
	if match := bareCode().FindStringSubmatch(system); match != nil {
		geo.EPSG, _ = strconv.Atoi(match[1])
		geo.Unit = unitOf(commonSystems()[geo.EPSG])
		return
	}
	geo.WKT, geo.EPSG, geo.Unit = system, codeOf(system), unitOf(system)
}

func codeOf(wkt string) int {
	if match := lastCode().FindStringSubmatch(wkt); match != nil {
		code, _ := strconv.Atoi(match[1])
		return code
	}
	// ESRI's own files have no codes, but fixed names.
	if name, _, ok := strings.Cut(wkt, ","); ok {
		for code, common := range commonSystems() {
			if strings.HasPrefix(common, name+",") && unitOf(common) == unitOf(wkt) {
				return code
			}
		}
	}
	return 0
}

func unitOf(wkt string) string {
	if geographic().MatchString(wkt) {
		return "degree"
	}
	units := unit().FindAllStringSubmatch(wkt, -1)
	if units == nil {
		return ""
	}
	last := units[len(units)-1]
	switch name := strings.ToLower(last[1] + last[2]); {
	case name == "m" || strings.HasPrefix(name, "met"):
		return "metre"
	case strings.Contains(name, "foot") || strings.Contains(name, "feet"):
		return "foot"
	}
	return ""
}
