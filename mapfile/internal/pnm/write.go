package pnm

import (
	"bufio"
	"fmt"
	"io"
	"math/bits"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

var types = []raster.Type{raster.Uint8, raster.Uint16}

// PBM, PGM and PPM write the member of the family that their extension names.
// They read as Format does, and leave it to Format to recognise a file.
var (
	PBM = member("pbm", createBitmap)
	PGM = member("pgm", createGrey)
	PPM = member("ppm", createColour)
)

func member(extension string, create func(io.WriteSeeker, *raster.Header, raster.Options) (raster.Writer, error)) *raster.Format {
	return &raster.Format{
		Name: extension, Extensions: []string{"." + extension}, Sniff: func([]byte) bool { return false }, Open: open,
		Types: types, Create: create,
	}
}

type writer struct {
	out *bufio.Writer
	// greatest is the greatest sample that encode can take.
	greatest int
	encode   func(dst []byte, row raster.Band) error
	stored   []byte
	y        int
}

func start(dst io.Writer, h *raster.Header, o raster.Options, kind, maximum, rowBytes int) (*writer, error) {
	if err := pixel.CheckPicture(name, h, o); err != nil {
		return nil, err
	}
	if err := o.Reserve(float64(rowBytes), fmt.Sprintf("writing a row of %d cells", h.Width)); err != nil {
		return nil, err
	}
	w := &writer{out: bufio.NewWriterSize(dst, 256<<10), greatest: 0xffff, stored: mem.Make[byte](rowBytes)}
	fmt.Fprintf(w.out, "P%d\n%d %d\n", kind, h.Width, h.Height)
	if kind != 4 {
		fmt.Fprintf(w.out, "%d\n", maximum)
	}
	return w, nil
}

func (w *writer) WriteRows(src raster.Band) error {
	for y := range src.Rows {
		row := src.Slice(y, y+1)
		if x := pixel.FirstAbove(row, w.greatest); x >= 0 {
			return fmt.Errorf("cell %d,%d holds %d, and this picture ends at %d; .tif and .npy can hold it", x, w.y, pixel.Number(&row, x), w.greatest)
		}
		if err := w.encode(w.stored, row); err != nil {
			return err
		}
		if _, err := w.out.Write(w.stored); err != nil {
			return err
		}
		w.y++
	}
	return nil
}

func (w *writer) Close() error { return w.out.Flush() }

func hasColours(h *raster.Header) bool { return h.Coloured || h.Kind == raster.Palette }

func createEither(dst io.WriteSeeker, h *raster.Header, o raster.Options) (raster.Writer, error) {
	if hasColours(h) {
		return createColour(dst, h, o)
	}
	return createGrey(dst, h, o)
}

// white returns the maximum value with which samples read back unchanged.
func white(h *raster.Header) int {
	if h.Type == raster.Uint16 && h.Kind == raster.Picture && h.White > 255 {
		return int(h.White)
	}
	return 1<<(8*h.Type.Size()) - 1
}

func createGrey(dst io.WriteSeeker, h *raster.Header, o raster.Options) (raster.Writer, error) {
	return createShades(dst, h, o, 5, 1)
}

// createShades writes each sample to so many channels.
func createShades(dst io.Writer, h *raster.Header, o raster.Options, kind, channels int) (raster.Writer, error) {
	size := h.Type.Size()
	w, err := start(dst, h, o, kind, white(h), h.Width*size*channels)
	if err != nil {
		return nil, err
	}
	w.greatest = white(h)
	w.encode = func(dst []byte, row raster.Band) error {
		src := row.Bytes
		if channels > 1 {
			for i := range row.Width * channels {
				copy(dst[i*size:], src[i/channels*size:][:size])
			}
			src = dst
		}
		pixel.Reorder(dst, src, size, true)
		return nil
	}
	return w, nil
}

func createColour(dst io.WriteSeeker, h *raster.Header, o raster.Options) (raster.Writer, error) {
	if !hasColours(h) {
		return createShades(dst, h, o, 6, 3)
	}
	w, err := start(dst, h, o, 6, 255, 3*h.Width)
	if err != nil {
		return nil, err
	}
	if !h.Coloured {
		w.greatest = len(h.Palette) - 1
	}
	warned := false
	w.encode = func(dst []byte, row raster.Band) error {
		for x := range row.Width {
			var c uint32
			if h.Coloured {
				c = row.Colours[x]
			} else {
				entry := h.Palette[pixel.Number(&row, x)]
				c = uint32(entry.A)<<24 | uint32(entry.R)<<16 | uint32(entry.G)<<8 | uint32(entry.B)
			}
			if c>>24 == 0 && !warned {
				o.Warn("a PPM cannot mark cells as transparent; .png can")
				warned = true
			}
			*(*[3]byte)(dst[3*x:]) = [3]byte{byte(c >> 16), byte(c >> 8), byte(c)}
		}
		return nil
	}
	return w, nil
}

// createBitmap writes 0 as black. White is whichever of 1 and the picture's white
// comes first; a third value is an error.
func createBitmap(dst io.WriteSeeker, h *raster.Header, o raster.Options) (raster.Writer, error) {
	w, err := start(dst, h, o, 4, 1, (h.Width+7)/8)
	if err != nil {
		return nil, err
	}
	light := -1
	zeros, lights := make([]uint64, simd.Words(h.Width)), make([]uint64, simd.Words(h.Width))
	w.encode = func(dst []byte, row raster.Band) error {
		clear(zeros)
		clear(lights)
		if row.Type == raster.Uint8 {
			simd.PackRange(zeros, row.Bytes, 0, 0)
			if light > 0 {
				simd.PackRange(lights, row.Bytes, uint8(light), uint8(light))
			}
		}
		for i := range zeros {
			for rest := ^(zeros[i] | lights[i]); rest != 0; rest &= rest - 1 {
				x := i*64 + bits.TrailingZeros64(rest)
				if x >= row.Width {
					break
				}
				switch v := pixel.Number(&row, x); {
				case v == 0:
					zeros[i] |= rest & -rest
				case light < 0 && (v == 1 || v == white(h)):
					light = v
				case v != light:
					return fmt.Errorf("cell %d,%d holds %d, and a PBM has only black and white; .pgm and .png can hold it", x, w.y, v)
				}
			}
		}
		for i := range dst {
			dst[i] = bits.Reverse8(uint8(zeros[i/8] >> (i % 8 * 8)))
		}
		return nil
	}
	return w, nil
}
