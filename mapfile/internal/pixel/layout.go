// Package pixel turns the rows that binary formats store into the rows of a
// band, so that a picture reads as it looks whatever its format.
package pixel

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Model says what the first channels of a pixel stand for.
type Model uint8

// All but Numbers have unsigned samples of at most 16 bits.
const (
	Numbers Model = iota
	Grey
	WhiteIsZero
	Indexed
	RGB
	BGR
)

// Encoding says how the bits of a sample make a number.
type Encoding uint8

const (
	Unsigned Encoding = iota
	Signed
	Float
)

// Layout describes stored pixels. Samples that are not whole bytes are packed
// from the highest bit of a byte down.
type Layout struct {
	Model     Model
	Encoding  Encoding
	Bits      int // in a sample: 1 to 64, and 16, 32 or 64 for Float
	BigEndian bool
	Channels  int
	// Alpha is set if the channel after those of the model is opacity.
	Alpha bool
	// White is the greatest sample allowed in a picture, or 0 if all are.
	White   uint32
	Palette []color.NRGBA
	// Missing, if not nil, is the pixel that stands for no data: one sample for
	// each channel of the model, or one for the chosen band, of the layout's Type.
	Missing []raster.Sample
}

// Type returns the narrowest type that holds a sample.
func (l *Layout) Type() raster.Type {
	if l.Encoding == Float {
		if l.Bits == 64 {
			return raster.Float64
		}
		return raster.Float32
	}
	t := raster.Uint8
	for t.Size()*8 < l.Bits {
		t += 2
	}
	return t + raster.Type(l.Encoding)
}

// RowBytes returns the bytes that hold so many pixels.
func (l *Layout) RowBytes(pixels int) int64 {
	return (int64(pixels)*int64(l.Channels)*int64(l.Bits) + 7) / 8
}

// ModelChannels returns how many channels the model gives a meaning to.
func (l *Layout) ModelChannels() int {
	if l.Model >= RGB {
		return 3
	}
	return 1
}

// CheckSize returns an error unless a picture of that size can exist.
func CheckSize(format string, width, height int64) error {
	if width < 1 || height < 1 {
		return raster.Broken(format, "a picture of %d×%d has no cells", width, height)
	}
	if max(width, height) > math.MaxInt32 {
		return raster.Unsupported(format, "%d×%d cells; a side can have at most %d", width, height, math.MaxInt32)
	}
	return nil
}

// CheckChoice returns an error if the band or page that was asked for is not
// one of the count that the file has.
func CheckChoice(what string, chosen, count int) error {
	if chosen < 0 || chosen > count {
		return fmt.Errorf("there is no %s %d: the file has %d, counted from 1", what, chosen, count)
	}
	return nil
}

// Choose is CheckChoice, and warns if none of several was chosen. field is that of mapfile.Options.
func Choose(what, field string, chosen, count int, o raster.Options) error {
	if chosen == 0 && count > 1 {
		o.Warn("the file has %d %ss; reading the first (%s chooses)", count, what, o.Setting(field, ""))
	}
	return CheckChoice(what, chosen, count)
}

// WarnIfTurned takes the Orientation tag of a TIFF or of Exif, which is never applied.
func WarnIfTurned(orientation int64, o raster.Options) {
	if orientation > 1 {
		o.Warn("the file asks to be shown turned or mirrored (orientation %d); reading its rows as they are stored", orientation)
	}
}

// NewDecoder returns the decoder for the band that o chooses, and the header of
// a map of that size. It checks that a row fits in memory, and allocates none.
func NewDecoder(l Layout, width, height int, o raster.Options) (Decoder, *raster.Header, error) {
	if err := CheckChoice("band", o.Band, l.Channels); err != nil {
		return Decoder{}, nil, err
	}
	l.applyBeside(o)
	d := Decoder{layout: l, size: l.Type().Size(), greatest: math.MaxUint32}
	h := &raster.Header{Width: width, Height: height, Type: l.Type(), Bands: l.Channels}
	d.chooseChannels(o.Band)
	if l.Model != Numbers {
		d.describePicture(h, o.Beside.Placed)
	} else if l.Missing != nil {
		h.HasNoData, h.NoData = true, l.Missing[0]
	}
	rowBytes := float64(l.RowBytes(width)) + float64(width)*float64(h.CellBytes())
	return d, h, o.Reserve(rowBytes, fmt.Sprintf("one row of %d×%d cells", width, height))
}

// applyBeside gives the layout the no-data that counts in GDAL: a mask, or else
// the file's own value, or one from beside the file, or alpha.
func (l *Layout) applyBeside(o raster.Options) {
	one := *l
	if o.Band > 0 && l.Model >= RGB {
		one.Model = Grey
	}
	if o.Beside.Masked {
		l.Missing, l.Alpha = nil, false
	} else if texts := one.NoDataBeside(o); texts != nil && l.Missing == nil {
		if one.SetNoData(texts, o); one.Missing != nil {
			l.Missing, l.Alpha = one.Missing, false
		}
	}
}

