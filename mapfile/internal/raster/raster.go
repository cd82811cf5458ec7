// Package raster is the contract between package mapfile and its formats.
//
// Every format reads and writes a header and then bands of rows. A whole map is
// one tall band, so a map in memory and a streamed one take the same code.
package raster

import (
	"image/color"
	"slices"
)

// Kind says what a map's samples stand for.
type Kind uint8

const (
	// Numbers are what they are.
	Numbers Kind = iota
	// Picture samples are brightness, from 0 for black to Header.White.
	Picture
	// Palette samples index Header.Palette, which holds a colour that is not grey.
	Palette
	// Characters index Header.Symbols, each of which is one character.
	Characters
	// Words index Header.Symbols.
	Words
	// Occupancy samples are those of a ROS grid: Free to Occupied, or Unknown.
	Occupancy
)

// The named samples of an Occupancy map.
const (
	Free     = 0
	Occupied = 100
	Unknown  = -1
)

// Header is all that is known of a map before its first row.
type Header struct {
	Width, Height int
	// Depth is 0 for a map. A volume has so many slices, and Height counts the rows of all.
	Depth int
	Kind  Kind
	Type  Type
	// Pages, Bands and Times count those of the file. 0 stands for 1.
	Pages, Bands, Times int
	// Slope, unless it is 0, and Intercept are NIfTI's. They are written back, and never applied.
	Slope, Intercept float64
	// Layers is nil unless the format has named layers.
	Layers []Layer

	// Bool is set if Uint8 samples stand for false and true.
	Bool bool
	// White is the brightness of white in a Picture.
	White uint32
	// Coloured is set if the bands of a Picture carry Colours as well.
	Coloured bool
	// OneChannel is set if those are only the samples with their opacity.
	OneChannel bool
	// Palette has an entry for every index in use. Alpha 0 is no-data.
	Palette []color.NRGBA
	Symbols []string
	// Open lists the symbols that can be entered, and Wall is what fills a hole,
	// if the format says so. Otherwise "#" is wall and all else is open.
	Open []string
	Wall string
	// Layout is how a text map was written, and nil for any other.
	Layout *Layout

	// NoData is the sample that stands for a missing cell, if HasNoData.
	// NaN is missing in any case.
	NoData    Sample
	HasNoData bool
	// Masked is set if NoData is not the file's, but was chosen for its masked cells.
	Masked bool

	// Scale is the size of a cell as a file gives it apart from any place, or nil.
	Scale *Geo

	// Cache is the memory that its reader keeps while it gives bands, if that is much.
	Cache int64
	// Caveat, if set, is a warning that waits until the cells have been read, so
	// that a broken file gets its error alone.
	Caveat string
	// Vast tells a writer of text that cells may be too great for an int32, and
	// for a float32 to tell them from their neighbours.
	Vast bool

	// Geo is nil if the map has no place in the world.
	Geo *Geo
}

// CellBytes returns the memory that one cell of a band takes.
func (h *Header) CellBytes() int {
	if h.Coloured {
		return h.Type.Size() + 4
	}
	return h.Type.Size()
}

// Layer is as mapfile.Layer.
type Layer struct {
	Name, Group, Kind string
	Objects           []string
}

// Layout is what it takes to write a text map back as it came.
type Layout struct {
	// Separator stands between cells, and is "" if a cell is one character.
	Separator string
	// CellWidth is the width that cells are padded to on the left, or 0.
	CellWidth    int
	DecimalComma bool
}

// Geo is a map's place in the world.
type Geo struct {
	// Transform takes a point x, y in cells, with 0, 0 the outer corner of the
	// top left cell, to T[0] + x*T[1] + y*T[2], T[3] + x*T[4] + y*T[5].
	Transform [6]float64
	// Unit is "degree", a unit of length such as "metre", or "" if the file does not say.
	Unit string
	// EPSG is the code of the coordinate system, or 0 if it has none.
	EPSG int
	// WKT is the text of the system, as a .prj file has it, if that is known.
	WKT string
	// Tags are the geo tags of a GeoTIFF, kept to be written back as they are.
	// Whoever changes Transform calls With.
	Tags []Tag
	// OnlyScale says that this is a Header.Scale, which only TIFF and NIfTI keep.
	OnlyScale bool

	// Depth is the distance between a volume's slices, or 0 if that is not known.
	// Front is where its first slice starts.
	Depth, Front float64
	// Orientation, if set, places a volume, and Transform has only the size of its cells.
	Orientation *Orientation
}

// Tag is a TIFF field. Data is little-endian.
type Tag struct {
	ID, Type uint16
	Data     []byte
}

// The GeoTIFF tags that hold the transform.
const (
	TagPixelScale     = 33550
	TagTiepoint       = 33922
	TagTransformation = 34264
)

// Moved returns the place of the part of the map that starts at the cell x, y.
func (g *Geo) Moved(x, y int) *Geo {
	if g == nil || x == 0 && y == 0 {
		return g
	}
	t := g.Transform
	t[0] += float64(x)*t[1] + float64(y)*t[2]
	t[3] += float64(x)*t[4] + float64(y)*t[5]
	return g.With(t)
}

// IsPlaced reports whether g has a transform, and not just a coordinate system.
func (g *Geo) IsPlaced() bool { return g != nil && g.Transform != [6]float64{} }

// With returns the coordinate system of g, which may be nil, with another transform.
func (g *Geo) With(transform [6]float64) *Geo {
	var placed Geo
	if g != nil {
		placed = *g
	}
	placed.Transform = transform
	placed.Tags = slices.DeleteFunc(slices.Clone(placed.Tags), func(tag Tag) bool {
		return tag.ID == TagPixelScale || tag.ID == TagTiepoint || tag.ID == TagTransformation
	})
	return &placed
}

// Luma returns the Rec. 601 brightness of a colour, in the range of its channels.
func Luma(r, g, b uint32) uint32 {
	return uint32((19595*uint64(r) + 38470*uint64(g) + 7471*uint64(b) + 0x8000) >> 16)
}
