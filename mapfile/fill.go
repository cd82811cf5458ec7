package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

// Fill sets cells to one value, in the map that it was made for or in any band of it.
type Fill struct {
	// Header is that of the filled map, which may have one more symbol or a wider type.
	Header
	before raster.Header
	sample raster.Sample
	colour uint32
}

// NewFill prepares to write value, which is spelled as in a selector, into src.
// With "" it writes # among characters and words, the format's own wall in a
// MovingAI or ROS map, and otherwise the map's greatest value (1 if that is 0),
// which takes a look at the cells.
func NewFill(src Source, value string) (*Fill, error) {
	h, err := headerOf(src)
	if err != nil {
		return nil, err
	}
	f := &Fill{Header: *h, before: h.stored}
	switch {
	case value != "":
	case h.hasSymbols():
		value = cmp.Or(h.stored.Wall, "#")
	case h.Kind == Occupancy:
		value = "occupied"
	default:
		t, err := tallyOf(src)
		if err != nil {
			return nil, err
		}
		if t.withData > 0 && t.number(t.greatest) != 0 {
			f.sample, f.colour = t.sample(t.greatest), t.brightest
			f.values = t.valueRange()
			return f, nil
		}
		if value = "1"; h.Kind == Palette && len(h.stored.Palette) < 2 {
			value = "light"
		}
	}
	if err := f.parse(value); err != nil {
		return nil, h.errorf("cannot fill with %s: %w", Value{Text: value}, err)
	}
	f.stored.Bool = f.stored.Bool && slices.Contains([]string{"0", "1"}, f.Value().Text)
	f.Header = f.with(f.stored)
	return f, nil
}

// Value returns what the filled cells will hold.
func (f *Fill) Value() Value {
	if f.stored.Coloured {
		return colourValue(f.colour)
	}
	return f.valueOf(f.sample)
}

func (f *Fill) parse(value string) error {
	h := &f.stored
	isPicture := h.Kind == raster.Picture || h.Kind == raster.Palette
	isDigits := h.Kind == raster.Numbers && h.Layout != nil && h.Layout.Separator == ""
	n, isNumber := parseNumber(value)
	state, isState := occupancyNames[value]
	switch {
	case isNoDataName(value) && h.Kind != raster.Characters:
		return f.setMissing()
	case f.hasSymbols():
		return f.setSymbol(value)
	case isNumber:
		if isDigits && len(value) > 1 {
			h.Layout = &raster.Layout{Separator: " "}
		}
		return f.setNumber(n)
	case isDigits:
		h.Kind, h.Symbols = raster.Characters, strings.Split("0123456789", "")
		return f.setSymbol(value)
	case isState && h.Kind == raster.Occupancy:
		return f.setNumber(big.NewFloat(state))
	case isPicture && value == "dark":
		return f.setColour(color.NRGBA{A: 255})
	case isPicture && value == "light":
		return f.setColour(color.NRGBA{255, 255, 255, 255})
	case isPicture && value[0] == '#':
		c, err := parseColour(value)
		if err != nil {
			return err
		}
		return f.setColour(c)
	case isPicture:
		return errors.New("the map is a picture, so write a number, dark, light or a colour such as '#ff0000'")
	}
	return errors.New("the map holds numbers")
}

func (f *Fill) setMissing() error {
	switch h := &f.stored; {
	case h.HasNoData:
		f.sample = h.NoData
	case h.Type.IsFloat():
		f.sample = h.Type.Sample(math.NaN())
	case h.Kind == raster.Palette:
		return f.setColour(color.NRGBA{})
	case !h.Coloured:
		return errors.New("the map has no no-data value")
	}
	return nil
}

func (f *Fill) setSymbol(symbol string) error {
	h := &f.stored
	if strings.ContainsFunc(symbol, unicode.IsControl) {
		return errors.New("a cell cannot hold a control character")
	}
	if h.Kind == raster.Characters && len(text.Cells(symbol)) != 1 {
		return errors.New("a cell of this map is one character")
	}
	if keys := symbolKeys(h, symbol); keys != nil {
		f.sample = sampleOfKey(h.Type, keys[0].lo)
		return nil
	}
	h.Symbols = append(slices.Clip(h.Symbols), symbol)
	return f.setIndex(len(h.Symbols) - 1)
}

func (f *Fill) setIndex(index int) error {
	f.widen(float64(index))
	f.sample = f.stored.Type.Sample(float64(index))
	return nil
}

// widen makes the type hold v as well as all that it held.
func (f *Fill) widen(v float64) {
	h := &f.stored
	least, greatest := h.Type.Limits()
	wider := raster.Float64
	if v == math.Trunc(v) {
		wider = raster.Narrowest(min(least, v), max(greatest, v))
	}
	if !h.Type.Holds(v) {
		h.Type, h.NoData = wider, wider.Sample(h.Type.Float(h.NoData))
	}
}

