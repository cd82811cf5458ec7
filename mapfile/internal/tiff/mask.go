package tiff

import (
	"io"
	"strconv"

	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// maskedReader is a page, with the way to its mask.
type maskedReader struct {
	*reader
	file      *file
	directory directory
}

// Mask returns the page's mask, or else a band of alpha that its cells do not carry.
func (r maskedReader) Mask() (raster.Reader, error) {
	switch f := *r.file; {
	case f.mask != nil:
		return f.openMask(f.mask, min(max(f.options.Band, 1), int(f.number(f.mask, tagSamplesPerPixel, 1))))
	case r.alphaBand != 0:
		return f.openMask(r.directory, r.alphaBand)
	}
	return nil, nil
}

// openMask reads a band as plain numbers.
func (f *file) openMask(d directory, band int) (raster.Reader, error) {
	f.options.Band, f.options.MaxMemory = band, (f.options.MaxMemory+1)/2
	mask, err := f.openPage(d, func(*page, *file, directory) {})
	if err != nil {
		return nil, err
	}
	return mask, nil
}

var maskFlags = lazy.Regexp(`<Item name="INTERNAL_MASK_FLAGS_(\d+)">\s*(\d+)`)

// OpenMask reads the mask of o.Band from GDAL's .msk file, or returns nil if it has none.
func OpenMask(data *io.SectionReader, o raster.Options) (raster.Reader, error) {
	const forAllBands = 2
	band := max(o.Band, 1)
	o.Band, o.Page = 0, 1
	f := &file{SectionReader: data, options: o}
	d := f.choosePage()
	for _, match := range maskFlags().FindAllStringSubmatch(f.text(d, tagMetadata), -1) {
		if flags, _ := strconv.Atoi(match[2]); match[1] == strconv.Itoa(band) {
			if flags&forAllBands != 0 {
				band = 1
			}
			return f.openMask(d, band)
		}
	}
	return nil, f.err
}
