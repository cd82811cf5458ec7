package mapfile

import (
	"fmt"
	"image"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Kind says what the cells of a map hold, and so how a selector reads.
type Kind uint8

const (
	// Numbers are integers or floats, as they are stored.
	Numbers = Kind(raster.Numbers)
	// Picture cells are a brightness, and may have a colour too.
	Picture = Kind(raster.Picture)
	// Palette cells are indices of colours.
	Palette = Kind(raster.Palette)
	// Characters are the cells of a map drawn as text.
	Characters = Kind(raster.Characters)
	// Words are the cells of a table that is not all numbers.
	Words = Kind(raster.Words)
	// Occupancy cells are those of a ROS map: 0 (free) to 100 (occupied), or -1 (unknown).
	Occupancy = Kind(raster.Occupancy)
)

func (k Kind) String() string {
	if k > Occupancy {
		return fmt.Sprintf("Kind(%d)", uint8(k))
	}
	return [...]string{"numbers", "picture", "palette", "characters", "words", "occupancy"}[k]
}

// Header is what is known of a map before its first row. Its fields are there
// to be read, and must not be changed: [FromGrid] gives cells another World.
type Header struct {
	// Name is that of the file, for messages.
	Name string
	// Format is one of [Formats], or "" for a map made from a grid.
	Format        string
	Width, Height int
	// Depth is 0 for a map, and counts the slices of a volume. Those lie one below the
	// other, so Height is Depth times [Header.SliceHeight], and the cell x, y, z is in
	// row z*SliceHeight + y.
	Depth int
	Kind  Kind
	// World is nil if the map has no place in the world.
	World *World

	stored raster.Header
	// uncut is the size in the file, or zero for a map made from a grid.
	uncut   image.Point
	workers int
	// values is what the cells hold, if that has been found along the way.
	values *Range
}

func newHeader(name, format string, stored raster.Header, workers int) Header {
	h := Header{Name: name, Format: format, Width: stored.Width, Height: stored.Height, Depth: stored.Depth, Kind: Kind(stored.Kind), stored: stored, workers: workers}
	if stored.Geo != nil {
		h.World = &World{stored.Geo}
	}
	return h
}

// with returns the header of a map that comes of h's and is stored otherwise.
func (h *Header) with(stored raster.Header) Header {
	derived := newHeader(h.Name, h.Format, stored, h.workers)
	derived.uncut = image.Pt(h.FullSize())
	return derived
}

func (h *Header) header() *Header { return h }

// FullSize returns the size of the map in its file, of which Options.Window may
// have taken a part.
func (h *Header) FullSize() (width, height int) {
	return max(h.uncut.X, h.Width), max(h.uncut.Y, h.Height)
}

// Pages returns how many pages the file has, of which Options.Page chose one.
func (h *Header) Pages() int { return max(h.stored.Pages, 1) }

// Bands returns how many bands the page has, alpha included: 3 for plain colour.
func (h *Header) Bands() int { return max(h.stored.Bands, 1) }

// Layer is one of those of a Tiled map.
type Layer struct {
	Name string
	// Group has the names of the groups around it, with slashes between.
	Group string
	// Kind is "tiles", "objects" or "image".
	Kind string
	// Objects has the names of its objects, each once.
	Objects []string
}

// Layers returns those of a Tiled map, among which Options.Layer chose, or else nil.
func (h *Header) Layers() (layers []Layer) {
	for _, l := range h.stored.Layers {
		layers = append(layers, Layer(l))
	}
	return layers
}

// Type returns the Go name of the samples' type, such as "uint8" or "float32".
func (h *Header) Type() string { return h.stored.Type.String() }

// CellBytes returns the memory that one cell takes.
func (h *Header) CellBytes() int { return h.stored.CellBytes() }

// IsText reports whether the map came from text, and so can be printed as it came.
func (h *Header) IsText() bool { return h.stored.Layout != nil }

// NoData returns the value that stands for a missing cell, if the map has one.
// NaN and fully transparent cells are missing in any case.
func (h *Header) NoData() (Value, bool) {
	if !h.stored.HasNoData {
		return Value{}, false
	}
	return h.valueOf(h.stored.NoData), true
}

func (h *Header) hasSymbols() bool { return h.Kind == Characters || h.Kind == Words }

// errorf returns an error that names the file.
func (h *Header) errorf(format string, args ...any) error {
	if h.Name == "" {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("%s: %w", h.Name, fmt.Errorf(format, args...))
}

// Source is a [*Map] or a [*Reader]. A function that needs to see the cells of
// a Reader takes a pass over all its rows and, unless it says otherwise or writes
// them, rewinds it. On a pipe, that works before the first row is read, or after
// [Reader.Keep].
type Source interface {
	header() *Header
	// eachBand visits all rows in order. With again, they can be read once more.
	eachBand(again bool, visit func(*Map) error) error
}

// headerOf refuses a Source that is nil, or that holds a nil pointer.
func headerOf(src Source) (*Header, error) {
	if src == nil || src == (*Map)(nil) || src == (*Reader)(nil) {
		return nil, errNilMap
	}
	return src.header(), nil
}
