// Package asc reads and writes ESRI ASCII grids.
package asc

import (
	"io"
	"math"
	"strings"

	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

const name = "ESRI ASCII grid"

// Format is the ESRI ASCII format.
var Format = &raster.Format{
	Name: "asc", Extensions: []string{".asc"}, Sniff: sniff, Open: open, Create: create,
	Types: []raster.Type{raster.Uint8, raster.Int8, raster.Uint16, raster.Int16, raster.Uint32, raster.Int32, raster.Uint64, raster.Int64, raster.Float32, raster.Float64},
}

const keywords = `ncols|nrows|[xy]ll(?:corner|cent(?:er|re))|[xy]?cell_?size|d[xy]|[xy]dim|no_?data(?:_?value)?`

var (
	start   = lazy.Regexp(`^(?i)\s*(?:(?:` + keywords + `)[ \t:=]+\S+\s+){2}`)
	keyword = lazy.Regexp(`^(?i)\s*(` + keywords + `)(?:[ \t:=]+(\S+)|\s*$)`)
	// synonyms gives each keyword one spelling.
	synonyms = strings.NewReplacer("_", "", "value", "", "centre", "center", "xcellsize", "dx", "ycellsize", "dy", "xdim", "dx", "ydim", "dy")
)

func sniff(head []byte) bool { return start().Match(text.Head(head)) }

// fields are the numbers of a header, by keyword.
type fields map[string]float64

// readFields reads the header, and returns what is left of the line that ends it.
func readFields(lines *text.Lines) (fields, []byte, error) {
	f := fields{}
	for {
		line, err := lines.Next()
		if err == io.EOF {
			return f, nil, nil
		} else if err != nil {
			return nil, nil, err
		}
		for match := keyword().FindSubmatch(line); match != nil; match = keyword().FindSubmatch(line) {
			key := synonyms.Replace(strings.ToLower(string(match[1])))
			v, ok := text.ParseNumber(string(match[2]))
			if _, twice := f[key]; twice {
				return nil, nil, raster.Broken(name, "line %d: %s comes twice", lines.Number, match[1])
			}
			if !ok || v-v != 0 && key != "nodata" {
				return nil, nil, raster.Broken(name, "line %d: %s needs a number, not %s", lines.Number, match[1], text.Excerpt(match[2]))
			}
			f[key], line = v, line[len(match[0]):]
		}
		if strings.TrimSpace(string(line[:min(len(line), 1024)])) != "" || len(line) > 1024 {
			return f, line, nil
		}
	}
}

func (f fields) side(key string) (int, error) {
	v, ok := f[key]
	switch {
	case !ok:
		return 0, raster.Broken(name, "the header has no %s", key)
	case v < 1 || v > math.MaxInt32 || v != math.Trunc(v):
		return 0, raster.Broken(name, "%s is %s, which is not a size", key, raster.AppendFloat(nil, v, 64))
	}
	return int(v), nil
}

// axis returns the size of a cell along "x" or "y", and the lower edge of the grid.
func (f fields) axis(axis string) (size, edge float64, err error) {
	size, ok := f["d"+axis]
	if !ok {
		size, ok = f["cellsize"]
	}
	corner, hasCorner := f[axis+"llcorner"]
	centre, hasCentre := f[axis+"llcenter"]
	switch {
	case !ok || size <= 0:
		return 0, 0, raster.Broken(name, "the header needs a cellsize, or dx and dy, above 0")
	case hasCentre:
		return size, centre - size/2, nil
	case hasCorner:
		return size, corner, nil
	}
	return 0, 0, raster.Broken(name, "the header has neither %sllcorner nor %sllcenter", axis, axis)
}

func (f fields) header() (h raster.Header, err error) {
	if h.Width, err = f.side("ncols"); err != nil {
		return h, err
	}
	if h.Height, err = f.side("nrows"); err != nil {
		return h, err
	}
	h.Layout = &raster.Layout{Separator: " "}
	if _, hasNoData := f["nodata"]; len(f) == 2 || len(f) == 3 && hasNoData {
		return h, nil
	}
	dx, left, err := f.axis("x")
	if err != nil {
		return h, err
	}
	dy, bottom, err := f.axis("y")
	h.Geo = &raster.Geo{Transform: [6]float64{left, dx, 0, bottom + float64(float64(h.Height)*dy), 0, -dy}}
	return h, err
}
