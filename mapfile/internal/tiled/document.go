package tiled

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// The types here take both forms of a map. Fields that only XML has are copied to
// their JSON twins once it is parsed.

type document struct {
	XMLName     xml.Name `xml:"map" json:"-"`
	Orientation string   `xml:"orientation,attr"`
	Width       int32    `xml:"width,attr"`
	Height      int32    `xml:"height,attr"`
	TileWidth   float64  `xml:"tilewidth,attr"`
	TileHeight  float64  `xml:"tileheight,attr"`
	Infinite    bool     `xml:"infinite,attr"`
	Layers      []*layer `xml:",any"`
}

// The kinds of layer, as [raster.Layer] names them.
const (
	tiles   = "tiles"
	objects = "objects"
	picture = "image"
	group   = "group"
)

var kinds = map[string]string{"layer": tiles, "tilelayer": tiles, "objectgroup": objects, "imagelayer": picture, "group": group}

type layer struct {
	chunk
	Type        string    `xml:"-"`
	Name        string    `xml:"name,attr"`
	Encoding    string    `xml:"-"`
	Compression string    `xml:"-"`
	Chunks      []chunk   `xml:"-"`
	Objects     []*object `xml:"object"`
	Layers      []*layer  `xml:",any"`

	XMLName xml.Name `json:"-"`
	XMLData struct {
		Encoding    string     `xml:"encoding,attr"`
		Compression string     `xml:"compression,attr"`
		Chunks      []xmlChunk `xml:"chunk"`
		tileData
	} `xml:"data" json:"-"`

	// group is the names of the groups around it, with slashes between.
	group string
}

// A chunk is a rectangle of tiles: all of a layer, unless the map is infinite.
type chunk struct {
	X      int32    `xml:"x,attr"`
	Y      int32    `xml:"y,attr"`
	Width  int32    `xml:"width,attr"`
	Height int32    `xml:"height,attr"`
	Data   tileData `xml:"-"`
}

// tileData is a list of elements, or else text in the layer's encoding.
type tileData struct {
	Text  []byte `xml:",chardata"`
	Tiles []struct {
		ID uint32 `xml:"gid,attr"`
	} `xml:"tile"`
}

type xmlChunk struct {
	chunk
	tileData
}

// UnmarshalJSON keeps the text of a string, or of an array, which is as CSV.
func (d *tileData) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		d.Text = bytes.Clone(text[1 : len(text)-1])
		return nil
	}
	var encoded string
	err := json.Unmarshal(text, &encoded)
	d.Text = []byte(encoded)
	return err
}

func parse(text []byte, isUTF8 bool) (doc document, err error) {
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		err = json.Unmarshal(text, &doc)
		offset := int64(-1)
		if e, ok := errors.AsType[*json.SyntaxError](err); ok {
			offset = e.Offset
		} else if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			offset, err = e.Offset, errors.New(strings.ToLower(e.Field[strings.LastIndexByte(e.Field, '.')+1:])+" cannot be "+e.Value)
		}
		if err != nil {
			return doc, brokenAt(1+bytes.Count(text[:min(max(offset, 0), int64(len(text)))], []byte("\n")), err.Error())
		}
		return doc, nil
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if isUTF8 {
			return r, nil
		}
		e, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return e.NewDecoder().Reader(r), nil
	}
	if err = decoder.Decode(&doc); err == nil {
		return doc, nil
	}
	line, _ := decoder.InputPos()
	if e, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return doc, brokenAt(e.Line, e.Msg)
	} else if e, ok := errors.AsType[*strconv.NumError](err); ok {
		return doc, brokenAt(line, excerpt(e.Num)+" is not a value that fits there")
	}
	return doc, brokenAt(line, err.Error())
}

func brokenAt(line int, cause string) error {
	printable := func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}
	return raster.Broken(name, "line %d: %.200s", line, strings.Map(printable, cause))
}

// flatten appends the layers that are no groups, in the file's order.
func flatten(all, layers []*layer, within string) (_ []*layer, err error) {
	if len(within) > longestGroup {
		return nil, raster.Unsupported(name, "the names of the groups around a layer have over %d bytes", longestGroup)
	}
	for _, l := range layers {
		if l == nil {
			continue
		}
		if l.group = within; l.XMLName.Local != "" {
			l.fromXML()
		}
		l.Objects = slices.DeleteFunc(l.Objects, func(o *object) bool { return o == nil })
		switch l.Type = kinds[l.Type]; l.Type {
		case group:
			if all, err = flatten(all, l.Layers, l.path()); err != nil {
				return nil, err
			}
		case tiles, objects, picture:
			all = append(all, l)
		}
	}
	return all, nil
}

// longestGroup keeps the paths of nested groups within the memory of their elements.
const longestGroup = 1000

func (l *layer) fromXML() {
	d := &l.XMLData
	l.Type, l.Encoding, l.Compression, l.Data = l.XMLName.Local, d.Encoding, d.Compression, d.tileData
	for _, c := range d.Chunks {
		c.chunk.Data = c.tileData
		l.Chunks = append(l.Chunks, c.chunk)
	}
}

func (l *layer) path() string {
	if l.group == "" {
		return l.Name
	}
	return l.group + "/" + l.Name
}

func (c *chunk) bounds() image.Rectangle {
	corner := image.Pt(int(c.X), int(c.Y))
	return image.Rectangle{corner, corner.Add(image.Pt(int(c.Width), int(c.Height)))}
}

// excerpt quotes the start of the file's own text.
func excerpt(text string) string { return fmt.Sprintf("%.60q", text) }
