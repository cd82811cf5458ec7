// Package jpeg reads JPEG, through the standard library.
package jpeg

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "JPEG"

// cellsPerByte allows for one bit to each block of 8×8 cells.
const cellsPerByte = 8 * 64

// Format is only read.
var Format = &raster.Format{Name: "jpeg", Sniff: sniff, Open: open}

func sniff(head []byte) bool { return bytes.HasPrefix(head, []byte("\xff\xd8\xff")) }

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	library := &pixel.Library{Format: name, Source: src}
	explain := func(err error) error {
		if feature, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
			return raster.Unsupported(name, "%s", string(feature))
		}
		if cause, ok := errors.AsType[jpeg.FormatError](err); ok {
			err = errors.New(string(cause))
		}
		return library.Explain(err)
	}
	config, err := jpeg.DecodeConfig(library.Peeking())
	if err != nil {
		return nil, explain(err)
	}
	picture := pixel.Decoded{Format: name, Width: config.Width, Height: config.Height}
	picture.Layout = pixel.Layout{Model: pixel.RGB, Bits: 8, Channels: 4}
	bands := 3
	if config.ColorModel == color.GrayModel {
		picture.Layout.Model, picture.Layout.Channels, bands = pixel.Grey, 1, 1
	}
	if err := pixel.CheckChoice("band", o.Band, bands); err != nil {
		return nil, err
	}
	// The file may be progressive, and then a sample has four bytes of coefficient too.
	if err := library.Check(config.Width, config.Height, cellsPerByte, 5*float64(picture.Layout.Channels), o); err != nil {
		return nil, err
	}
	decoded, err := jpeg.Decode(library.Whole())
	if err != nil {
		return nil, explain(err)
	}
	o.Warn("JPEG is lossy, and its noise makes specks near edges: use a PNG or TIFF if there is one, or drop specks with --min-area")
	if grey, ok := decoded.(*image.Gray); ok {
		picture.Row = func(y int) []byte { return grey.Pix[y*grey.Stride:] }
	} else {
		row := image.NewRGBA(image.Rect(0, 0, config.Width, 1))
		picture.Row = func(y int) []byte {
			draw.Draw(row, row.Rect, decoded, image.Pt(0, y), draw.Src)
			return row.Pix
		}
	}
	return picture.Open(o)
}
