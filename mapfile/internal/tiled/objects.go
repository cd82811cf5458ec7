package tiled

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/burn"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// An object is a shape, whose position and size are in pixels.
type object struct {
	ID   int64  `xml:"id,attr"`
	Name string `xml:"name,attr"`
	// Tiled 1.9 writes Class where the others write Type.
	Type     string  `xml:"type,attr"`
	Class    string  `xml:"class,attr"`
	X        float64 `xml:"x,attr"`
	Y        float64 `xml:"y,attr"`
	Width    float64 `xml:"width,attr"`
	Height   float64 `xml:"height,attr"`
	Rotation float64 `xml:"rotation,attr"`
	Tile     uint32  `xml:"gid,attr" json:"gid"`
	Template string  `xml:"template,attr"`
	Ellipse  present `xml:"ellipse"`
	Polygon  points  `xml:"polygon"`
	Polyline points  `xml:"polyline"`
}

// present is true in JSON, and an empty element in XML.
type present bool

func (p *present) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*p = true
	return d.Skip()
}

type point [2]float64

// points count from their object's position.
type points []point

func (p *points) UnmarshalJSON(text []byte) error {
	var list []struct{ X, Y float64 }
	err := json.Unmarshal(text, &list)
	for _, at := range list {
		*p = append(*p, point{at.X, at.Y})
	}
	return err
}

func (p *points) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	err := d.DecodeElement(&element, &start)
	for pair := range strings.FieldsSeq(element.Points) {
		left, right, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(left, 64)
		y, errY := strconv.ParseFloat(right, 64)
		if errX != nil || errY != nil {
			return fmt.Errorf("%s is not a point", excerpt(pair))
		}
		*p = append(*p, point{x, y})
	}
	return err
}

func (x *object) String() string {
	if x.Name == "" {
		return fmt.Sprint("of id ", x.ID)
	}
	return excerpt(x.Name)
}

// drawObjects gives the cells under each object its number, from 1. A smaller object
// covers a larger one, so that a point in a room is kept.
func (c *canvas) drawObjects(list []*object, doc *document, o raster.Options) error {
	if !(doc.TileWidth > 0 && doc.TileHeight > 0) {
		return raster.Broken(name, "its tiles are %v by %v pixels, so its objects have no place", doc.TileWidth, doc.TileHeight)
	}
	var templated *object
	sizes := make([]int, 1+len(list))
	sizes[0] = math.MaxInt
	for i, x := range list {
		if x.Template != "" && templated == nil {
			templated = x
		}
		burner := burn.Burner[point]{Width: c.bounds.Dx(), Height: c.bounds.Dy(), Locate: func(p point) point {
			p = doc.locate(x, p)
			return point{p[0] - float64(c.bounds.Min.X), p[1] - float64(c.bounds.Min.Y)}
		}}
		count := func(image.Point) { sizes[i+1]++ }
		mark := func(cell image.Point) {
			if number := &c.cells[cell.Y*c.bounds.Dx()+cell.X]; sizes[i+1] <= sizes[*number] {
				*number = uint32(i + 1)
			}
		}
		for _, visit := range [...]func(image.Point){count, mark} {
			if outline, closed := doc.outline(x); closed {
				burner.Polygon([][]point{append(outline, outline[0])}, visit)
			} else {
				burner.Line(outline, visit)
			}
		}
	}
	if templated != nil {
		o.Warn("the object %s comes from a template, which is not read, so its shape and name are only what the map itself says", templated)
	}
	drawn := make([]bool, 1+len(list))
	for _, number := range c.cells {
		drawn[number] = true
	}
	if i := slices.Index(drawn[1:], false); i >= 0 {
		o.Warn("the object %s has no cell, since it lies off the map or under others; as sources, those after it count on without it", list[i])
	}
	return nil
}

// outline returns an object's shape, before it is turned, from its position.
func (doc *document) outline(x *object) (outline []point, closed bool) {
	w, h := x.Width, x.Height
	switch {
	case x.Polygon != nil:
		return x.Polygon, true
	case x.Polyline != nil:
		return x.Polyline, false
	case x.Tile != 0 && doc.Orientation == "isometric": // It stands on the cell above its position.
		return []point{{-doc.TileHeight / 2, -doc.TileHeight / 2}}, false
	case x.Tile != 0: // Its position is its bottom left corner.
		w, h = cmp.Or(w, doc.TileWidth), -cmp.Or(h, doc.TileHeight)
	case w == 0 || h == 0:
		return []point{{0, 0}, {w, h}}, false
	case bool(x.Ellipse):
		const sides = 128
		for i := range sides {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / sides)
			outline = append(outline, point{w / 2 * (1 + cos), h / 2 * (1 + sin)})
		}
		return outline, true
	}
	// A rectangle that ends on the edge of a cell must not touch the next.
	const in = 1e-9
	left, right, top, bottom := w*in, w*(1-in), h*in, h*(1-in)
	return []point{{left, top}, {right, top}, {right, bottom}, {left, bottom}}, true
}

// locate turns a point of an outline into tiles. An object is turned on the screen.
// An isometric map measures both of its slanted axes by the height of a tile.
func (doc *document) locate(x *object, p point) point {
	sin, cos := math.Sincos(x.Rotation * math.Pi / 180)
	turned := func(a, b float64) (float64, float64) {
		return float64(a*cos) - float64(b*sin), float64(a*sin) + float64(b*cos)
	}
	if doc.Orientation != "isometric" {
		a, b := turned(p[0], p[1])
		return point{(x.X + a) / doc.TileWidth, (x.Y + b) / doc.TileHeight}
	}
	ratio := doc.TileWidth / doc.TileHeight
	across, down := turned((p[0]-p[1])*ratio/2, (p[0]+p[1])/2)
	return point{(x.X + down + across/ratio) / doc.TileHeight, (x.Y + down - across/ratio) / doc.TileHeight}
}
