package mapfile_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gridflood/gridflood/mapfile"
)

func TestTextThatIsNoMapIsRefused(t *testing.T) {
	for content, what := range map[string]string{
		"<PAMDataset>\n  <SRS>x</SRS>\n</PAMDataset>\n":                 "GDAL's notes",
		"<VRTDataset rasterXSize=\"2\">\n</VRTDataset>\n":               "virtual raster",
		"<?xml version=\"1.0\"?>\n<tileset version=\"1.10\">\n":         "Tiled tileset",
		"<!-- drawn -->\n<svg width=\"2\"/>\n":                          "SVG",
		"<!DocType HTML>\n<p>Not found\n":                               "web page",
		"<HTML>\n<BODY>\n":                                              "web page",
		"<kml>\n</kml>\n":                                               "KML",
		"<a>\n  <b>1</b>\n</a>\n":                                       "XML",
		"<ogr:FeatureCollection\n xmlns:ogr='x'>":                       "XML",
		`{"name": "a", "type": "FeatureCollection", "features": []}`:    "GeoJSON",
		`{"features": []}`:                                              "array of rows",
		"POLYGON ((0 0, 1 0, 1 1, 0 0))\n":                              "WKT geometry",
		`PROJCS["WGS_1984_UTM_Zone_33N",GEOGCS["GCS_WGS_1984"]]`:        "coordinate system",
		"GEOGCRS[\"WGS 84\",\n    DATUM[\"World\"]]\n":                  "coordinate system",
		"+proj=utm +zone=33\n":                                          "coordinate system",
		"ENVI\nsamples = 2\nlines = 2\n":                                "header",
		"north: 2\nsouth: 0\neast: 2\nwest: 0\nrows: 1\ncols: 2\n1 2\n": "GRASS",
		"DSAA\n2 2\n0 1\n0 1\n1 4\n1 2\n3 4\n":                          "Surfer",
		"version 1\n0\ta.map\t9\t9\t1\t1\t2\t2\t1.4\n":                  "scenario",
	} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
		for _, saved := range []string{content, "\ufeff\r\n " + content, wide} {
			_, err := mapfile.Read(pipe(saved), "map", mapfile.Options{})
			wantError(t, err, what)
		}
	}
	const world = "30\n0\n0\n-30\n500015\n4100985\n"
	runTextCases(t, []textCase{
		{content: world, name: "a.TFW", want: "!world file"},
		{content: world, name: "a.pgw.gz", want: "!say Options.Format = text"},
		{content: world, name: "a.tfw", as: "text", want: "30/0/0/-30/500015/4100985"},
		{content: world, want: "30/0/0/-30/500015/4100985", warning: "looks like a world file"},
		{content: "Projection UTM\nZone 33\n", name: "a.prj", want: "!coordinate system"},
		{content: "image: a.pgm\nresolution: 1\n", name: "a.yaml", want: "!broken ros"},
		{content: "<svg>\n<gvs>\n", as: "characters", want: "<svg>/<gvs>"},
		{content: "<v>.\n<vv>\n</>.\n", want: "<v>./<vv>/</>."},
	})
}

func TestAListOfPointsGetsAWarning(t *testing.T) {
	var scattered, narrowMap string
	for i := range 12 {
		scattered += fmt.Sprintf("%d %d %d\n", i*7%13, i*5%17, i%2)
		narrowMap += fmt.Sprintf("%d %d %d\n", i%2, i%3, i%5)
	}
	for _, c := range []struct {
		name, content string
		arePoints     bool
	}{
		{"a.XYZ", "1 2 3\n", true},
		{"a", "0.5 1.5 7\n1.5 1.5 8\n0.5 0.5 9\n1.5 0.5 7\n", true},
		{"a", "0,0,7\n0,1,8\n0,2,9\n1,0,7\n1,1,7\n1,2,7\n", true},
		{"a", "500012.5;4100020;3\n500040;4100001.5;4\n500003;4100033;5\n", true},
		{"a", "[[11.1,47.2],[11.3,47.25],[11.2,47.1]]", true},
		{"a", scattered, true},
		{"a", "X Y\n1 2\n3 4\n", true},
		{"a", "id,POINT_X,POINT_Y,depth\n7,1,2,3\n9,3,4,5\n", true},
		{"a.csv", "name,\"Lat (deg)\",\"Lon (deg)\"\nWell,47.2,11.1\nMill,47.3,11.2\n", true},
		{"a", "Survey\nEasting\tNorthing\tHeight\n1\t2\t3\n4\t5\t6\n", true},
		{"a", narrowMap, false},
		{"a", "1 2 3\n4 5 6\n7 8 9\n", false},
		{"a", "0.5 1.5 2\n1.25 0.75 3\n2.5 1 0\n", false},
		{"a", "x1,x2,y1\n1,2,3\n4,5,6\n", false},
		{"a", "x,y,x\ny,1,y\nx,y,x\n", false},
		{"a.xyz", "#.#\n...\n", false},
	} {
		o, heard := listen(mapfile.Options{})
		m, err := mapfile.Read(pipe(c.content), c.name, o)
		check(t, err)
		if strings.Contains(heard.String(), "a list of points") != c.arePoints {
			t.Errorf("%q: heard %q", c.content, heard)
		}
		o, heard = listen(mapfile.Options{Format: m.Format})
		if _, err := mapfile.Read(pipe(c.content), c.name, o); err != nil || strings.Contains(heard.String(), "points") {
			t.Errorf("%q as %s: heard %q (error: %v)", c.content, m.Format, heard, err)
		}
	}
}
