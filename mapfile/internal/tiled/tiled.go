// Package tiled reads the maps of the Tiled editor, as XML (.tmx) or JSON (.tmj).
// A layer of tiles gives their global ids, and one of objects their numbers.
package tiled

import (
	"bytes"
	"cmp"
	"image"
	"io"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "Tiled map"

// Format is both forms of a Tiled map.
var Format = &raster.Format{Name: "tiled", Extensions: []string{".tmx", ".tmj"}, Sniff: sniff, Open: open}

var (
	xmlStart = lazy.Regexp(`^(?s)\s*(<!--.*?-->\s*|<[?!][^>]*>\s*)*<map[\s>]`)
	// Tiled sorts the keys, so the size of a tile may come long after the start.
	jsonStart = lazy.Regexp(`^(?s)\s*\{.*("(tiledversion|compressionlevel|tilewidth)"\s*:|"height"\s*:.*"layers"\s*:\s*\[)`)
)

func sniff(head []byte) bool {
	head = charset.Decode(head)
	return bytes.Contains(head, []byte("<map")) && xmlStart().Match(head) ||
		bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) && !bytes.Contains(head, []byte(`"Feature`)) && jsonStart().Match(head)
}

// A canvas is the cells of a map, by Tiled's coordinates.
type canvas struct {
	bounds image.Rectangle
	cells  []uint32
}

type reader struct {
	header raster.Header
	cells  []uint32
	next   int
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	if err := cmp.Or(pixel.CheckChoice("page", o.Page, 1), pixel.CheckChoice("band", o.Band, 1)); err != nil {
		return nil, err
	}
	doc, err := load(src, &o)
	if err != nil {
		return nil, err
	}
	switch doc.Orientation {
	case "", "orthogonal", "isometric", "oblique":
	case "hexagonal", "staggered":
		return nil, raster.Unsupported(name, "it is %s, so its cells have other neighbours than those of a square grid", doc.Orientation)
	default:
		return nil, raster.Unsupported(name, "the orientation %s", excerpt(doc.Orientation))
	}
	layers, err := flatten(nil, doc.Layers, "")
	if err != nil {
		return nil, err
	}
	chosen, err := choose(layers, o)
	if err != nil {
		return nil, err
	}
	var c canvas
	if c.bounds, err = doc.extent(layers); err != nil {
		return nil, err
	}
	if err := o.Reserve(4*float64(c.bounds.Dx())*float64(c.bounds.Dy()), "a layer of "+sizeOf(c.bounds)+" tiles"); err != nil {
		return nil, err
	}
	if c.cells = make([]uint32, c.bounds.Dx()*c.bounds.Dy()); chosen.tiles != nil {
		err = c.drawTiles(chosen.tiles, doc.Infinite)
	} else {
		err = c.drawObjects(chosen.objects, &doc, o)
	}
	if err != nil {
		return nil, err
	}
	return &reader{header: c.header(layers), cells: c.cells}, nil
}

// load parses the file, and counts the memory of that as held.
func load(src *raster.Source, o *raster.Options) (document, error) {
	// The text is copied as it is parsed, and any element or object becomes a struct.
	const perByte, perElement = 5, 512
	limited := io.Reader(src.Stream)
	if o.MaxMemory > 0 {
		limited = io.LimitReader(src.Stream, o.MaxMemory/perByte+1)
	}
	data, err := io.ReadAll(limited)
	if err != nil {
		return document{}, err
	}
	text, count := charset.Decode(data), func(part string) int { return bytes.Count(data, []byte(part)) }
	need := perByte*float64(max(int64(len(data)), src.Size)) + perElement*float64(count("<")-count("<tile ")-count("<tile/")+count("{"))
	if err := o.Reserve(need, "the text of a "+name); err != nil {
		return document{}, err
	}
	o.Held += int64(need)
	return parse(text, charset.Wide(data) != nil)
}

// extent returns the map's cells. Those of an infinite map reach as far as any
// layer does, so that all its layers lie on each other.
func (doc *document) extent(layers []*layer) (bounds image.Rectangle, err error) {
	if doc.Infinite {
		for _, l := range layers {
			for i := range l.Chunks {
				bounds = bounds.Union(l.Chunks[i].bounds())
			}
		}
	}
	if bounds.Empty() {
		bounds = image.Rectangle{Max: image.Pt(int(doc.Width), int(doc.Height))}
	}
	if bounds.Empty() {
		return bounds, raster.Broken(name, "its size is %s", sizeOf(bounds))
	}
	return bounds, pixel.CheckSize(name, int64(bounds.Dx()), int64(bounds.Dy()))
}

func (c *canvas) header(layers []*layer) raster.Header {
	h := raster.Header{Width: c.bounds.Dx(), Height: c.bounds.Dy(), Cache: 4 * int64(len(c.cells))}
	if greatest := slices.Max(c.cells); greatest >= 1<<16 {
		h.Type = raster.Uint32
	} else if greatest >= 1<<8 {
		h.Type = raster.Uint16
	}
	if corner := c.bounds.Min; corner != (image.Point{}) {
		h.Geo = &raster.Geo{Transform: [6]float64{float64(corner.X), 1, 0, float64(corner.Y), 0, 1}}
	}
	for _, l := range layers {
		h.Layers = append(h.Layers, raster.Layer{Name: l.Name, Group: l.group, Kind: l.Type, Objects: objectNames(l)})
	}
	return h
}

func (r *reader) Header() *raster.Header { return &r.header }

func (r *reader) Rewind() error { r.next = 0; return nil }

func (r *reader) ReadRows(dst raster.Band) error {
	switch rest := r.cells[r.next:]; dst.Type {
	case raster.Uint8:
		narrow(raster.View[uint8](dst), rest)
	case raster.Uint16:
		narrow(raster.View[uint16](dst), rest)
	default:
		copy(raster.View[uint32](dst), rest)
	}
	r.next += dst.Rows * dst.Width
	return nil
}

func narrow[T grid.Number](dst []T, cells []uint32) {
	for i := range dst {
		dst[i] = T(cells[i])
	}
}
