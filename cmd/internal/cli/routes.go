package cli

import (
	"fmt"
	"image"
	"io"
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/report/geojson"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/atomicfile"
	"github.com/gridflood/gridflood/mapfile"
)

// writeRoutes does what -o asks, if anything: lines in GeoJSON, or a raster with
// 1 on the routes.
func (s *session) writeRoutes(t *terrain, f *commonFlags, routes ...geojson.Route) error {
	if f.output == "" {
		return nil
	}
	if isGeoJSON(f.output) {
		return atomicfile.Write(f.output, func(w io.Writer) error { return geojson.WriteRoutes(w, geoPlace(t.m.World), routes...) })
	}
	marks := grid.New[uint8](t.m.Width, t.m.Height)
	for _, route := range routes {
		for _, p := range route.Cells {
			marks.Set(p.X, p.Y, 1)
		}
	}
	m, err := mapfile.FromGrid(marks, t.m.World)
	if err != nil {
		return err
	}
	return s.writeMap(target{path: f.output}, m, &f.readFlags)
}

// position writes a cell for people, in the units in which they gave theirs, with
// digits enough to name that cell and no other.
func (t *terrain) position(p image.Point) string {
	x, y := float64(p.X), float64(p.Y)
	if t.world != nil {
		x, y = t.world.Centre(p)
	}
	short := rounded(x) + "," + rounded(y)
	if nearX, nearY, _ := parsePosition(short); t.world.Cell(nearX, nearY) == p {
		return short
	}
	return fmt.Sprintf("%.10g,%.10g", x, y)
}

func cellFields(p image.Point) []string { return []string{strconv.Itoa(p.X), strconv.Itoa(p.Y)} }

// worldFields returns x and y of each cell in map units, for CSV.
func (t *terrain) worldFields(cells ...image.Point) (fields []string) {
	for _, p := range cells {
		x, y := t.world.Centre(p)
		fields = append(fields, exact(x), exact(y))
	}
	return fields
}

// withWorld returns a row of CSV, which has the further fields only with --world.
func (t *terrain) withWorld(row []string, further ...string) []string {
	if t.world == nil {
		return row
	}
	return append(row, further...)
}

// mostRowsForPeople is where a table for people is cut short.
const mostRowsForPeople = 20

// printFirstRows prints a heading and the first rows of a table, for people.
func (s *session) printFirstRows(heading []string, count int, row func(i int) []string) {
	rows := [][]string{heading}
	for i := range min(count, mostRowsForPeople) {
		rows = append(rows, row(i))
	}
	s.printTable(rows)
	if count > mostRowsForPeople {
		s.printf("and %d more; --csv and --json list all\n", count-mostRowsForPeople)
	}
}
