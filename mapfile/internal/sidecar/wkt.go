package sidecar

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

var (
	bareCode = regexp.MustCompile(`^(?i)EPSG:(\d{1,6})$`)
	// The code of the whole system is the last thing in it.
	lastCode = regexp.MustCompile(`(?i)(?:AUTHORITY|ID)\[\s*"EPSG"\s*,\s*"?(\d{1,6})"?\s*\]\s*\]$`)
	// ESRI's own files have no codes, but fixed names for the commonest systems.
	utmName    = regexp.MustCompile(`^PROJCS\["(WGS_1984|NAD_1983|ETRS_1989)_UTM_Zone_(\d\d?)([NS])"`)
	geographic = regexp.MustCompile(`^(?i)(GEOGCS|GEOGCRS|GEODCRS|Projection\s+GEOGRAPHIC)`)
	unit       = regexp.MustCompile(`(?i)UNIT\[\s*"([^"]*)"|\nUnits\s+(\w+)`)
)

// utmCodes gives the code before that of zone 1, and the zones that count on from it.
var utmCodes = map[string]struct{ base, first, last int }{
	"WGS_1984N": {32600, 1, 60}, "WGS_1984S": {32700, 1, 60}, "NAD_1983N": {26900, 1, 23}, "ETRS_1989N": {25800, 28, 37},
}

// setSystem gives geo a coordinate system, from WKT or from "EPSG:n".
func setSystem(geo *raster.Geo, system string) {
	if match := bareCode.FindStringSubmatch(system); match != nil {
		if geo.EPSG, _ = strconv.Atoi(match[1]); geo.EPSG == 4326 || geo.EPSG == 4269 || geo.EPSG == 4258 {
			geo.Unit = "degree"
		}
		return
	}
	geo.WKT, geo.EPSG, geo.Unit = system, codeOf(system), unitOf(system)
}

func codeOf(wkt string) int {
	if match := lastCode.FindStringSubmatch(wkt); match != nil {
		code, _ := strconv.Atoi(match[1])
		return code
	}
	if match := utmName.FindStringSubmatch(wkt); match != nil && unitOf(wkt) == "metre" {
		zone, _ := strconv.Atoi(match[2])
		if codes, ok := utmCodes[match[1]+match[3]]; ok && codes.first <= zone && zone <= codes.last {
			return codes.base + zone
		}
	}
	if strings.HasPrefix(wkt, `GEOGCS["GCS_WGS_1984"`) {
		return 4326
	}
	return 0
}

func unitOf(wkt string) string {
	if geographic.MatchString(wkt) {
		return "degree"
	}
	units := unit.FindAllStringSubmatch(wkt, -1)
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