func (d *Decoder) chooseChannels(band int) {
	l := &d.layout
	d.alpha = -1
	if l.Alpha && band <= l.ModelChannels() {
		d.alpha = l.ModelChannels()
	}
	if l.Model >= RGB {
		d.rgb = [3]int{0, 1, 2}
		if l.Model == BGR {
			d.rgb = [3]int{2, 1, 0}
		}
	}
	if band > l.ModelChannels() {
		d.rgb = [3]int{band - 1, band - 1, band - 1}
		if l.Model != Numbers {
			l.Model = Grey
		}
	} else if band > 0 {
		d.rgb = [3]int{d.rgb[band-1], d.rgb[band-1], d.rgb[band-1]}
	}
	d.keyed = l.Model >= RGB && len(l.Missing) == 3
	d.coloured = l.Model != Numbers && l.Model != Indexed && (d.alpha >= 0 || d.keyed || d.rgb[0] != d.rgb[1])
	if d.coloured && l.Missing != nil {
		d.keyed = true
	}
}

// describePicture scales shades to 8 bits, but keeps the codes of a placed raster.
func (d *Decoder) describePicture(h *raster.Header, placed bool) {
	l := &d.layout
	top := uint32(1)<<l.Bits - 1
	if l.Model == Indexed {
		if len(l.Palette) <= int(top) {
			d.greatest = uint32(len(l.Palette) - 1)
		}
		d.describePalette(h, placed)
		return
	}
	if l.White != 0 && l.White < top {
		top, d.greatest = l.White, l.White
	}
	h.Kind, h.White, h.Coloured = raster.Picture, max(top, 255), d.coloured
	if h.OneChannel = d.coloured && d.rgb[0] == d.rgb[1]; placed && l.Model != WhiteIsZero && d.rgb[0] == d.rgb[1] {
		h.White = top
	}
	d.top, d.white = top, h.White
	if top < h.White || l.Model == WhiteIsZero {
		d.table = make([]uint16, max(top+1, 256))
		for v := range top + 1 {
			shade := v
			if l.Model == WhiteIsZero {
				shade = top - v
			}
			d.table[v] = uint16((shade*h.White + top/2) / top)
		}
	}
	if len(l.Missing) == 1 && !d.coloured && d.number(l.Missing[0]) <= top {
		h.HasNoData, h.NoData = true, l.Missing[0]
		if d.table != nil {
			h.NoData = d.sample(d.table[d.number(l.Missing[0])])
		}
	}
}

// describePalette keeps the indices if the palette shows a colour or the raster
// is placed, and otherwise makes the table from index to brightness.
func (d *Decoder) describePalette(h *raster.Header, placed bool) {
	l := &d.layout
	palette := slices.Clone(l.Palette[:min(len(l.Palette), 1<<l.Bits)])
	if l.Missing != nil && int(d.number(l.Missing[0])) < len(palette) {
		palette[d.number(l.Missing[0])].A = 0
		h.HasNoData, h.NoData = true, l.Missing[0]
	}
	indices := false
	for i, c := range palette {
		indices = indices || c.A != 0 && (c.R != c.G || c.G != c.B) || placed && (int(c.R) != i || d.size > 1)
	}
	if indices {
		h.Kind, h.Palette = raster.Palette, palette
		return
	}
	h.Kind, h.White = raster.Picture, 1<<(8*d.size)-1
	step := uint16(h.White / 255)
	d.table = make([]uint16, max(len(palette), 256))
	shown := map[uint16]bool{}
	for i, c := range palette {
		if d.table[i] = uint16(c.R) * step; c.A != 0 {
			shown[d.table[i]] = true
		}
	}
	if hidden := slices.IndexFunc(palette, func(c color.NRGBA) bool { return c.A == 0 }); hidden >= 0 {
		// An entry is hidden, so fewer greys are shown than a sample can hold.
		free := d.table[hidden]
		for shown[free] {
			free = (free + 1) & uint16(h.White)
		}
		for i, c := range palette {
			if c.A == 0 {
				d.table[i] = free
			}
		}
		h.HasNoData, h.NoData = true, d.sample(free)
	}
	identity := true
	for i := range palette {
		identity = identity && int(d.table[i]) == i
	}
	if identity {
		d.table = nil
	}
}

// number and sample convert between a picture's samples and plain integers.
func (d *Decoder) number(s raster.Sample) uint32 {
	if d.size == 1 {
		return uint32(raster.ValueOf[uint8](s))
	}
	return uint32(raster.ValueOf[uint16](s))
}

func (d *Decoder) sample(v uint16) raster.Sample {
	if d.size == 1 {
		return raster.SampleOf(uint8(v))
	}
	return raster.SampleOf(v)
}
