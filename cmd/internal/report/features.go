package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/report/geojson"
	"github.com/gridflood/gridflood/grid"
)

// This file writes GeoJSON. A feature's properties are those of the JSON report
// and the other columns of the CSV, since a GIS shows a list or an object as
// text that cannot be sorted or styled by.

func placeOf(r *job.Result) geojson.Place {
	w := r.Place()
	if w == nil {
		return geojson.Place{}
	}
	return geojson.Place{Transform: w.Transform(), EPSG: w.EPSG(), WKT: w.WKT()}
}

// A flattener adds the columns of a table to the properties of features.
type flattener struct {
	row
	keys [][]byte // of each column, or nil if the properties have it already
}

func newFlattener(headings []string, present ...string) *flattener {
	f := &flattener{row: row{format: JSON}, keys: make([][]byte, len(headings))}
	for i, name := range headings {
		if !slices.Contains(present, name) {
			f.keys[i] = append(appendJSON([]byte{','}, name), ':')
		}
	}
	return f
}

// appendMembers appends the fields that have been added, each after a comma.
func (f *flattener) appendMembers(b []byte) []byte {
	defer f.reset()
	for i, key := range f.keys {
		if key != nil {
			b = append(append(b, key...), f.fields[i]...)
		}
	}
	return b
}

// before returns an object of the fields that have been added, then of the members
// of an open one.
func (f *flattener) before(open []byte) json.RawMessage {
	return fmt.Appendf(nil, "{%s,%s}", f.appendMembers(nil)[1:], open[1:])
}

// RegionOutlines writes a polygon for each region. It goes through the regions in
// step with the outlines, which come in the same order, so that no list is held.
func RegionOutlines(w io.Writer, res *job.Regions) error {
	e, keys := newRegionEncoder(res), regionKeys(&res.Request)
	flat := newFlattener(regionHeadings(res, keys...), keys...)
	var listErr error
	next, stop := iter.Pull(func(yield func(json.RawMessage) bool) {
		var properties []byte
		listErr = res.Each(func(r *job.Region) error {
			flat.region(res, r)
			if properties = append(flat.appendMembers(e.openRegion(properties[:0], r)), '}'); !yield(properties) {
				return io.ErrClosedPipe
			}
			return nil
		})
	})
	defer stop()
	err := geojson.WriteRegions(w, placeOf(&res.Result), res.Labels, res.Memory, func(uint32) any {
		properties, _ := next()
		return properties
	})
	return cmp.Or(listErr, explainMemory(&res.Result, err))
}

func explainMemory(r *job.Result, err error) error {
	if errors.Is(err, grid.ErrTooLarge) {
		return r.Explain(err)
	}
	return err
}

// DoorOutlines writes a polygon for each connected stretch of doors.
func DoorOutlines(w io.Writer, res *job.Breached) error {
	labels, err := res.StretchLabels()
	if err != nil {
		return err
	}
	return explainMemory(&res.Result, geojson.WriteRegions(w, placeOf(&res.Result), labels, res.Memory, func(label uint32) any {
		s := res.Stretches[label-1]
		return struct {
			stretch
			Groups string `json:"groups"`
		}{stretchOf(res, s), strings.Trim(fmt.Sprint(s.Joins), "[]")}
	}))
}

// writeRoutes writes so many lines, of which it holds one at a time.
func writeRoutes(w io.Writer, t *job.Terrain, count int, route func(i int) geojson.Route) error {
	r, place := &t.Result, placeOf(&t.Result)
	if place.Wraps = t.Moving.Wrap != 0; t.Moving.HasLinks() {
		place.IsLink = t.IsLink
	}
	err := geojson.WriteRoutes(w, place, func(yield func(geojson.Route) bool) {
		for i := 0; i < count && r.Err() == nil && yield(route(i)); i++ {
		}
	})
	return cmp.Or(err, r.Err())
}

// PathLine writes the route as a line.
func PathLine(w io.Writer, res *job.Path) error {
	return writeRoutes(w, res.Terrain, 1, func(int) geojson.Route {
		properties := struct {
			job.Answer
			Closest *float64 `json:"closest_cost,omitempty"`
		}{Answer: job.AnswerOf(res.Route.Cost)}
		if len(res.Closest.Cells) > 0 {
			properties.Closest = &res.Closest.Cost
		}
		return geojson.Route{Cells: res.Shown().Cells, Properties: properties}
	})
}

// QueryLines writes a line for each query.
func QueryLines(w io.Writer, res *job.Queries) error {
	flat := newFlattener(queryHeadings(res), "found", "cost")
	return writeRoutes(w, res.Terrain, len(res.All), func(i int) geojson.Route {
		flat.query(res, i)
		return geojson.Route{Cells: res.All[i].Cells, Properties: flat.before(openQuery(res, i))}
	})
}

// EscapeLines writes a line for each person.
func EscapeLines(w io.Writer, res *job.Escapes) error {
	flat := newFlattener(personHeadings(res), "found", "time", "margin", "reason", "late_by")
	return writeRoutes(w, res.Terrain, len(res.Routes), func(i int) geojson.Route {
		flat.person(res, i)
		return geojson.Route{Cells: res.Routes[i].Path(), Properties: flat.before(openObject(nil, res.Outcome(i)))}
	})
}

// DoubtAboutPlace returns a warning if others would take the GeoJSON file of that
// name to lie elsewhere than the map, and otherwise "".
func DoubtAboutPlace(r *job.Result, name string) string {
	if w := r.Place(); w == nil || r.Sizes != nil || w.EPSG() != 0 || w.WKT() != "" {
		return ""
	}
	return fmt.Sprintf("%s names no coordinate system, since %s has none, so GIS programs will take it for longitude and latitude; "+
		"if it has one, set it with ogr2ogr -a_srs, or in the layer's properties", name, r.Header.Name)
}
