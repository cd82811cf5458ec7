// Package tiff reads and writes TIFF and GeoTIFF.
//
// A block is a strip or a tile, and a strip is treated as a tile that is as wide
// as the map. A plane holds one channel of a planar file, or all of a chunky one.
package tiff

import (
	"image/color"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "TIFF"

// Format reads classic TIFF and BigTIFF, and writes them with Deflate.
var Format = &raster.Format{
	Name: "tiff", Extensions: []string{".tif", ".tiff"}, Sniff: sniff, Open: open,
	Types: pixel.AllTypes, Create: create,
}

func sniff(head []byte) bool {
	return slices.Contains([]string{"II*\x00", "MM\x00*", "II+\x00", "MM\x00+"}, string(head[:min(len(head), 4)]))
}

// page is what a directory says of its image.
type page struct {
	width, height int
	// layout is that of a row once its predictor is undone and its planes are joined.
	layout      pixel.Layout
	band        int // of layout
	bigEndian   bool
	compression int
	predictor   int
	twoD        bool // Group 3 rows may refer to the row above
	reversed    bool // the lowest bit of each stored byte comes first

	planes        []int // those to read
	storedPlanes  int
	planeChannels int

	tiled                   bool
	blockWidth, blockHeight int
	across, down            int
	rowBytes                int // of a block in one plane
	offsets, sizes          []uint64
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	data, err := src.Random()
	if err != nil {
		return nil, err
	}
	f, p := &file{SectionReader: data, options: o}, new(page)
	d := f.choosePage()
	for _, step := range []func(*file, directory){p.readSamples, p.readModel, p.readCoding, p.choosePlanes, p.readBlocks} {
		if f.err == nil {
			step(f, d)
		}
	}
	geo := readGeo(f, d)
	if f.err != nil {
		return nil, f.err
	}
	o.Band = p.band
	decoder, header, err := pixel.NewDecoder(p.layout, p.width, p.height, o)
	if err != nil {
		return nil, err
	}
	header.Geo, header.Pages, header.Bands = geo, f.pages, p.storedPlanes*p.planeChannels
	return newReader(data, p, decoder, header, o)
}

func (p *page) readSamples(f *file, d directory) {
	width, height := f.number(d, tagWidth, 0), f.number(d, tagHeight, 0)
	f.fail(pixel.CheckSize(name, width, height))
	p.width, p.height, p.bigEndian = int(width), int(height), f.bigEndian
	if f.number(d, tagImageDepth, 1) > 1 {
		f.unsupported("a volume of several slices in one page")
	}
	channels, bits := f.number(d, tagSamplesPerPixel, 1), f.number(d, tagBitsPerSample, 1)
	if channels < 1 || channels > 0xffff || bits < 1 {
		f.broken("a pixel cannot have %d samples of %d bits", channels, bits)
	}
	if len(slices.Compact(f.numbers(d, tagBitsPerSample))) > 1 || len(slices.Compact(f.numbers(d, tagSampleFormat))) > 1 {
		f.unsupported("bands of different types")
	}
	l := &p.layout
	l.Channels, l.Bits, l.BigEndian = int(channels), int(bits), f.bigEndian
	switch format := f.number(d, tagSampleFormat, unsignedSamples); format {
	case unsignedSamples, undefinedSamples:
	case signedSamples:
		l.Encoding = pixel.Signed
	case floatSamples:
		if l.Encoding = pixel.Float; bits != 16 && bits != 32 && bits != 64 {
			f.unsupported("floats of %d bits", bits)
		}
	case 5, 6:
		f.unsupported("complex samples")
	default:
		f.broken("there is no sample format %d", format)
	}
	if bits > 64 {
		f.unsupported("samples of %d bits", bits)
	}
	if bits&(bits-1) != 0 { // an odd width is a stream of bits, whatever the byte order
		l.BigEndian = bits != 24 || !f.bigEndian
	}
	if bits == 24 {
		f.options.Warn("programs disagree on the order of the bytes in a sample of 24 bits; reading them as GDAL does")
	}
	f.fail(pixel.CheckChoice("band", f.options.Band, l.Channels))
}

var otherCompressions = map[int64]string{
	6: "JPEG", 7: "JPEG", 33003: "JPEG 2000", 33005: "JPEG 2000", 34712: "JPEG 2000", 34887: "LERC",
	34925: "LZMA", 34933: "PNG", 50001: "WebP", 50002: "JPEG XL", 52546: "JPEG XL",
}

func (p *page) readCoding(f *file, d directory) {
	l := &p.layout
	compression := f.number(d, tagCompression, uncompressed)
	p.compression, p.predictor, p.reversed = int(compression), noPredictor, f.number(d, tagFillOrder, 1) == 2
	switch compression {
	case uncompressed:
		if f.number(d, tagPhotometric, 0) != yCbCr {
			return
		}
	case faxRuns, faxGroup3, faxGroup4:
		if p.twoD = f.number(d, tagFaxOptions, 0)&1 != 0; l.Bits != 1 || l.Channels != 1 {
			f.broken("CCITT compression needs one bit a pixel")
		}
		return
	case lzwCoded, deflated, packBits, zstdCoded:
	case oldDeflated:
		p.compression = deflated
	case oldZstdCoded:
		p.compression = zstdCoded
	default:
		const advice = "gdal_translate -co COMPRESS=DEFLATE can rewrite it"
		if known, ok := otherCompressions[compression]; ok {
			f.unsupported("%s compression; %s", known, advice)
		}
		f.unsupported("compression %d; %s", compression, advice)
	}
	if f.number(d, tagPhotometric, 0) == yCbCr {
		f.unsupported("YCbCr colour")
	}
	predictor := f.number(d, tagPredictor, noPredictor)
	if p.predictor = int(predictor); predictor == noPredictor {
		return
	}
	if predictor != differences && predictor != floatPredictor || l.Bits < 8 || l.Bits&(l.Bits-1) != 0 {
		f.unsupported("predictor %d on samples of %d bits", predictor, l.Bits)
	}
	l.BigEndian = pixel.NativeIsBig
}

func (p *page) readModel(f *file, d directory) {
	l, band := &p.layout, f.options.Band
	photometric := f.number(d, tagPhotometric, -1)
	if photometric < 0 { // required, but some writers leave it out
		switch compression := f.number(d, tagCompression, uncompressed); {
		case compression >= faxRuns && compression <= faxGroup4:
			photometric = whiteIsZero
		case l.Channels == 3:
			photometric = rgbColour
		default:
			photometric = blackIsZero
		}
	}
	switch {
	case l.Encoding != pixel.Unsigned || l.Bits > 16:
	case photometric == whiteIsZero:
		l.Model = pixel.WhiteIsZero
	case photometric == rgbColour && l.Channels >= 3:
		l.Model = pixel.RGB
	case photometric == paletteIndex:
		l.Model, l.Palette = pixel.Indexed, readPalette(f, d, l.Bits)
	case photometric <= opacityMask || photometric == yCbCr || band > 0 || l.Channels == 1:
		l.Model = pixel.Grey
	default:
		f.unsupported("colour that is neither RGB nor a palette (photometric %d); --band reads one channel", photometric)
	}
	shown := l.ModelChannels()
	if extra := f.number(d, tagExtraSamples, 0); (extra == premultipliedAlpha || extra == straightAlpha) &&
		l.Model != pixel.Numbers && l.Model != pixel.Indexed && l.Channels > shown && photometric <= rgbColour {
		l.Alpha = true
		shown++
	}
	if band == 0 && l.Channels > shown {
		part := "the first"
		if l.Model == pixel.RGB {
			part = "the first three as colour"
		}
		f.options.Warn("the file has %d bands; reading %s (--band chooses)", l.Channels, part)
	}
	if band > 0 && l.Model == pixel.RGB && !l.Alpha {
		l.Model = pixel.Grey // so that the band has its own no-data
	}
	if missing, ok := readNoData(f, d, l); ok && !(l.Alpha && band == shown) {
		l.Missing = slices.Repeat([]raster.Sample{missing}, l.ModelChannels())
	}
	pixel.WarnIfTurned(f.number(d, tagOrientation, 1), f.options)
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

// choosePlanes narrows the layout of a planar file to the channels in use.
func (p *page) choosePlanes(f *file, d directory) {
	l := &p.layout
	p.band, p.planes, p.storedPlanes, p.planeChannels = f.options.Band, []int{0}, 1, l.Channels
	if l.Channels == 1 || f.number(d, tagPlanar, 1) != 2 {
		return
	}
	p.storedPlanes, p.planeChannels, l.Channels = l.Channels, 1, l.ModelChannels()
	if p.band > l.Channels {
		if l.Model != pixel.Numbers {
			l.Model = pixel.Grey
		}
		p.planes[0], p.band, l.Channels, l.Alpha, l.Missing = p.band-1, 0, 1, false, l.Missing[:min(len(l.Missing), 1)]
		return
	}
	if l.Alpha {
		l.Channels++
	}
	if p.planes = []int{0, 1, 2, 3}[:l.Channels]; l.Channels > 1 && l.Bits%8 != 0 {
		f.unsupported("planar colour of %d bits; --band reads one channel", l.Bits)
	}
}
