// Package crs tells the code and the unit of a coordinate reference system from
// its text, and the text of a common one from its code.
package crs

import (
	"cmp"
	_ "embed"
	"math"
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
	horizontal = lazy.Regexp(`^(?is)(?:COMP\w+\[\s*"[^"]*"\s*,\s*)?(.*?)\s*,\s*VERT(?:_CS|CS|CRS)\[`)
	parameters = lazy.Regexp(`(?i)(?:PARAMETER\[\s*"([^"]*)"|SPHEROID\[\s*"[^"]*")\s*,\s*([^\s,\]]+)`)
)

// Set gives geo a coordinate system, from WKT, from the lines of an Arc/Info .prj
// or from "EPSG:n". The tags that told of another go.
func Set(geo *raster.Geo, system string) {
	*geo = raster.Geo{Transform: geo.Transform}
	if match := bareCode().FindStringSubmatch(system); match != nil {
		geo.EPSG, _ = strconv.Atoi(match[1])
		geo.Unit = Unit(geo.EPSG)
		return
	}
	geo.WKT = system
	if match := horizontal().FindStringSubmatch(system); match != nil {
		system = match[1]
	}
	geo.EPSG, geo.Unit = cmp.Or(codeOf(system), arcInfoCode(system)), unitOf(system)
}

// WKT returns the well-known text of geo's system, or "" if that is not known.
func WKT(geo *raster.Geo) string {
	if strings.Contains(geo.WKT, "[") {
		return geo.WKT
	}
	return commonSystems()[geo.EPSG]
}

// units has a unit's name, and then the ranges of EPSG codes that measure in it.
// bench/interop/units.py prints it.
//
//go:embed units.txt
var units string

// Unit returns that of the system with an EPSG code, or "" if it is not known.
func Unit(code int) string {
	name := ""
	for word := range strings.FieldsSeq(units) {
		from, to, _ := strings.Cut(word, "-")
		if word[0] > '9' {
			name = word
		} else if integer(from) <= code && code <= integer(cmp.Or(to, from)) {
			return name
		}
	}
	return ""
}

func integer(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func codeOf(wkt string) int {
	if match := lastCode().FindStringSubmatch(wkt); match != nil {
		return integer(match[1])
	}
	// ESRI's own files have no codes, but fixed names.
	if name, _, ok := strings.Cut(wkt, ","); ok {
		for code, common := range commonSystems() {
			if strings.HasPrefix(common, name+",") && unitOf(common) == unitOf(wkt) && agrees(wkt, common) {
				return code
			}
		}
	}
	return 0
}

// agrees tells a system from one that was edited and kept its name.
func agrees(wkt, common string) bool {
	for _, given := range parameters().FindAllStringSubmatch(wkt, -1) {
		for _, known := range parameters().FindAllStringSubmatch(common, -1) {
			a, _ := strconv.ParseFloat(given[2], 64)
			b, _ := strconv.ParseFloat(known[2], 64)
			if strings.EqualFold(given[1], known[1]) && math.Abs(a-b) > 1e-8*math.Abs(b) {
				return false
			}
		}
	}
	return true
}

// arcInfoCode knows longitude and latitude and the UTM zones, in lines such as "Zone 10".
func arcInfoCode(prj string) int {
	fields := map[string]string{}
	for line := range strings.Lines(strings.ToUpper(prj)) {
		if words := strings.Fields(line); len(words) == 2 && strings.Trim(words[1], "0.") != "" {
			fields[words[0]] = words[1]
		}
	}
	codes := map[string]struct{ degrees, zones, lastZone int }{
		"WGS84": {4326, 32600, 60}, "NAD83": {4269, 26900, 23}, "NAD27": {4267, 26700, 22},
	}[fields["DATUM"]]
	switch zone := integer(fields["ZONE"]); {
	case fields["XSHIFT"] != "" || fields["YSHIFT"] != "":
	case fields["PROJECTION"] == "GEOGRAPHIC" && fields["UNITS"] != "DS":
		return codes.degrees
	case fields["PROJECTION"] == "UTM" && fields["UNITS"] == "METERS" && zone > 0 && zone <= codes.lastZone:
		return codes.zones + zone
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
	case UnitNamed(name) != "":
		return UnitNamed(name)
	case strings.HasPrefix(name, "met"):
		return "metre"
	case strings.Contains(name, "foot") || strings.Contains(name, "feet"):
		return "foot"
	}
	return ""
}
