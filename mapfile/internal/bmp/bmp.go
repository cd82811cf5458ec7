// Package bmp reads BMP. Uncompressed rows are read band by band, which
// x/image/bmp cannot do; nor does it read runs, or most headers with masks.
package bmp

import (
	"bytes"
	"encoding/binary"
	"image/color"
	"io"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "BMP"

// The places of the fields, from the start of the file.
const (
	pixelsAt      = 10
	infoSizeAt    = 14
	widthAt       = 18
	heightAt      = 22
	bitsAt        = 28
	compressionAt = 30
	coloursAt     = 46
	masksAt       = 54 // red, green, blue and alpha
)

// oldInfoSize marks the header of OS/2, which has fields of 16 bits.
const oldInfoSize = 12

// Compressions.
const (
	plain     = 0
	runs8     = 1
	runs4     = 2
	bitFields = 3
)

// Format is only read.
var Format = &raster.Format{Name: "bmp", Sniff: sniff, Open: open}

// sniff asks for the size of a known header too, since a text can start with BM.
func sniff(head []byte) bool {
	return len(head) >= infoSizeAt+4 && bytes.HasPrefix(head, []byte("BM")) &&
		slices.Contains([]int64{oldInfoSize, 40, 52, 56, 64, 108, 124}, header(head).long(infoSizeAt))
}

// header is the start of a file, up to its pixels.
type header []byte

func (h header) short(at int) int64 { return int64(binary.LittleEndian.Uint16(h[at:])) }
func (h header) long(at int) int64  { return int64(binary.LittleEndian.Uint32(h[at:])) }

func readHeader(in *pixel.Input) (header, error) {
	start, err := in.Peek(infoSizeAt + 4)
	if err != nil {
		return nil, pixel.Cut(err, name, "the header")
	}
	if !sniff(start) {
		return nil, raster.Broken(name, "it does not start with BM and a header")
	}
	length := header(start).long(pixelsAt)
	if length < infoSizeAt+header(start).long(infoSizeAt) {
		return nil, raster.Broken(name, "its pixels cannot start at byte %d", length)
	}
	// Any more than the longest header and palette is a gap.
	h := make(header, min(length, 2048))
	if _, err = io.ReadFull(in, h); err == nil {
		_, err = io.CopyN(io.Discard, in, length-int64(len(h)))
	}
	return h, pixel.Cut(err, name, "the header")
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	if err := pixel.CheckChoice("page", o.Page, 1); err != nil {
		return nil, err
	}
	in, err := pixel.NewInput(src, true)
	if err != nil {
		return nil, err
	}
	h, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	width, height, bits, compression := h.short(widthAt), h.short(widthAt+2), h.short(widthAt+6), int64(plain)
	if h.long(infoSizeAt) != oldInfoSize {
		width, height = int64(int32(h.long(widthAt))), int64(int32(h.long(heightAt)))
		bits, compression = h.short(bitsAt), h.long(compressionAt)
	}
	if err := pixel.CheckSize(name, width, max(height, -height)); err != nil {
		return nil, err
	}
	rows := pixel.Rows{Format: name, Width: int(width), Height: int(max(height, -height)), BottomUp: height > 0}
	if rows.Layout, err = h.layout(int(bits), compression); err != nil {
		return nil, err
	}
	if compression == runs8 || compression == runs4 {
		return openRuns(rows, in, o)
	}
	rows.Padding = int(-rows.Layout.RowBytes(rows.Width) & 3)
	return rows.Open(in, o)
}

func (h header) layout(bits int, compression int64) (pixel.Layout, error) {
	switch {
	case compression == plain && slices.Contains([]int{1, 2, 4, 8}, bits), compression == runs8 && bits == 8, compression == runs4 && bits == 4:
		palette, err := h.palette(bits)
		return pixel.Layout{Model: pixel.Indexed, Bits: bits, Channels: 1, Palette: palette}, err
	case compression == plain && (bits == 24 || bits == 32), compression == bitFields && bits == 32 && h.hasUsualMasks():
		// The fourth byte is padding unless the header gives it a mask.
		alpha := bits == 32 && h.long(infoSizeAt) >= 56 && h.long(masksAt+12) == 0xff000000
		return pixel.Layout{Model: pixel.BGR, Bits: 8, Channels: bits / 8, Alpha: alpha}, nil
	}
	return pixel.Layout{}, raster.Unsupported(name, "these pixels, of %d bits with compression %d; save it as PNG", bits, compression)
}

func (h header) hasUsualMasks() bool {
	return len(h) >= masksAt+12 && h.long(masksAt) == 0xff0000 && h.long(masksAt+4) == 0xff00 && h.long(masksAt+8) == 0xff
}

func (h header) palette(bits int) (palette []color.NRGBA, _ error) {
	entries, size, count := h[infoSizeAt+h.long(infoSizeAt):], 4, 1<<bits
	if h.long(infoSizeAt) == oldInfoSize {
		size = 3
	} else if used := h.long(coloursAt); used != 0 {
		count = int(min(used, int64(count)))
	}
	for ; len(entries) >= size && len(palette) < count; entries = entries[size:] {
		palette = append(palette, color.NRGBA{entries[2], entries[1], entries[0], 255})
	}
	if palette == nil {
		return nil, raster.Broken(name, "the palette is missing")
	}
	return palette, nil
}
