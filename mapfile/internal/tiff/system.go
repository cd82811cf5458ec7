package tiff

import (
	"cmp"
	"fmt"
	"strings"
)

// The geo keys that spell out a coordinate system which has no code.
const (
	keyGeographicCitation = 2049
	keyDatum              = 2050
	keyPrimeMeridian      = 2051
	keySemiMajor          = 2057
	keySemiMinor          = 2058
	keyInverseFlattening  = 2059
	keyMeridianLongitude  = 2061
	keyToWGS84            = 2062
	keyProjection         = 3074
	keyMethod             = 3075
	keyUnitSize           = 3077
	keyParallel1          = 3078
	keyParallel2          = 3079
)

// Writers differ in which key they take for a parameter. These are in the order of preference.
var (
	longitudeKeys = []uint16{3080, 3084, 3088, 3095}
	latitudeKeys  = []uint16{3081, 3085, 3089}
	eastingKeys   = []uint16{3082, 3086, 3090}
	northingKeys  = []uint16{3083, 3087, 3091}
	scaleKeys     = []uint16{3092, 3093}
)

// method is a projection as WKT 1 names it.
type method struct {
	name string
	// centred is set if its origin is called a centre.
	centred bool
	// has lists its parameters beside the longitude and the offsets: a latitude (y),
	// a scale (k) and standard parallels (1, 2).
	has string
}

const transverseMercator, mercator = 1, 7

var methods = map[uint16]method{
	transverseMercator: {"Transverse_Mercator", false, "yk"},
	mercator:           {"Mercator_1SP", false, "k"},

	8:  {"Lambert_Conformal_Conic_2SP", false, "y12"},
	9:  {"Lambert_Conformal_Conic_1SP", false, "yk"},
	10: {"Lambert_Azimuthal_Equal_Area", true, "y"},
	11: {"Albers_Conic_Equal_Area", true, "y12"},
	12: {"Azimuthal_Equidistant", true, "y"},
	13: {"Equidistant_Conic", true, "y12"},
	14: {"Stereographic", false, "yk"},
	15: {"Polar_Stereographic", false, "yk"},
	16: {"Oblique_Stereographic", false, "yk"},
	17: {"Equirectangular", false, "y1"},
	18: {"Cassini_Soldner", false, "y"},
	21: {"Orthographic", false, "y"},
	22: {"Polyconic", false, "y"},
	23: {"Robinson", true, ""},
	24: {"Sinusoidal", true, ""},
	28: {"Cylindrical_Equal_Area", false, "1"},
}

// datums are those that a file may give by their code alone.
var datums = map[uint16]struct {
	name                         string
	semiMajor, inverseFlattening float64
}{
	6326: {"WGS_1984", 6378137, 298.257223563},
	6269: {"North_American_Datum_1983", 6378137, 298.257222101},
	6267: {"North_American_Datum_1927", 6378206.4, 294.978698213898},
	6258: {"European_Terrestrial_Reference_System_1989", 6378137, 298.257222101},
}

// wkt returns the system that the keys spell out, or "" if they are beyond this.
func (t tags) wkt(projected bool) string {
	base := t.geographicWKT()
	if base == "" || !projected {
		return base
	}
	code, unit := t.number(keyMethod), t.number(keyLinearUnit)
	longitude, latitude, scale := t.double(0, longitudeKeys...), t.double(0, latitudeKeys...), t.double(1, scaleKeys...)
	easting, northing := t.double(0, eastingKeys...), t.double(0, northingKeys...)
	metres := cmp.Or(map[uint16]float64{metre: 1, foot: 0.3048, surveyFoot: 1200.0 / 3937, 9036: 1000}[unit], t.double(0, keyUnitSize))
	// The UTM zones are 160zz in the north, and 161zz in the south.
	if utm := int(t.number(keyProjection)) - 16000; utm > 0 && utm <= 160 && utm%100 >= 1 && utm%100 <= 60 {
		code, longitude, latitude, scale = transverseMercator, float64(utm%100*6-183), 0, 0.9996
		easting, northing = 500000/metres, float64(utm/100)*1e7/metres
	}
	m, known := methods[code]
	if !known || !(metres > 0) {
		return ""
	}
	if code == mercator && t.doublesOf(keyParallel1) != nil {
		m = method{"Mercator_2SP", false, "1"}
	}
	var wkt strings.Builder
	fmt.Fprintf(&wkt, `PROJCS["unnamed",%s,PROJECTION["%s"]`, base, m.name)
	parameter := func(letter, name string, value float64) {
		if strings.Contains(m.has, letter) {
			fmt.Fprintf(&wkt, `,PARAMETER["%s",%.16g]`, name, value)
		}
	}
	if m.centred {
		parameter("y", "latitude_of_center", latitude)
		parameter("", "longitude_of_center", longitude)
	} else {
		parameter("y", "latitude_of_origin", latitude)
		parameter("", "central_meridian", longitude)
	}
	parameter("1", "standard_parallel_1", t.double(0, keyParallel1))
	parameter("2", "standard_parallel_2", t.double(0, keyParallel2))
	parameter("k", "scale_factor", scale)
	parameter("", "false_easting", easting)
	parameter("", "false_northing", northing)
	unitName := map[uint16]string{metre: "metre", foot: "foot", surveyFoot: "US survey foot"}[unit]
	return fmt.Sprintf(`%s,UNIT["%s",%.16g]]`, &wkt, cmp.Or(unitName, "unknown"), metres)
}

func (t tags) geographicWKT() string {
	code, authority := t.number(keyDatum), ""
	if system := t.number(keyGeographic); code == 0 && system/1000 == 4 {
		code = system + 2000
	}
	if code != 0 && code < userDefined {
		authority = fmt.Sprintf(`,AUTHORITY["EPSG","%d"]`, code)
	}
	datum := datums[code]
	a, flattening := t.double(datum.semiMajor, keySemiMajor), t.double(datum.inverseFlattening, keyInverseFlattening)
	if b := t.double(a, keySemiMinor); flattening == 0 && b != a {
		flattening = a / (a - b)
	}
	const greenwich = 8901
	if meridian, unit := t.number(keyPrimeMeridian), t.number(keyAngularUnit); !(a > 0) ||
		meridian != 0 && meridian != greenwich && t.doublesOf(keyMeridianLongitude) == nil || unit != 0 && unitNames[unit] != "degree" {
		return ""
	}
	shift := ""
	if v := t.doublesOf(keyToWGS84); len(v) == 3 || len(v) == 7 {
		shift = fmt.Sprintf(",TOWGS84%.16g", append(v, 0, 0, 0, 0)[:7])
	}
	// GDAL keeps the names as "GCS Name = …|Datum = …|", or the first alone.
	citation := t.text(keyGeographicCitation)
	cited := func(what string) string {
		_, rest, _ := strings.Cut(strings.ReplaceAll(citation, `"`, ""), what+" = ")
		name, _, _ := strings.Cut(rest, "|")
		return name
	}
	name := cited("GCS Name")
	if !strings.ContainsAny(citation, `="`) {
		name = citation
	}
	return fmt.Sprintf(`GEOGCS["%s",DATUM["%s",SPHEROID["%s",%.16g,%.16g]%s%s],PRIMEM["%s",%.16g],UNIT["degree",0.0174532925199433]]`,
		cmp.Or(name, "unknown"), cmp.Or(datum.name, cited("Datum"), name, "unknown"), cmp.Or(cited("Ellipsoid"), "unknown"), a, flattening,
		strings.ReplaceAll(shift, " ", ","), authority, cmp.Or(cited("Primem"), "Greenwich"), t.double(0, keyMeridianLongitude))
}
