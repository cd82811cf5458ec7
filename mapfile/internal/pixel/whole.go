package pixel

import (
	"bytes"
	"fmt"
	"io"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Library guards a library's decoder, which reads a whole picture.
type Library struct {
	Format string
	Source *raster.Source
	seen   bytes.Buffer
	err    error // the last of Source
}

func (l *Library) Read(p []byte) (n int, _ error) {
	n, l.err = l.Source.Stream.Read(p)
	return n, l.err
}

// Peeking returns a reader of the file's start that consumes nothing.
func (l *Library) Peeking() io.Reader { return io.TeeReader(l, &l.seen) }

// Whole returns a reader of the whole file.
func (l *Library) Whole() io.Reader { return io.MultiReader(&l.seen, l) }

// Check refuses a picture of which one byte of the file would have to hold more
// than cellsPerByte cells, or whose cells take too much memory at cellBytes each.
func (l *Library) Check(width, height int, cellsPerByte, cellBytes float64, o raster.Options) error {
	if err := CheckSize(l.Format, int64(width), int64(height)); err != nil {
		return err
	}
	cells := float64(width) * float64(height)
	if size := l.Source.Size; size >= 0 && cells > cellsPerByte*float64(size) {
		return raster.Broken(l.Format, "cut short: %d bytes cannot hold %d×%d cells", size, width, height)
	}
	if err := CheckChoice("page", o.Page, 1); err != nil {
		return err
	}
	return o.Reserve(cells*cellBytes, fmt.Sprintf("a %s of %d×%d cells", l.Format, width, height))
}

// Explain turns the error of a decoder into that of the disk, or of a broken file.
func (l *Library) Explain(err error) error {
	switch {
	case l.err == io.EOF:
		return raster.Broken(l.Format, "cut short")
	case l.err != nil:
		return Cut(l.err, l.Format, "its data")
	}
	return raster.Broken(l.Format, "%v", err)
}

// Decoded is a picture in memory.
type Decoded struct {
	Format        string
	Layout        Layout
	Width, Height int
	// Row returns the stored pixels of a row.
	Row func(y int) []byte
}

type decodedReader struct {
	Decoded
	header  *raster.Header
	decoder Decoder
	y       int
}

// Open returns the reader of the picture.
func (d Decoded) Open(o raster.Options) (raster.Reader, error) {
	decoder, header, err := NewDecoder(d.Layout, d.Width, d.Height, o)
	return &decodedReader{Decoded: d, header: header, decoder: decoder}, err
}

func (r *decodedReader) Header() *raster.Header { return r.header }

func (r *decodedReader) ReadRows(dst raster.Band) error {
	for y := range dst.Rows {
		if err := r.decoder.Decode(&dst, y*dst.Width, dst.Width, r.Row(r.y)); err != nil {
			return raster.Broken(r.Format, "row %d: %v", r.y, err)
		}
		r.y++
	}
	return nil
}
