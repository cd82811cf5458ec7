package mapfile

import (
	"image"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// windowReader gives a part of a format's rows. It cuts them if the format cannot.
type windowReader struct {
	rows    raster.Reader
	options raster.Options
	// header is that of rows, with the size of the window.
	header raster.Header
	cut    bool
	// whole receives the rows to cut, and skip counts the cells to their left and
	// the rows that are still above the window.
	whole raster.Band
	skip  image.Point
}

func newWindowReader(rows raster.Reader, window image.Rectangle, o raster.Options) *windowReader {
	w := &windowReader{rows: rows, options: o, header: *rows.Header(), skip: window.Min}
	if window != image.Rect(0, 0, w.header.Width, w.header.Height) {
		cropper, canCrop := rows.(raster.Cropper)
		if w.cut = !canCrop; canCrop {
			cropper.Crop(window)
		}
	}
	w.header.Width, w.header.Height = window.Dx(), window.Dy()
	return w
}

func (w *windowReader) ReadRows(dst raster.Band) error {
	if !w.cut {
		return w.rows.ReadRows(dst)
	}
	h := w.rows.Header()
	if err := w.options.Reserve(float64(h.Width)*float64(h.CellBytes()), "one row"); err != nil {
		return err
	}
	for y := -w.skip.Y; y < dst.Rows; y += w.whole.Rows {
		w.whole.Resize(h, min(bandRows(h), dst.Rows-y))
		if err := w.rows.ReadRows(w.whole); err != nil {
			return err
		}
		for i := max(0, -y); i < w.whole.Rows; i++ {
			to, from := dst.Slice(y+i, y+i+1), w.whole.Slice(i, i+1)
			copy(to.Bytes, from.Bytes[w.skip.X*h.Type.Size():])
			if h.Coloured {
				copy(to.Colours, from.Colours[w.skip.X:])
			}
		}
	}
	w.skip.Y = 0
	return nil
}
