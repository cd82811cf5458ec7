package crs

import (
	"fmt"
	"strings"
	"sync"
)

// commonSystems returns ESRI's spelling of the systems that most rasters are in,
// by EPSG code. A .prj file needs the whole text, and a GeoTIFF has only the code.
var commonSystems = sync.OnceValue(func() map[int]string {
	const grs80 = `"GRS_1980",6378137.0,298.257222101`
	wgs84 := geographicSystem("WGS_1984", `"WGS_1984",6378137.0,298.257223563`)
	nad83, etrs89 := geographicSystem("North_American_1983", grs80), geographicSystem("ETRS_1989", grs80)
	systems := map[int]string{
		4326: wgs84, 4269: nad83, 4258: etrs89,
		3857: projectedSystem("WGS_1984_Web_Mercator_Auxiliary_Sphere", wgs84, "Mercator_Auxiliary_Sphere", 0, 0, 0,
			parameter{"Standard_Parallel_1", 0}, parameter{"Auxiliary_Sphere_Type", 0}),
		27700: projectedSystem("British_National_Grid", geographicSystem("OSGB_1936", `"Airy_1830",6377563.396,299.3249646`), "Transverse_Mercator", 400000, -100000, -2,
			parameter{"Scale_Factor", 0.9996012717}, parameter{"Latitude_Of_Origin", 49}),
		3035: projectedSystem("ETRS_1989_LAEA", etrs89, "Lambert_Azimuthal_Equal_Area", 4321000, 3210000, 10, parameter{"Latitude_Of_Origin", 52}),
		5070: projectedSystem("NAD_1983_Contiguous_USA_Albers", nad83, "Albers", 0, 0, -96,
			parameter{"Standard_Parallel_1", 29.5}, parameter{"Standard_Parallel_2", 45.5}, parameter{"Latitude_Of_Origin", 23}),
	}
	for _, utm := range []struct {
		name, datum       string
		base, first, last int
		northing          float64
	}{
		{"WGS_1984_UTM_Zone_%dN", wgs84, 32600, 1, 60, 0},
		{"WGS_1984_UTM_Zone_%dS", wgs84, 32700, 1, 60, 1e7},
		{"NAD_1983_UTM_Zone_%dN", nad83, 26900, 1, 23, 0},
		{"ETRS_1989_UTM_Zone_%dN", etrs89, 25800, 28, 37, 0},
	} {
		for zone := utm.first; zone <= utm.last; zone++ {
			systems[utm.base+zone] = projectedSystem(fmt.Sprintf(utm.name, zone), utm.datum, "Transverse_Mercator", 500000, utm.northing, float64(6*zone-183),
				parameter{"Scale_Factor", 0.9996}, parameter{"Latitude_Of_Origin", 0})
		}
	}
	return systems
})

type parameter struct {
	name  string
	value float64
}

func geographicSystem(datum, spheroid string) string {
	return fmt.Sprintf(`GEOGCS["GCS_%s",DATUM["D_%[1]s",SPHEROID[%s]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]`, datum, spheroid)
}

func projectedSystem(name, geographic, projection string, easting, northing, meridian float64, more ...parameter) string {
	var wkt strings.Builder
	fmt.Fprintf(&wkt, `PROJCS["%s",%s,PROJECTION["%s"]`, name, geographic, projection)
	for _, p := range append([]parameter{{"False_Easting", easting}, {"False_Northing", northing}, {"Central_Meridian", meridian}}, more...) {
		fmt.Fprintf(&wkt, `,PARAMETER["%s",%.10g]`, p.name, p.value)
	}
	return wkt.String() + `,UNIT["Meter",1.0]]`
}
