package pixel

import (
	"bufio"
	"fmt"
	"io"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// CheckPicture returns an error if a format for pictures cannot hold the map,
// and warns of what it would lose.
func CheckPicture(format string, h *raster.Header, o raster.Options) error {
	if h.Width < 1 || h.Height < 1 {
		return fmt.Errorf("%s cannot hold a map of %d×%d cells; .npy can", format, h.Width, h.Height)
	}
	if h.Coloured && h.Type != raster.Uint8 {
		o.Warn("colours are written with 8 bits a channel; %s keeps all 16 bits of one", o.Setting("Band", ""))
	}
	return nil
}

type rawWriter struct{ out *bufio.Writer }

// NewRawWriter writes a header, and then the samples as they lie in memory.
func NewRawWriter(dst io.Writer, header []byte) (raster.Writer, error) {
	out := bufio.NewWriterSize(dst, 64<<10)
	_, err := out.Write(header)
	return rawWriter{out}, err
}

func (w rawWriter) WriteRows(src raster.Band) error {
	_, err := w.out.Write(src.Bytes)
	return err
}

func (w rawWriter) Close() error { return w.out.Flush() }

// PutRGBA stores each of colours in four bytes of dst.
func PutRGBA(dst []byte, colours []uint32) {
	for i, c := range colours {
		*(*[4]byte)(dst[4*i:]) = [4]byte{byte(c >> 16), byte(c >> 8), byte(c), byte(c >> 24)}
	}
}

// Number returns sample i of a band of Uint8 or Uint16.
func Number(b *raster.Band, i int) int {
	if b.Type == raster.Uint8 {
		return int(b.Bytes[i])
	}
	return int(raster.View[uint16](*b)[i])
}

// FirstAbove returns the index of the first sample above greatest in a band of
// Uint8 or Uint16, or -1.
func FirstAbove(b raster.Band, greatest int) int {
	if greatest >= 1<<(8*b.Type.Size())-1 || b.Type == raster.Uint8 && !anyAbove(b.Bytes, uint8(greatest)) {
		return -1
	}
	for i := range b.Width * b.Rows {
		if Number(&b, i) > greatest {
			return i
		}
	}
	return -1
}

// AllTypes lists every type of sample, narrowest first.
var AllTypes = []raster.Type{
	raster.Uint8, raster.Int8, raster.Uint16, raster.Int16, raster.Uint32, raster.Int32,
	raster.Float32, raster.Uint64, raster.Int64, raster.Float64,
}
