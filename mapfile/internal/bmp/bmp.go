// Package bmp reads uncompressed BMP. x/image/bmp checks the header and reads the
// palette; the rows are plain, so they are read band by band like any others.
package bmp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/color"
	"io"
	"slices"

	"golang.org/x/image/bmp"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "BMP"

// The places of some fields, from the start of the file.
const (
	infoSizeAt    = 14
	heightAt      = 22
	bitsAt        = 28
	compressionAt = 30
	alphaMaskAt   = 66
)

// Format is only read.
var Format = &raster.Format{Name: "bmp", Sniff: sniff, Open: open}

// sniff asks for the size of a known header too, since a text can start with BM.
func sniff(head []byte) bool {
	return len(head) >= infoSizeAt+4 && bytes.HasPrefix(head, []byte("BM")) &&
		slices.Contains([]uint32{12, 16, 40, 52, 56, 64, 108, 124}, binary.LittleEndian.Uint32(head[infoSizeAt:]))
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	if err := pixel.CheckChoice("page", o.Page, 1); err != nil {
		return nil, err
	}
	in, err := pixel.NewInput(src, true)
	if err != nil {
		return nil, err
	}
	var seen bytes.Buffer
	config, err := bmp.DecodeConfig(io.TeeReader(in, &seen))
	head := seen.Bytes()
	field := func(at int) uint32 { return binary.LittleEndian.Uint32(head[at:]) }
	switch {
	case len(head) >= infoSizeAt+4 && !sniff(head):
		return nil, raster.Broken(name, "it does not start with BM and a header")
	case errors.Is(err, bmp.ErrUnsupported) && len(head) < compressionAt+4:
		return nil, raster.Unsupported(name, "a header of %d bytes; save it as PNG", field(infoSizeAt))
	case errors.Is(err, bmp.ErrUnsupported):
		return nil, raster.Unsupported(name, "this header, of %d bits a pixel with compression %d; save it as PNG", field(bitsAt)&0xffff, field(compressionAt))
	case err != nil:
		return nil, pixel.Cut(err, name, "the header")
	}
	if err := pixel.CheckSize(name, int64(config.Width), int64(config.Height)); err != nil {
		return nil, err
	}
	bits := int(field(bitsAt) & 0xffff)
	l := pixel.Layout{Model: pixel.BGR, Bits: 8, Channels: bits / 8}
	if palette, ok := config.ColorModel.(color.Palette); ok {
		l = pixel.Layout{Model: pixel.Indexed, Bits: bits, Channels: 1}
		for _, c := range palette {
			l.Palette = append(l.Palette, color.NRGBAModel.Convert(c).(color.NRGBA))
		}
	}
	// The fourth byte is padding unless the header gives it a mask.
	l.Alpha = bits == 32 && field(infoSizeAt) > 40 && field(alphaMaskAt) == 0xff000000
	return pixel.Rows{
		Format: name, Layout: l, Width: config.Width, Height: config.Height,
		Padding: int(-l.RowBytes(config.Width) & 3), BottomUp: int32(field(heightAt)) > 0,
	}.Open(in, o)
}
