package pnm

import (
	"encoding/binary"
	"io"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// plainReader reads P1, P2 and P3, whose samples are decimal numbers.
type plainReader struct {
	in      *pixel.Input
	layout  pixel.Layout
	decoder pixel.Decoder
	header  *raster.Header
	y       int
	stored  []byte // the row as the raw form would have it
}

func openPlain(rows pixel.Rows, in *pixel.Input, o raster.Options) (raster.Reader, error) {
	l := rows.Layout
	if l.Bits == 1 {
		l.Bits, l.White = 8, 1
	}
	if err := in.Need(name, rows.Width, rows.Height, float64(rows.Width)*float64(rows.Height)*float64(l.Channels)); err != nil {
		return nil, err
	}
	decoder, header, err := pixel.NewDecoder(l, rows.Width, rows.Height, o)
	if err != nil {
		return nil, err
	}
	return &plainReader{in: in, layout: l, decoder: decoder, header: header}, nil
}

func (r *plainReader) Header() *raster.Header { return r.header }

func (r *plainReader) ReadRows(dst raster.Band) error {
	r.stored = mem.Resize(r.stored, int(r.layout.RowBytes(dst.Width)))
	for y := range dst.Rows {
		for i := range dst.Width * r.layout.Channels {
			v, err := r.sample()
			if err != nil {
				return pixel.Cut(err, name, "row %d of %d", r.y, r.header.Height)
			}
			if r.layout.Bits == 8 {
				r.stored[i] = uint8(v)
			} else {
				binary.BigEndian.PutUint16(r.stored[2*i:], uint16(v))
			}
		}
		if err := r.decoder.Decode(&dst, y*dst.Width, dst.Width, r.stored); err != nil {
			return raster.Broken(name, "row %d: %v", r.y, err)
		}
		r.y++
	}
	return nil
}

func (r *plainReader) sample() (value uint32, err error) {
	started := false
	for {
		c, err := r.in.ReadByte()
		if c == '#' {
			c, err = skipComment(r.in)
		}
		switch {
		case started && (err == io.EOF || isSpace(c)):
			return value, nil
		case err != nil:
			return 0, err
		case isDigit(c):
			started, value = true, value*10+uint32(c-'0')
			if value > r.layout.White {
				return 0, raster.Broken(name, "row %d: a sample is above the maximum of %d", r.y, r.layout.White)
			}
			if r.layout.Model == pixel.WhiteIsZero { // bits need no space between them
				return value, nil
			}
		case !isSpace(c):
			return 0, raster.Broken(name, "row %d: %q is not a digit", r.y, []byte{c})
		}
	}
}
