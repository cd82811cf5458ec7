// Package features reads the points, lines and polygons of a GeoJSON file, and
// finds the cells under them.
package features

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/burn"
	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/internal/lazy"
)

// Point is x and y.
type Point [2]float64

// Feature is the geometry of one feature, in parts.
type Feature struct {
	// Line is where it starts in the file, from 1.
	Line   int
	Points []Point
	Lines  [][]Point
	// Polygons are rings, of which those inside others are holes.
	Polygons [][][]Point
}

// File is the features of a file, in their order.
type File struct {
	Features []Feature
	// EPSG is the code of the system that it names, or 0.
	EPSG int
}

// object is any GeoJSON object.
type object struct {
	Type        string
	Coordinates json.RawMessage
	Geometry    *object
	Geometries  []*object
	Features    []json.RawMessage
	CRS         struct{ Properties struct{ Name string } }
}

var epsgName = lazy.Regexp(`(?i)^(?:urn:ogc:def:crs:)?EPSG:(?:[\d.]*:)?(\d{1,9})$`)

// Parse reads a collection, one feature, or one geometry. An error names the line,
// but not the file.
func Parse(data []byte) (*File, error) {
	data = charset.Decode(data)
	var top object
	if err := json.Unmarshal(data, &top); err != nil {
		if e, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("line %d: broken GeoJSON: %w", 1+bytes.Count(data[:e.Offset], []byte("\n")), err)
		}
		return nil, errors.New("it is JSON, but no GeoJSON")
	}
	file := new(File)
	if name := top.CRS.Properties.Name; strings.HasSuffix(name, "CRS84") {
		file.EPSG = 4326
	} else if match := epsgName().FindStringSubmatch(name); match != nil {
		file.EPSG, _ = strconv.Atoi(match[1])
	}
	if top.Type != "FeatureCollection" {
		top.Features = []json.RawMessage{data}
	}
	line := 1
	for _, text := range top.Features {
		before, after, _ := bytes.Cut(data, text)
		f := Feature{Line: line + bytes.Count(before, []byte("\n"))}
		data, line = after, f.Line+bytes.Count(text, []byte("\n"))
		var o *object
		if json.Unmarshal(text, &o) != nil {
			return nil, fmt.Errorf("line %d: it is no GeoJSON feature", f.Line)
		}
		if err := f.add(o); err != nil {
			return nil, fmt.Errorf("line %d: %w", f.Line, err)
		}
		file.Features = append(file.Features, f)
	}
	return file, nil
}

func (f *Feature) add(o *object) error {
	if o == nil {
		return nil
	}
	switch o.Type {
	case "Feature":
		return f.add(o.Geometry)
	case "GeometryCollection":
		for _, part := range o.Geometries {
			if err := f.add(part); err != nil {
				return err
			}
		}
		return nil
	case "Point", "MultiPoint":
		return addParts(&f.Points, o)
	case "LineString", "MultiLineString":
		return addParts(&f.Lines, o)
	case "Polygon", "MultiPolygon":
		return addParts(&f.Polygons, o)
	}
	return fmt.Errorf("%.40q is no type of GeoJSON", o.Type)
}

func addParts[T any](dst *[]T, o *object) error {
	parts := make([]T, 1)
	var target any = &parts[0]
	if strings.HasPrefix(o.Type, "Multi") {
		target = &parts
	}
	if json.Unmarshal(o.Coordinates, target) != nil {
		return fmt.Errorf("the coordinates are not those of a %s", o.Type)
	}
	*dst = append(*dst, parts...)
	return nil
}

// UnmarshalJSON drops a height, and refuses a missing number, which would pass for 0.
func (p *Point) UnmarshalJSON(text []byte) error {
	var n [2]*float64
	if err := json.Unmarshal(text, &n); err != nil || n[0] == nil || n[1] == nil {
		return cmp.Or(err, errors.New("a position needs two numbers"))
	}
	*p = Point{*n[0], *n[1]}
	return nil
}

// First returns a position of the feature, if it has any.
func (f *Feature) First() (Point, bool) {
	for _, list := range slices.Concat([][]Point{f.Points}, f.Lines, slices.Concat(f.Polygons...)) {
		if len(list) > 0 {
			return list[0], true
		}
	}
	return Point{}, false
}

// Burner finds the cells under a feature.
type Burner burn.Burner[Point]

// Burn visits the cells under a feature's lines and polygons, perhaps more than once.
func (b Burner) Burn(f *Feature, visit func(image.Point)) {
	for _, line := range f.Lines {
		burn.Burner[Point](b).Line(line, visit)
	}
	for _, rings := range f.Polygons {
		burn.Burner[Point](b).Polygon(rings, visit)
	}
}
