package tiff

import (
	"image/color"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
)

// readModel finds what the channels of a pixel stand for.
func (p *page) readModel(f *file, d directory) {
	l, band, photometric := &p.layout, f.options.Band, p.photometric(f, d)
	alpha := p.findAlpha(f, d)
	switch placed := f.options.Beside.Placed; {
	case l.Encoding != pixel.Unsigned || l.Bits > 16:
	case photometric == whiteIsZero && placed:
		l.Model, l.Palette = pixel.Indexed, fadingGreys(l.Bits)
	case photometric == whiteIsZero:
		l.Model = pixel.WhiteIsZero
		if l.Bits == 1 && strings.HasPrefix(f.remark(d, tagSoftware), "tifffile") && f.options.Setting("Selector", "dark") != "" {
			f.options.Warn("tifffile saves True as black, so the non-zero cells are the False ones; %s selects the True ones", f.options.Setting("Selector", "dark"))
		}
	case (photometric == rgbColour || photometric == yCbCr) && l.Channels >= 3 && (alpha == 0 || alpha > 3):
		l.Model = pixel.RGB
	case photometric == paletteIndex:
		l.Model, l.Palette = pixel.Indexed, readPalette(f, d, l.Bits)
	case photometric <= opacityMask || photometric == yCbCr || band > 0 || l.Channels == 1:
		l.Model = pixel.Grey
	default:
		f.unsupported("colour that is neither RGB nor a palette (photometric %d); %s reads one channel", photometric, f.options.Setting("Band", ""))
	}
	shown := l.ModelChannels()
	if band == 0 && l.Channels-min(alpha, 1) > shown && f.err == nil {
		part := "the first"
		if l.Model == pixel.RGB {
			part = "the first three as colour"
		}
		f.options.Warn("the file has %d bands; reading %s (%s chooses)", l.Channels, part, f.options.Setting("Band", ""))
	}
	pixel.WarnIfTurned(f.number(d, tagOrientation, 1), f.options)

	// As in GDAL, a mask overrules a no-data value, and that overrules alpha.
	chosen := *l
	if band > 0 && l.Model == pixel.RGB {
		chosen.Model = pixel.Grey // so that the band has its own no-data
	}
	if !f.options.Beside.Masked && (band != alpha || alpha == 0) {
		chosen.SetNoData(noDataTexts(f, d, &chosen), f.options)
		if chosen.Missing == nil && alpha == shown+1 && band < alpha && l.Model != pixel.Numbers && l.Model != pixel.Indexed {
			l.Alpha = true
			return
		} else if chosen.Missing == nil {
			p.alphaBand = alpha
		}
	}
	*l = chosen
}

func (p *page) photometric(f *file, d directory) int64 {
	usual := int64(blackIsZero) // The tag is required, but some writers leave it out.
	if p.compression >= faxRuns && p.compression <= faxGroup4 {
		usual = whiteIsZero
	} else if p.layout.Channels == 3 {
		usual = rgbColour
	}
	return f.number(d, tagPhotometric, usual)
}

var alphaItem = lazy.Regexp(`sample="(\d+)" role="colorinterp">Alpha<`)

// findAlpha returns the number of the band of opacity, or 0. The extra samples come last.
func (p *page) findAlpha(f *file, d directory) int {
	extra := f.numbers(d, tagExtraSamples)
	i := slices.IndexFunc(extra, func(kind uint64) bool { return kind == premultipliedAlpha || kind == straightAlpha })
	if band := max(p.layout.Channels-len(extra), 1) + i + 1; i >= 0 && band <= p.layout.Channels {
		return band
	}
	// GDAL says so in its metadata if the band is no extra sample.
	if p.layout.Channels > 1 {
		if match := alphaItem().FindStringSubmatch(f.remark(d, tagMetadata)); match != nil {
			if sample, _ := strconv.Atoi(match[1]); sample > 0 && sample < p.layout.Channels {
				return sample + 1
			}
		}
	}
	return 0
}

var noDataColour = lazy.Regexp(`<Item name="NODATA_VALUES">\s*(\S+)\s+(\S+)\s+([^\s<]+)\s*<`)

// noDataTexts returns the no-data value of each channel of l's model, or nil.
func noDataTexts(f *file, d directory, l *pixel.Layout) []string {
	if l.Model == pixel.RGB {
		if match := noDataColour().FindStringSubmatch(f.remark(d, tagMetadata)); match != nil {
			return match[1:]
		}
	}
	if texts := l.NoDataBeside(f.options); texts != nil {
		return texts
	}
	return slices.Repeat([]string{f.text(d, tagNoData)}, l.ModelChannels())
}

// fadingGreys returns the palette that shows WhiteIsZero samples.
func fadingGreys(bits int) []color.NRGBA {
	palette := make([]color.NRGBA, 1<<bits)
	for i := range palette {
		grey := uint8(255 - 255*i/(len(palette)-1))
		palette[i] = color.NRGBA{grey, grey, grey, 255}
	}
	return palette
}

func readPalette(f *file, d directory, bits int) []color.NRGBA {
	levels := f.numbers(d, tagColourMap)
	n := len(levels) / 3
	if n == 0 || len(levels)%3 != 0 {
		f.broken("the palette has %d levels, not %d", len(levels), 3<<bits)
		return nil
	}
	shift := 8
	if slices.Max(levels) < 256 { // old writers did not scale to 16 bits
		shift = 0
	}
	palette := make([]color.NRGBA, n)
	for i := range palette {
		palette[i] = color.NRGBA{uint8(levels[i] >> shift), uint8(levels[n+i] >> shift), uint8(levels[2*n+i] >> shift), 255}
	}
	return palette
}
