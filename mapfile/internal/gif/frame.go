package gif

import (
	"encoding/binary"
	"errors"
	"image"
	"image/color"
	"io"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/mapfile/internal/lzw"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

// The bytes that start the parts of a file.
const (
	extensionMark = '!'
	frameMark     = ','
	endMark       = ';'
	// controlLabel names the extension that may make an index transparent.
	controlLabel = 0xf9
)

// Flags of the screen, a frame and a control extension.
const (
	hasPalette     = 0x80
	isInterlaced   = 0x40
	hasTransparent = 0x01
)

type frame struct {
	area    image.Rectangle
	palette []color.NRGBA
	indices []byte
}

func pointAt(b []byte) image.Point {
	return image.Pt(int(binary.LittleEndian.Uint16(b)), int(binary.LittleEndian.Uint16(b[2:])))
}

// readPalette returns nil if flags say that no palette follows.
func readPalette(in io.Reader, flags byte) ([]color.NRGBA, error) {
	if flags&hasPalette == 0 {
		return nil, nil
	}
	palette := make([]color.NRGBA, 2<<(flags&7))
	stored := make([]byte, 3*len(palette))
	_, err := io.ReadFull(in, stored)
	for i := range palette {
		palette[i] = color.NRGBA{stored[3*i], stored[3*i+1], stored[3*i+2], 255}
	}
	return palette, pixel.Cut(err, name, "its palette")
}

// findFrame reads up to and including the mark of the next frame. It returns the
// frame's transparent index, or -1.
func findFrame(in *blocks) (transparent int, err error) {
	for transparent = -1; ; {
		mark, err := in.stream.ReadByte()
		switch {
		case err != nil || mark == frameMark:
			return transparent, err
		case mark == endMark:
			return 0, raster.Broken(name, "it has no frame")
		case mark != extensionMark:
			return 0, raster.Broken(name, "a part before its first frame starts with the unknown byte %#02x", mark)
		}
		label, err := in.stream.ReadByte()
		if err != nil {
			return 0, err
		}
		if in.start(); label == controlLabel {
			var control [4]byte
			if _, err := io.ReadFull(in, control[:]); in.err == io.EOF {
				return 0, raster.Broken(name, "its control extension is too short")
			} else if err != nil {
				return 0, err
			}
			if transparent = -1; control[0]&hasTransparent != 0 {
				transparent = int(control[3])
			}
		}
		if err := in.skip(); err != nil {
			return 0, err
		}
	}
}

// readFrame reads the next frame, which must lie within the screen.
func readFrame(in *blocks, screen image.Point, palette []color.NRGBA) (*frame, error) {
	transparent, err := findFrame(in)
	var head [9]byte
	if err == nil {
		_, err = io.ReadFull(in.stream, head[:])
	}
	if err != nil {
		return nil, pixel.Cut(err, name, "its header")
	}
	corner, size, flags := pointAt(head[:]), pointAt(head[4:]), head[8]
	f := &frame{area: image.Rectangle{corner, corner.Add(size)}}
	if f.area.Max.X > screen.X || f.area.Max.Y > screen.Y {
		return nil, raster.Broken(name, "its frame of %d×%d cells at %d,%d leaves the picture of %d×%d", size.X, size.Y, corner.X, corner.Y, screen.X, screen.Y)
	}
	if f.palette, err = readPalette(in.stream, flags); err != nil {
		return nil, err
	}
	if f.palette == nil {
		f.palette = palette
	}
	if f.palette == nil {
		return nil, raster.Unsupported(name, "a frame without a palette")
	}
	if transparent >= 0 {
		// Some writers put it beyond the palette.
		f.palette = append(f.palette, make([]color.NRGBA, max(0, transparent+1-len(f.palette)))...)
		f.palette[transparent] = color.NRGBA{}
	}
	return f, f.readIndices(in, flags&isInterlaced != 0)
}

func (f *frame) row(y int) []byte { return f.indices[y*f.area.Dx():][:f.area.Dx()] }

func (f *frame) readIndices(in *blocks, interlaced bool) error {
	literalBits, err := in.stream.ReadByte()
	if err != nil {
		return pixel.Cut(err, name, "its header")
	}
	if literalBits < 2 || literalBits > 8 {
		return raster.Broken(name, "its indices cannot have %d bits", literalBits)
	}
	in.start()
	codes := new(lzw.Reader)
	codes.Reset(in, lzw.GIF(int(literalBits)))
	f.indices = mem.Uncleared(f.area.Dx() * f.area.Dy())
	passes := []struct{ first, step int }{{0, 1}}
	if interlaced {
		passes = []struct{ first, step int }{{0, 8}, {4, 8}, {2, 4}, {1, 2}}
	}
	for _, pass := range passes {
		for y := pass.first; y < f.area.Dy(); y += pass.step {
			if _, err := io.ReadFull(codes, f.row(y)); err != nil {
				if cause, ok := errors.AsType[zlib.Corrupt](err); ok {
					return raster.Broken(name, "row %d: %v", f.area.Min.Y+y, cause)
				}
				return pixel.Cut(err, name, "row %d", f.area.Min.Y+y)
			}
		}
	}
	// Some writers leave out the End code.
	err = zlib.Drain(codes, 0)
	if cause, ok := errors.AsType[zlib.Corrupt](err); ok {
		return raster.Broken(name, "after its last row: %v", cause)
	}
	return pixel.Cut(in.skip(), name, "the end of its frame")
}