func (f *Fill) setNumber(n *big.Float) error {
	h := &f.stored
	v, _ := n.Float64()
	least, greatest := 0.0, float64(h.White)
	switch h.Kind {
	case raster.Palette:
		greatest = float64(len(h.Palette) - 1)
	case raster.Occupancy:
		least, greatest = raster.Unknown, raster.Occupied
	}
	if h.Kind != raster.Numbers && (v < least || v > greatest || !h.Type.Holds(v)) {
		return fmt.Errorf("the map holds whole numbers from %v to %v", least, greatest)
	}
	_, equal, _ := compare(h.Type, n)
	if equal == nil && h.Type.Size() < 8 {
		f.widen(v)
		_, equal, _ = compare(h.Type, n)
	}
	if equal == nil {
		return fmt.Errorf("the map holds numbers of type %s", h.Type)
	}
	if f.sample = sampleOfKey(h.Type, equal[0].hi); h.Masked && f.sample == h.NoData {
		return errors.New("it stands for the masked cells; name another no-data value to free it")
	}
	if h.Coloured {
		f.colour = alphaBits | 0x010101*uint32(math.Round(v*255/greatest))
	}
	return nil
}

func (f *Fill) setColour(c color.NRGBA) error {
	h := &f.stored
	if h.Kind == raster.Palette {
		if !slices.Contains(h.Palette, c) {
			h.Palette = append(slices.Clip(h.Palette), c)
		}
		return f.setIndex(slices.Index(h.Palette, c))
	}
	if !h.Coloured && (c.R != c.G || c.G != c.B || c.A != 255) {
		return errors.New("the picture holds only greys")
	}
	f.sample = sampleOfColour(h, c)
	f.colour = packColour(c)
	return nil
}

// Apply changes the cells of m that are set in cells, which must be of m's size.
// It also gives m the symbols and the type of the fill's header.
func (f *Fill) Apply(m *Map, cells *grid.Mask) error {
	switch {
	case m == nil || cells == nil:
		return errors.New("the map or the mask is nil")
	case !sameCells(&m.stored, &f.before) && !sameCells(&m.stored, &f.stored):
		return errors.New("the fill was made for another kind of map")
	case cells.Width() != m.band.Width || cells.Height() != m.band.Rows:
		return fmt.Errorf("the mask is %d×%d but the map is %d×%d", cells.Width(), cells.Height(), m.band.Width, m.band.Rows)
	}
	stored := f.stored
	stored.Height, stored.Depth, stored.Geo = m.stored.Height, m.stored.Depth, m.stored.Geo
	if m.band.Type != stored.Type {
		wider := raster.NewBand(&stored, m.band.Rows)
		raster.ConvertBand(wider, m.band)
		m.band = wider
	}
	m.Header = m.with(stored)
	switch b := m.band; b.Type.Size() {
	case 1:
		paint(b.Bytes, cells, raster.ValueOf[uint8](f.sample))
	case 2:
		paint(raster.View[uint16](b), cells, raster.ValueOf[uint16](f.sample))
	case 4:
		paint(raster.View[uint32](b), cells, raster.ValueOf[uint32](f.sample))
	default:
		paint(raster.View[uint64](b), cells, raster.ValueOf[uint64](f.sample))
	}
	if stored.Coloured {
		paint(m.band.Colours, cells, f.colour)
	}
	return nil
}

func paint[T any](samples []T, cells *grid.Mask, value T) {
	for y := range cells.Height() {
		eachBit(cells.Row(y), y*cells.Width(), func(i int) { samples[i] = value })
	}
}

// IsColour reports whether the cells have colours of their own, beside their samples.
func (h *Header) IsColour() bool { return h.stored.Coloured }

// RefreshSamples follows a change to some cells of [Map.Classes]. In a true-colour
// picture it gives them the brightness of their new colours.
func (m *Map) RefreshSamples(changed *grid.Mask) error {
	if m == nil || changed == nil || changed.Width() != m.band.Width || changed.Height() != m.band.Rows {
		return errors.New("the map or the mask is nil, or they differ in size")
	}
	if h, b := &m.stored, m.band; h.Coloured {
		for p := range changed.Cells() {
			i := p.Y*b.Width + p.X
			sample := sampleOfColour(h, unpackColour(b.Colours[i]))
			copy(b.Bytes[i*h.Type.Size():][:h.Type.Size()], raster.BytesOf([]raster.Sample{sample}))
		}
	}
	return nil
}

func sampleOfColour(h *raster.Header, c color.NRGBA) raster.Sample {
	return h.Type.Sample(math.Round(float64(brightness(c)) * float64(h.White) / 255))
}
