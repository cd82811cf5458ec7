// Package gif reads the first frame of a GIF, through image/gif.
package gif

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"strings"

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
	head, err := src.Stream.Peek(13)
	if err != nil {
		return nil, pixel.Cut(err, name, "its header")
	}
	if !sniff(head) {
		return nil, raster.Broken(name, "it does not start with GIF87a or GIF89a")
	}
	screen := image.Pt(int(binary.LittleEndian.Uint16(head[6:])), int(binary.LittleEndian.Uint16(head[8:])))
	picture := pixel.Decoded{Format: name, Width: screen.X, Height: screen.Y}
	if err := picture.Check(src, lzw.MaxRatio, o); err != nil {
		return nil, err
	}
	// The library keeps a frame within the screen, and copies one that is interlaced.
	if err := picture.Reserve(2, o); err != nil {
		return nil, err
	}
	in := &watched{Reader: src.Stream}
	decoded, err := gif.Decode(in)
	if in.err != nil && err != nil {
		return nil, pixel.Cut(in.err, name, "its first frame")
	} else if err != nil {
		return nil, raster.Broken(name, "%s", strings.ReplaceAll(err.Error(), "gif: ", ""))
	}
	if o.Page == 0 && frameFollows(src.Stream) {
		o.Warn("the GIF is animated; reading its first frame")
	}
	frame := decoded.(*image.Paletted)
	picture.Layout = pixel.Layout{Model: pixel.Indexed, Bits: 8, Channels: 1}
	for _, c := range frame.Palette {
		picture.Layout.Palette = append(picture.Layout.Palette, color.NRGBAModel.Convert(c).(color.NRGBA))
	}
	picture.Row = func(y int) ([]byte, error) { return rowOf(frame, y), nil }
	if frame.Rect != (image.Rectangle{Max: screen}) {
		if err := surround(&picture, frame); err != nil {
			return nil, err
		}
	}
	return picture.Open(o)
}

// watched keeps the error of the file itself, which the library turns into text.
// Being an io.ByteReader, it is read no further than the frame's end.
type watched struct {
	*bufio.Reader
	err error
}

func (w *watched) Read(p []byte) (n int, _ error) {
	n, w.err = w.Reader.Read(p)
	return n, w.err
}

func (w *watched) ReadByte() (b byte, _ error) {
	b, w.err = w.Reader.ReadByte()
	return b, w.err
}

// frameFollows passes over extensions, and reports whether a frame comes next.
func frameFollows(in *bufio.Reader) bool {
	const extension, frame = '!', ','
	for {
		if mark, _ := in.ReadByte(); mark != extension {
			return mark == frame
		}
		// A label, and then blocks that each start with their size. The last is empty.
		for size := byte(1); size > 0; size, _ = in.ReadByte() {
			in.Discard(int(size))
		}
	}
}

func rowOf(frame *image.Paletted, y int) []byte {
	return frame.Pix[frame.PixOffset(frame.Rect.Min.X, y):][:frame.Rect.Dx()]
}

// surround puts a frame that is smaller than the screen on a transparent background.
func surround(picture *pixel.Decoded, frame *image.Paletted) error {
	palette := &picture.Layout.Palette
	background := 0
	for background < len(*palette) && (*palette)[background].A != 0 {
		background++
	}
	if background == 256 {
		if background = unusedIndex(frame.Pix); background < 0 {
			return raster.Unsupported(name, "a frame that is smaller than the picture and uses all 256 colours")
		}
	}
	if background == len(*palette) {
		*palette = append(*palette, color.NRGBA{})
	}
	(*palette)[background] = color.NRGBA{}
	empty, row := bytes.Repeat([]byte{byte(background)}, picture.Width), make([]byte, picture.Width)
	picture.Row = func(y int) ([]byte, error) {
		if copy(row, empty); y >= frame.Rect.Min.Y && y < frame.Rect.Max.Y {
			copy(row[frame.Rect.Min.X:], rowOf(frame, y))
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
