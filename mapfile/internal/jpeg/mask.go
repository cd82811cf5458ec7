package jpeg

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/zlib"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// findMask returns the mask that GDAL appends to a JPEG, or nil: a zlib stream, and
// then four bytes that say where it starts, which GDAL wants past the middle. The
// end of a pipe cannot be looked at.
func findMask(src *raster.Source) *io.SectionReader {
	if src.Size < 8 {
		return nil
	}
	file, err := src.Random()
	if err != nil {
		return nil
	}
	var word [4]byte
	file.ReadAt(word[:], src.Size-4)
	start := int64(binary.LittleEndian.Uint32(word[:]))
	if start < src.Size/2 || start > src.Size-8 {
		return nil
	}
	if file.ReadAt(word[:], start-2); word[0] != 0xff || word[1] != markEnd || word[2] != 0x78 {
		return nil
	}
	return io.NewSectionReader(file, start, src.Size-4-start)
}

type maskedReader struct {
	raster.Reader
	mask *io.SectionReader
}

func (r maskedReader) Mask() (raster.Reader, error) {
	if r.mask == nil {
		return nil, nil
	}
	bits, err := zlib.NewReader(io.NewSectionReader(r.mask, 0, r.mask.Size()))
	if err != nil {
		return nil, maskError(err)
	}
	return &bitReader{header: raster.Header{Width: r.Header().Width, Height: r.Header().Height}, in: bufio.NewReader(bits)}, nil
}

func maskError(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return raster.Broken(name, "its mask is cut short")
	}
	return raster.Broken(name, "its mask: %v", err)
}

// bitReader takes a bit for each cell, the lowest of a byte first, with no gap between rows.
type bitReader struct {
	header raster.Header
	in     *bufio.Reader
	bits   uint // those that are left of a byte, under a leading 1
}

func (r *bitReader) Header() *raster.Header { return &r.header }

func (r *bitReader) ReadRows(dst raster.Band) error {
	for i := range dst.Bytes {
		if r.bits <= 1 {
			b, err := r.in.ReadByte()
			if err != nil {
				return maskError(err)
			}
			r.bits = 0x100 | uint(b)
		}
		dst.Bytes[i], r.bits = byte(r.bits&1), r.bits>>1
	}
	return nil
}
