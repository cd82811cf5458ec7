// Package jpeg reads JPEG. It decodes the usual kind itself, band by band: grey
// or YCbCr, in one sequential scan. Any other goes to the standard library.
package jpeg

import (
	"bytes"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "JPEG"

// cellsPerByte allows for one bit to each block of 8×8 cells.
const cellsPerByte = 8 * 64

// Format is only read.
var Format = &raster.Format{Name: "jpeg", Sniff: sniff, Open: open}

// Caveat is the warning for cells that went through JPEG.
func Caveat(o raster.Options) string {
	return "JPEG is lossy, and its noise makes specks near edges: use a lossless copy if there is one, or drop specks with " + o.Setting("MinArea", "")
}

func sniff(head []byte) bool { return bytes.HasPrefix(head, []byte("\xff\xd8\xff")) }

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	h := new(header)
	err := h.read(src.Stream, false)
	if err != nil {
		return nil, pixel.Cut(err, name, "its header")
	}
	if len(h.components) == 2 {
		return nil, raster.Unsupported(name, "2 channels")
	}
	picture := pixel.Decoded{Format: name, Width: h.size.X, Height: h.size.Y}
	picture.Layout = pixel.Layout{Model: pixel.RGB, Bits: 8, Channels: 4}
	if len(h.components) == 1 {
		picture.Layout.Model, picture.Layout.Channels = pixel.Grey, 1
	}
	if err := pixel.CheckChoice("band", o.Band, picture.Layout.ModelChannels()); err != nil {
		return nil, err
	}
	if err := picture.Check(src, cellsPerByte, o); err != nil {
		return nil, err
	}
	if h.isUsual() {
		picture.Row, err = startScan(h, src.Stream, pixelsOf, o)
	} else {
		err = decodeWithLibrary(&picture, src, o)
	}
	if err != nil {
		return nil, err
	}
	pixel.WarnIfTurned(int64(h.orientation), o)
	file := findMask(src)
	o.Beside.Masked = o.Beside.Masked || file != nil
	rows, err := picture.Open(o)
	if err != nil {
		return nil, err
	}
	rows.Header().Bands, rows.Header().Caveat = picture.Layout.ModelChannels(), Caveat(o)
	return maskedReader{rows, file}, nil
}
