// Package geojson writes the outlines of regions, and routes, as a GeoJSON
// feature collection, one feature a line and without holding it in memory.
package geojson

import (
	"bufio"
	"encoding/json"
	"fmt"
	"image"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"

	"github.com/gridflood/gridflood/internal/moves"
)

// Place is a map's place in the world. The zero value leaves positions in cells.
type Place struct {
	// Transform takes a point x, y in cells, with 0, 0 the outer corner of the
	// top left cell, to T[0] + x*T[1] + y*T[2], T[3] + x*T[4] + y*T[5].
	Transform [6]float64
	// EPSG is the code of the coordinate system, or 0 if it is not known.
	EPSG int
	// WKT names a system that has no code, in a way that GDAL reads.
	WKT string
	// Wraps says that a route which jumps has left by one edge and come back by the other.
	Wraps bool
	// IsLink, if not nil, says where a route goes from a cell to the next by a link.
	IsLink func(from, to image.Point) bool
}

// Route is a walk through the centres of cells.
type Route struct {
	Cells []image.Point
	// Properties is nil, or a value that encoding/json writes as an object.
	Properties any
}

// WriteRoutes writes each route as a LineString of its ends and its turns. A
// route that stays in one cell is a Point, and one with no cell has no geometry.
// One that crosses a wrapped edge is a MultiLineString, whose parts end at the edge, and so
// is one that takes a link, whose parts end at the link's ends.
func WriteRoutes(w io.Writer, place Place, routes iter.Seq[Route]) error {
	c, err := newCollection(w, place)
	if err != nil {
		return err
	}
	for route := range routes {
		if err := c.beginFeature(route.Properties); err != nil {
			return err
		}
		switch cells := route.Cells; {
		case len(cells) == 0:
			c.WriteString("null}")
		case !slices.ContainsFunc(cells, func(p image.Point) bool { return p != cells[0] }):
			c.WriteString(`{"type":"Point","coordinates":`)
			c.position(cells[0], centre)
			c.WriteString("}}")
		case moves.FirstPiece(cells, place.Wraps, place.IsLink) < len(cells):
			c.WriteString(`{"type":"MultiLineString","coordinates":[[`)
			c.pieces(cells, place)
			c.WriteString("]]}}")
		default:
			c.WriteString(`{"type":"LineString","coordinates":[`)
			c.turns(cells)
			c.WriteString("]}}")
		}
	}
	return c.finish()
}

// pieces writes a route's lines between its links and its crossings of a wrapped edge.
func (c *collection) pieces(cells []image.Point, place Place) {
	halfway := func(p image.Point, direction int) {
		dx, dy := moves.Delta(direction)
		c.point(float64(p.X)+centre+float64(dx)/2, float64(p.Y)+centre+float64(dy)/2)
	}
	for fromSeam := false; ; {
		n := moves.FirstPiece(cells, place.Wraps, place.IsLink)
		toSeam := n < len(cells) && (place.IsLink == nil || !place.IsLink(cells[n-1], cells[n]))
		if n == 1 && !fromSeam && !toSeam { // A line needs two positions.
			c.position(cells[0], centre)
			c.WriteByte(',')
		}
		if c.turns(cells[:n]); n == len(cells) {
			return
		}
		if toSeam {
			direction := moves.Direction(cells[n-1], cells[n])
			c.WriteByte(',')
			halfway(cells[n-1], direction)
			c.WriteString("],[")
			halfway(cells[n], direction^1)
			c.WriteByte(',')
		} else {
			c.WriteString("],[")
		}
		cells, fromSeam = cells[n:], toSeam
	}
}

// turns writes a route's cells, less those that it passes straight through or waits in.
func (c *collection) turns(cells []image.Point) {
	var heading image.Point
	for i, cell := range cells[:len(cells)-1] {
		step := cells[i+1].Sub(cell)
		if step == (image.Point{}) {
			continue
		}
		if heading.X*step.Y != heading.Y*step.X || heading.X*step.X+heading.Y*step.Y <= 0 {
			c.position(cell, centre)
			c.WriteByte(',')
		}
		heading = step
	}
	c.position(cells[len(cells)-1], centre)
}

// A collection is a FeatureCollection being written.
type collection struct {
	*bufio.Writer
	transform [6]float64
	mirrored  bool // whether the transform reverses the sense of a ring
	separator string
}

func newCollection(w io.Writer, place Place) (*collection, error) {
	t := place.Transform
	if t == [6]float64{} {
		t = [6]float64{0, 1, 0, 0, 0, 1}
	}
	determinant := float64(t[1]*t[5]) - float64(t[2]*t[4])
	for _, term := range t {
		if !(math.Abs(term) < 1e150) || determinant == 0 {
			return nil, fmt.Errorf("the map's transform, %v, gives its cells no area that can be written", t)
		}
	}
	c := &collection{Writer: bufio.NewWriterSize(w, 1<<16), transform: t, mirrored: determinant < 0, separator: "\n"}
	c.WriteString(`{"type":"FeatureCollection",`)
	if name := crsName(place); name != "" {
		quoted, _ := json.Marshal(name)
		fmt.Fprintf(c, `"crs":{"type":"name","properties":{"name":%s}},`, quoted)
	}
	c.WriteString(`"features":[`)
	return c, nil
}

func crsName(place Place) string {
	switch place.EPSG {
	case 0:
		return place.WKT
	case 4326:
		return "urn:ogc:def:crs:OGC:1.3:CRS84" // the same system, with longitude first as we write it
	}
	return "urn:ogc:def:crs:EPSG::" + strconv.Itoa(place.EPSG)
}

// beginFeature writes all of a feature that comes before its geometry. It
// reports any earlier failure to write, so that a full disk stops the work.
func (c *collection) beginFeature(properties any) error {
	encoded, err := json.Marshal(properties)
	if err != nil {
		return fmt.Errorf("a feature's properties: %w", err)
	}
	if properties == nil {
		encoded = []byte("{}")
	}
	c.WriteString(c.separator)
	c.separator = ",\n"
	c.WriteString(`{"type":"Feature","properties":`)
	c.Write(encoded)
	_, err = c.WriteString(`,"geometry":`)
	return err
}

func (c *collection) finish() error {
	c.WriteString("\n]}\n")
	return c.Flush()
}

// Where in its cell a position lies.
const (
	corner = 0
	centre = 0.5
)

func (c *collection) position(p image.Point, offset float64) {
	c.point(float64(p.X)+offset, float64(p.Y)+offset)
}

func (c *collection) point(x, y float64) {
	t := &c.transform
	// The conversions forbid fused multiply-adds, which some CPUs would round otherwise.
	text := append(c.AvailableBuffer(), '[')
	text = append(appendNumber(text, t[0]+float64(x*t[1])+float64(y*t[2])), ',')
	text = append(appendNumber(text, t[3]+float64(x*t[4])+float64(y*t[5])), ']')
	c.Write(text)
}

// appendNumber keeps 15 digits, so that 3 × 0.05 is written as 0.15.
func appendNumber(text []byte, value float64) []byte {
	if math.Abs(value) < 1e15 && value == math.Trunc(value) {
		return strconv.AppendInt(text, int64(value), 10)
	}
	return strconv.AppendFloat(text, value, 'g', 15, 64)
}
