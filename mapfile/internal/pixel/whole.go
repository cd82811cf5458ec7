package pixel

import (
	"fmt"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Decoded is a picture whose format decodes its rows.
type Decoded struct {
	Format        string
	Layout        Layout
	Width, Height int
	// Row returns the stored pixels of a row. It is asked for each in turn.
	Row func(y int) ([]byte, error)
}

// Check refuses a page after the first, and a picture of which one byte of the
// file would have to hold more than cellsPerByte cells.
func (d Decoded) Check(src *raster.Source, cellsPerByte float64, o raster.Options) error {
	if err := CheckSize(d.Format, int64(d.Width), int64(d.Height)); err != nil {
		return err
	}
	if src.Size >= 0 && d.cells() > cellsPerByte*float64(src.Size) {
		return raster.Broken(d.Format, "cut short: %d bytes cannot hold %d×%d cells", src.Size, d.Width, d.Height)
	}
	return CheckChoice("page", o.Page, 1)
}

// Reserve returns an error unless the whole picture fits in memory, at cellBytes a cell.
func (d Decoded) Reserve(cellBytes float64, o raster.Options) error {
	return o.Reserve(d.cells()*cellBytes, fmt.Sprintf("a %s of %d×%d cells", d.Format, d.Width, d.Height))
}

func (d Decoded) cells() float64 { return float64(d.Width) * float64(d.Height) }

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
		row, err := r.Row(r.y)
		if err != nil {
			return err
		}
		if err := r.decoder.Decode(&dst, y*dst.Width, dst.Width, row); err != nil {
			return raster.Broken(r.Format, "row %d: %v", r.y, err)
		}
		r.y++
	}
	return nil
}
