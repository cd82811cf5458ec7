// Package npy reads and writes NumPy's .npy files.
package npy

import (
	"bytes"
	"fmt"
	"io"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const (
	name  = ".npy"
	magic = "\x93NUMPY"
)

// Format reads versions 1 to 3, and writes version 1 in row order.
var Format = &raster.Format{
	Name: "npy", Extensions: []string{".npy"}, Sniff: sniff, Open: open,
	Types: pixel.AllTypes, Create: create,
}

func sniff(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	if err := pixel.CheckChoice("page", o.Page, 1); err != nil {
		return nil, err
	}
	in, err := pixel.NewInput(src, false)
	if err != nil {
		return nil, err
	}
	a, err := readHeader(in, o)
	if err != nil {
		return nil, err
	}
	if o.Band == 0 && a.Layout.Channels > 1 {
		o.Warn("the shape is %s; reading the first of %d bands on the last axis (%s chooses); %s reads it as slices, rows and columns",
			a.shape, a.Layout.Channels, o.Setting("Band", ""), o.Setting("Volume", ""))
	}
	var r raster.Reader
	if a.fortran && a.Width > 0 && a.Height > 0 {
		r, err = openColumns(a, in, o)
	} else {
		r, err = a.Open(in, o)
	}
	if err != nil {
		return nil, err
	}
	h := r.Header()
	h.Bool, h.Bands, h.Depth = a.isBool, a.Layout.Channels, a.depth
	return r, nil
}

// columnReader reads an array in Fortran order. Its first row ends with its last
// column, so the chosen band, or the volume, is held whole.
type columnReader struct {
	in      io.Reader
	header  *raster.Header
	decoder pixel.Decoder
	size    int   // of a stored sample
	before  int64 // bytes in the bands before the chosen one
	columns []byte
	rows    []uint64
	y       int
}

func openColumns(a array, in *pixel.Input, o raster.Options) (raster.Reader, error) {
	r := &columnReader{in: in, size: a.Layout.Bits / 8}
	bytes := float64(a.Width) * float64(a.Height) * float64(r.size)
	if err := in.Need(name, a.Width, a.Height, bytes*float64(a.Layout.Channels)); err != nil {
		return nil, err
	}
	if err := pixel.CheckChoice("band", o.Band, a.Layout.Channels); err != nil {
		return nil, err
	}
	if err := o.Reserve(bytes, fmt.Sprintf("an array of %d×%d in Fortran order", a.Width, a.Height)); err != nil {
		return nil, err
	}
	r.before = int64(max(o.Band-1, 0)) * int64(bytes)
	a.Layout.Channels, o.Band = 1, 0
	var err error
	r.decoder, r.header, err = pixel.NewDecoder(a.Layout, a.Width, a.Height, o)
	if err == nil && a.depth > 0 {
		r.header.Cache = int64(bytes)
	}
	return r, err
}

func (r *columnReader) Header() *raster.Header { return r.header }

func (r *columnReader) ReadRows(dst raster.Band) error {
	width, height := r.header.Width, r.header.Height
	if r.columns == nil {
		size := width * height * r.size
		r.columns = raster.BytesOf(mem.Make[uint64]((size + 7) / 8))[:size]
		_, err := io.CopyN(io.Discard, r.in, r.before)
		if err == nil {
			_, err = io.ReadFull(r.in, r.columns)
		}
		if err != nil {
			return pixel.Cut(err, name, "its columns")
		}
	}
	// Turning a small block at a time uses each cache line of a column in full.
	const blockRows, blockColumns = 64, 8
	rowBytes, depth, sliceHeight := width*r.size, max(r.header.Depth, 1), r.header.SliceHeight()
	for top := 0; top < dst.Rows; top += blockRows {
		count := min(blockRows, dst.Rows-top)
		r.rows = mem.Resize(r.rows, (count*rowBytes+7)/8)
		rows := raster.BytesOf(r.rows)
		for x := 0; x < width; x += blockColumns {
			for y := range count {
				part := rows[y*rowBytes+x*r.size:][:min(blockColumns, width-x)*r.size]
				at := (r.y+y)%sliceHeight*depth + (r.y+y)/sliceHeight
				pixel.Gather(part, r.columns[(x*height+at)*r.size:], r.size, height)
			}
		}
		if err := r.decoder.Decode(&dst, top*width, count*width, rows); err != nil {
			return err
		}
		r.y += count
	}
	return nil
}
