// Package gif reads the first frame of a GIF.
package gif

import (
	"bytes"
	"image"
	"image/color"
	"io"

	"github.com/gridflood/gridflood/mapfile/internal/lzw"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "GIF"

// Format is only read.
var Format = &raster.Format{Name: "gif", Sniff: sniff, Open: open}

func sniff(head []byte) bool {
	return bytes.HasPrefix(head, []byte("GIF87a")) || bytes.HasPrefix(head, []byte("GIF89a"))
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	if o.Page > 1 {
		return nil, raster.Unsupported(name, "frames after the first")
	}
	var head [13]byte
	if _, err := io.ReadFull(src.Stream, head[:]); err != nil {
		return nil, pixel.Cut(err, name, "its header")
	}
	if !sniff(head[:]) {
		return nil, raster.Broken(name, "it does not start with GIF87a or GIF89a")
	}
	screen := pointAt(head[6:])
	picture := pixel.Decoded{Format: name, Width: screen.X, Height: screen.Y}
	if err := picture.Check(src, lzw.MaxRatio, o); err != nil {
		return nil, err
	}
	if err := picture.Reserve(1, o); err != nil {
		return nil, err
	}
	palette, err := readPalette(src.Stream, head[10])
	if err != nil {
		return nil, err
	}
	in := &blocks{stream: src.Stream}
	frame, err := readFrame(in, screen, palette)
	if err != nil {
		return nil, err
	}
	if _, err := findFrame(in); err == nil && o.Page == 0 {
		o.Warn("the GIF is animated; reading its first frame")
	}
	picture.Layout = pixel.Layout{Model: pixel.Indexed, Bits: 8, Channels: 1, Palette: frame.palette}
	picture.Row = func(y int) ([]byte, error) { return frame.row(y), nil }
	if frame.area != (image.Rectangle{Max: screen}) {
		if err := surround(&picture, frame); err != nil {
			return nil, err
		}
	}
	return picture.Open(o)
}

// surround puts a frame that is smaller than the screen on a transparent ground.
func surround(picture *pixel.Decoded, frame *frame) error {
	palette := &picture.Layout.Palette
	ground := 0
	for ground < len(*palette) && (*palette)[ground].A != 0 {
		ground++
	}
	if ground == 256 {
		if ground = unusedIndex(frame.indices); ground < 0 {
			return raster.Unsupported(name, "a frame that is smaller than the picture and uses all 256 colours")
		}
	}
	if ground == len(*palette) {
		if bytes.IndexByte(frame.indices, byte(ground)) >= 0 {
			return raster.Broken(name, "the index %d is beyond a palette of %[1]d", ground)
		}
		*palette = append(*palette, color.NRGBA{})
	}
	(*palette)[ground] = color.NRGBA{}
	empty, row := bytes.Repeat([]byte{byte(ground)}, picture.Width), make([]byte, picture.Width)
	picture.Row = func(y int) ([]byte, error) {
		if copy(row, empty); y >= frame.area.Min.Y && y < frame.area.Max.Y {
			copy(row[frame.area.Min.X:], frame.row(y-frame.area.Min.Y))
		}
		return row, nil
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
