// Package tiff reads and writes TIFF and GeoTIFF.
//
// A block is a strip or a tile, and a strip is treated as a tile that is as wide
// as the map. A plane holds one channel of a planar file, or all of a chunky one.
package tiff

import (
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/jpeg"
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
	jpeg        *jpeg.Tables
	// alphaBand, unless it is 0, is a band of opacity that the layout cannot apply.
	alphaBand int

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
	f := &file{SectionReader: data, options: o}
	d := f.choosePage()
	geo := readGeo(f, d)
	beside := &f.options.Beside
	beside.Placed, beside.Masked = beside.Placed || geo.IsPlaced(), beside.Masked || f.mask != nil
	if o.Volume {
		return f.openVolume(d, geo)
	}
	r, err := f.openPage(d, (*page).readModel)
	if err != nil {
		return nil, err
	}
	r.header.Geo, r.header.Pages, r.header.Bands = geo, f.pages, r.storedPlanes*r.planeChannels
	r.header.Scale = f.readScale(d)
	if r.compression == jpegCoded {
		r.header.Caveat = jpeg.Caveat(o)
	}
	return maskedReader{r, f, d}, nil
}

// openPage returns the reader of a directory, whose samples mean what readModel says.
func (f *file) openPage(d directory, readModel func(*page, *file, directory)) (*reader, error) {
	p := new(page)
	for _, step := range []func(*page, *file, directory){(*page).readSamples, (*page).readCoding, readModel, (*page).choosePlanes, (*page).readBlocks} {
		if f.err == nil {
			step(p, f, d)
		}
	}
	if f.err != nil {
		return nil, f.err
	}
	o := f.options
	o.Band, o.Beside = p.band, raster.Beside{Placed: o.Beside.Placed} // The layout has the rest.
	decoder, header, err := pixel.NewDecoder(p.layout, p.width, p.height, o)
	if err != nil {
		return nil, err
	}
	return newReader(f.SectionReader, p, decoder, header, o)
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
	6: "old-style JPEG", 33003: "JPEG 2000", 33005: "JPEG 2000", 34712: "JPEG 2000", 34887: "LERC",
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
	case jpegCoded:
		p.readJPEG(f, d)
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

func (p *page) readJPEG(f *file, d directory) {
	l, isYCbCr := &p.layout, f.number(d, tagPhotometric, 0) == yCbCr && p.layout.Channels > 1
	if l.Bits != 8 {
		f.unsupported("JPEG compression of %d bits", l.Bits)
	}
	if isYCbCr && (l.Channels != 3 || f.number(d, tagPlanar, 1) == 2) {
		f.unsupported("YCbCr colour that is planar, or has more bands")
	}
	data, _ := f.values(d, tagJPEGTables)
	var err error
	p.jpeg, err = jpeg.ReadTables(data, isYCbCr)
	p.reversed = false
	f.fail(err)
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
		f.unsupported("planar colour of %d bits; %s reads one channel", l.Bits, f.options.Setting("Band", ""))
	}
}
