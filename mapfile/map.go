package mapfile

import (
	"errors"
	"image/color"
	"math"
	"reflect"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Map is a map in memory, or a band of a map's rows. The header of a band gives
// the band's own height and place in the world.
type Map struct {
	Header
	band raster.Band
}

// HeaderOf returns the header of a map of numbers of type T, for [Create].
// world may be nil.
func HeaderOf[T grid.Number](width, height int, world *World) *Header {
	stored := raster.Header{Width: width, Height: height, Type: typeOf[T]()}
	if world != nil {
		stored.Geo = world.geo
	}
	h := newHeader("", "", stored, 0)
	return &h
}

func typeOf[T grid.Number]() raster.Type {
	var zero T
	size, isFloat, isSigned := int(reflect.TypeFor[T]().Size()), (zero+1)/2 != 0, zero-1 < 0
	t := raster.Uint8
	for t.Size() != size || t.IsFloat() != isFloat || t.IsSigned() != isSigned {
		t++
	}
	return t
}

// FromGrid returns a map of numbers that shares the cells of g, unless g has
// gaps between its rows. world may be nil.
func FromGrid[T grid.Number](g *grid.Grid[T], world *World) (*Map, error) {
	if err := g.Validate(); err != nil {
		return nil, err
	}
	if g.Stride != g.Width {
		tight := grid.New[T](g.Width, g.Height)
		for y := range g.Height {
			copy(tight.Row(y), g.Row(y))
		}
		g = tight
	}
	h := HeaderOf[T](g.Width, g.Height, world)
	band := raster.Band{Width: g.Width, Rows: g.Height, Type: h.stored.Type, Bytes: raster.BytesOf(g.Cells[:g.Width*g.Height])}
	return &Map{Header: *h, band: band}, nil
}

// SetNoData makes value stand for a missing cell: -1 or +Inf in a distance
// field, say. A label of 0 is better left as data, since text shows a missing
// cell as NaN. A .npy or PNM file holds the value, and cannot mark it as missing.
func (h *Header) SetNoData(value float64) error {
	if !h.stored.Type.Holds(value) {
		return h.errorf("%v cannot be the no-data value of a map of %s", value, h.stored.Type)
	}
	h.stored.NoData, h.stored.HasNoData = h.stored.Type.Sample(value), true
	return nil
}

var errNilMap = errors.New("the map is nil")

func (m *Map) eachBand(_ bool, visit func(*Map) error) error {
	part, rows := *m, bandRows(&m.stored)
	for y := 0; y < m.band.Rows; y += rows {
		part.band = m.band.Slice(y, min(y+rows, m.band.Rows))
		if err := visit(&part); err != nil {
			return err
		}
	}
	return nil
}

// Samples returns the stored numbers as a *grid.Grid[T], sharing their memory.
// T is the [Header.Type]: one of the eight sized integers, float32 or float64.
// Missing cells are not left out: [Header.WithData] selects the others. The
// samples of a picture are its brightness, and those of a palette, of characters
// and of words are indices. [ToGrid] needs no type switch.
func (m *Map) Samples() any {
	switch m.band.Type {
	case raster.Uint8:
		return gridOf[uint8](m.band)
	case raster.Int8:
		return gridOf[int8](m.band)
	case raster.Uint16:
		return gridOf[uint16](m.band)
	case raster.Int16:
		return gridOf[int16](m.band)
	case raster.Uint32:
		return gridOf[uint32](m.band)
	case raster.Int32:
		return gridOf[int32](m.band)
	case raster.Uint64:
		return gridOf[uint64](m.band)
	case raster.Int64:
		return gridOf[int64](m.band)
	case raster.Float32:
		return gridOf[float32](m.band)
	}
	return gridOf[float64](m.band)
}

func gridOf[T grid.Number](b raster.Band) *grid.Grid[T] {
	return &grid.Grid[T]{Cells: raster.View[T](b), Width: b.Width, Height: b.Rows, Stride: b.Width}
}

// Classes returns a grid in which two cells are equal if they hold the same
// value. That is [Map.Samples], except that a true-colour picture gives its
// colours, as a *grid.Grid[uint32]. [ValueOf] names a class.
func (m *Map) Classes() any {
	if b := m.band; m.stored.Coloured {
		return &grid.Grid[uint32]{Cells: b.Colours, Width: b.Width, Height: b.Rows, Stride: b.Width}
	}
	return m.Samples()
}

// Float64 returns a copy of the cells as numbers, with NaN for a missing cell
// and for a character or word that is no number. If the capacity of dst.Cells is
// enough, the result is dst, with the map's size and no gaps between its rows.
// dst may be nil.
func (m *Map) Float64(dst *grid.Grid[float64]) *grid.Grid[float64] {
	width, height := m.band.Width, m.band.Rows
	if dst == nil || cap(dst.Cells) < width*height {
		dst = grid.New[float64](width, height)
	}
	cells := dst.Cells[:width*height]
	*dst = grid.Grid[float64]{Cells: cells, Width: width, Height: height, Stride: width}
	raster.Convert(cells, m.band)
	if m.hasSymbols() {
		numbers := m.symbolNumbers()
		for i, index := range cells {
			cells[i] = numbers[int(index)]
		}
	}
	m.eachMissing(func(i int) { cells[i] = math.NaN() })
	return dst
}

// At returns what the cell x, y holds. A cell off the map is missing.
func (m *Map) At(x, y int) Value {
	i, ok := m.index(x, y)
	switch {
	case !ok:
		return Value{Missing: true}
	case m.stored.Coloured:
		return colourValue(m.band.Colours[i])
	}
	return m.valueOf(m.band.At(i))
}

func (m *Map) index(x, y int) (int, bool) {
	return y*m.band.Width + x, uint(x) < uint(m.band.Width) && uint(y) < uint(m.band.Rows)
}

// Colour returns how the cell x, y looks, if the map is a picture, has a
// palette or is a ROS map. A missing cell is transparent. Numbers, characters
// and words have no look of their own, and give false.
func (m *Map) Colour(x, y int) (color.NRGBA, bool) {
	i, onMap := m.index(x, y)
	if !onMap || m.Kind == Numbers || m.hasSymbols() {
		return color.NRGBA{}, false
	}
	h, sample := &m.stored, m.band.At(i)
	var grey float64
	switch v := h.Type.Float(sample); {
	case h.IsMissing(sample):
		return color.NRGBA{}, true
	case h.Coloured:
		return unpackColour(m.band.Colours[i]), true
	case m.Kind == Palette && int(v) < len(h.Palette):
		return h.Palette[int(v)], true
	case m.Kind == Occupancy:
		grey = occupancyGrey(v)
	case m.Kind == Picture:
		grey = min(255, math.Round(v*255/float64(h.White)))
	}
	return color.NRGBA{R: uint8(grey), G: uint8(grey), B: uint8(grey), A: 255}, true
}

// occupancyGrey returns the brightness with which ROS saves a cell.
func occupancyGrey(v float64) float64 {
	if v == raster.Unknown {
		return 205
	}
	return math.Round(254 * (1 - v/raster.Occupied))
}

const alphaBits = 0xff << 24

func packColour(c color.NRGBA) uint32 {
	return uint32(c.A)<<24 | uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B)
}

func unpackColour(c uint32) color.NRGBA {
	return color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: uint8(c >> 24)}
}

func brightness(c color.NRGBA) uint32 { return raster.Luma(uint32(c.R), uint32(c.G), uint32(c.B)) }
