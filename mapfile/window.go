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
	// left counts the rows that are still to come of this slice.
	left int
}

// newWindowReader takes the window of each slice from the first on, or that of a map.
func newWindowReader(rows raster.Reader, window image.Rectangle, first int, o raster.Options) *windowReader {
	w := &windowReader{rows: rows, options: o, header: *rows.Header(), left: window.Dy()}
	slice := image.Rect(0, 0, w.header.Width, w.header.SliceHeight())
	if w.skip = window.Min.Add(image.Pt(0, first*slice.Dy())); window != slice || first > 0 {
		cropper, canCrop := rows.(raster.Cropper)
		if w.cut = !canCrop || w.header.Depth > 1; !w.cut {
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
	for dst.Rows > 0 {
		rows := min(dst.Rows, w.left)
		if err := w.cutRows(dst.Slice(0, rows)); err != nil {
			return err
		}
		if w.left -= rows; w.left == 0 {
			w.left, w.skip.Y = w.header.Height, w.rows.Header().SliceHeight()-w.header.Height
		}
		dst = dst.Slice(rows, dst.Rows)
	}
	return nil
}

func (w *windowReader) cutRows(dst raster.Band) error {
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
