package crs

import (
	"testing"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

func TestSystems(t *testing.T) {
	type system struct {
		code int
		unit string
	}
	cases := map[string]system{
		`PROJCS["x",GEOGCS["y",UNIT["degree",0.017],AUTHORITY["EPSG","4269"]],UNIT["US survey foot",0.3048],AUTHORITY["EPSG","2263"]]`: {2263, "foot"},
		`PROJCS["x",GEOGCS["y",AUTHORITY["EPSG","4326"]],UNIT["metre",1,AUTHORITY["EPSG","9001"]]]`:                                    {0, "metre"},
		`PROJCS["NAD_1983_UTM_Zone_12N",UNIT["Foot",0.3048]]`:                                                                          {0, "foot"},
		`GEOGCRS["WGS 84",ID["EPSG",4326]]`:                                                                                            {4326, "degree"},
		"Projection UTM\nZone 10\nUnits METERS":                                                                                        {0, "metre"},
		"EPSG:32633":                                                                                                                   {32633, "metre"},
		"EPSG:3031":                                                                                                                    {3031, "metre"},
		"EPSG:2263":                                                                                                                    {2263, "foot"},
		"EPSG:7844":                                                                                                                    {7844, "degree"},
		"EPSG:4087":                                                                                                                    {4087, "metre"},
		"EPSG:15000":                                                                                                                   {15000, ""},
		"Projection UTM\r\nZone 10\r\nDatum NAD83\r\nUnits METERS\r\nXshift 0.000":                                                     {26910, "metre"},
		`PROJCS["British_National_Grid",PARAMETER["False_Easting",0],UNIT["Meter",1]]`:                                                 {0, "metre"},
		`COMPD_CS["x",PROJCS["y",UNIT["foot",0.3048],AUTHORITY["EPSG","2222"]],VERT_CS["z",UNIT["metre",1]],AUTHORITY["EPSG","8700"]]`: {2222, "foot"},
	}
	for code, wkt := range commonSystems() {
		if cases[wkt] = (system{code, "metre"}); code/1000 == 4 {
			cases[wkt] = system{code, "degree"}
		}
	}
	for text, want := range cases {
		var geo raster.Geo
		if Set(&geo, text); (system{geo.EPSG, geo.Unit}) != want {
			t.Errorf("%s: got %d and %q, want %v", text, geo.EPSG, geo.Unit, want)
		}
	}
}
