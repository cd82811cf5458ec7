// Package gif reads the first frame of a GIF, through the standard library.
package gif

import (
	"bufio"
	"bytes"
	"image"
	"image/color"
	"image/gif"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "GIF"

// cellsPerByte is the most that a byte of LZW can stand for.
const cellsPerByte = 4096

// Format is only read.
var Format = &raster.Format{Name: "gif", Sniff: sniff, Open: open}

func sniff(head []byte) bool {
	return bytes.HasPrefix(head, []byte("GIF87a")) || bytes.HasPrefix(head, []byte("GIF89a"))
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	if o.Page > 1 {
		return nil, raster.Unsupported(name, "frames after the first")
	}
	library := &pixel.Library{Format: name, Source: src}
	screen, err := gif.DecodeConfig(library.Peeking())
	if err != nil {
		return nil, library.Explain(err)
	}
	// An interlaced frame is held twice.
	if err := library.Check(screen.Width, screen.Height, cellsPerByte, 2, o); err != nil {
		return nil, err
	}
	in := bufio.NewReader(library.Whole())
	decoded, err := gif.Decode(in)
	if err != nil {
		return nil, library.Explain(err)
	}
	if hasFrame(in) && o.Page == 0 {
		o.Warn("the GIF is animated; reading its first frame")
	}
	frame := decoded.(*image.Paletted)
	picture := pixel.Decoded{Format: name, Width: screen.Width, Height: screen.Height}
	picture.Layout = pixel.Layout{Model: pixel.Indexed, Bits: 8, Channels: 1}
	for _, c := range frame.Palette {
		picture.Layout.Palette = append(picture.Layout.Palette, color.NRGBAModel.Convert(c).(color.NRGBA))
	}
	picture.Row = func(y int) []byte { return frame.Pix[y*frame.Stride:] }
	if frame.Rect != image.Rect(0, 0, screen.Width, screen.Height) {
		if err := surround(&picture, frame); err != nil {
			return nil, err
		}
	}
	return picture.Open(o)
}

// surround puts a frame that is smaller than the screen on a transparent ground.
func surround(picture *pixel.Decoded, frame *image.Paletted) error {
	palette := &picture.Layout.Palette
	ground := 0
	for ground < len(*palette) && (*palette)[ground].A != 0 {
		ground++
	}
	if ground == 256 {
		if ground = unusedIndex(frame.Pix); ground < 0 {
			return raster.Unsupported(name, "a frame that is smaller than the picture and uses all 256 colours")
		}
	}
	if ground == len(*palette) {
		*palette = append(*palette, color.NRGBA{})
	}
	(*palette)[ground] = color.NRGBA{}
	empty, row := bytes.Repeat([]byte{byte(ground)}, picture.Width), make([]byte, picture.Width)
	picture.Row = func(y int) []byte {
		if copy(row, empty); y >= frame.Rect.Min.Y && y < frame.Rect.Max.Y {
			copy(row[frame.Rect.Min.X:frame.Rect.Max.X], frame.Pix[frame.PixOffset(frame.Rect.Min.X, y):])
		}
		return row
	}
	return nil
}

func unusedIndex(indices []byte) int {
	var used [256]byte
	for _, index := range indices {
		used[index] = 1
	}
	return bytes.IndexByte(used[:], 0)
}

// hasFrame reports whether a frame comes next, perhaps after some extensions.
func hasFrame(in *bufio.Reader) bool {
	for {
		if kind, _ := in.ReadByte(); kind != '!' {
			return kind == ','
		}
		in.Discard(1)
		for size, _ := in.ReadByte(); size != 0; size, _ = in.ReadByte() {
			in.Discard(int(size))
		}
	}
}
