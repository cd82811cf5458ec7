package jpeg

import (
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"io"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// decodeWithLibrary reads the file again, and decodes all of picture.
func decodeWithLibrary(picture *pixel.Decoded, src *raster.Source, o raster.Options) error {
	// In a progressive file, a sample has four bytes of coefficient too.
	if err := picture.Reserve(5*float64(picture.Layout.Channels), o); err != nil {
		return err
	}
	stream, err := src.Again()
	if err != nil {
		return err
	}
	in := &watchedReader{Reader: stream}
	decoded, err := jpeg.Decode(in)
	if err != nil {
		return in.explain(err)
	}
	size := image.Pt(picture.Width, picture.Height)
	if decoded.Bounds().Size() != size {
		return errors.New("the file changed while it was being read")
	}
	pixels := libraryPixels(decoded, size)
	picture.Row = func(y int) ([]byte, error) { return pixels(y), nil }
	return nil
}

func libraryPixels(decoded image.Image, size image.Point) func(y int) []byte {
	whole := image.Pt(1, 1)
	switch d := decoded.(type) {
	case *image.Gray:
		return newPlane(d.Pix, d.Stride, size, whole).row
	case *image.YCbCr:
		scale, known := map[image.YCbCrSubsampleRatio]image.Point{
			image.YCbCrSubsampleRatio444: {1, 1}, image.YCbCrSubsampleRatio440: {1, 2},
			image.YCbCrSubsampleRatio422: {2, 1}, image.YCbCrSubsampleRatio420: {2, 2},
			image.YCbCrSubsampleRatio411: {4, 1}, image.YCbCrSubsampleRatio410: {4, 2},
		}[d.SubsampleRatio]
		if known {
			return pixelsOf([]*plane{
				newPlane(d.Y, d.YStride, size, whole), newPlane(d.Cb, d.CStride, size, scale), newPlane(d.Cr, d.CStride, size, scale),
			}, size.X)
		}
	}
	row := image.NewRGBA(image.Rect(0, 0, size.X, 1))
	return func(y int) []byte {
		draw.Draw(row, row.Rect, decoded, image.Pt(0, y), draw.Src)
		return row.Pix
	}
}

// watchedReader tells the library's own errors from those of the disk.
type watchedReader struct {
	io.Reader
	err error // the last
}

func (r *watchedReader) Read(p []byte) (n int, _ error) {
	n, r.err = r.Reader.Read(p)
	return n, r.err
}

func (r *watchedReader) explain(err error) error {
	if feature, ok := errors.AsType[jpeg.UnsupportedError](err); ok {
		return raster.Unsupported(name, "%s", string(feature))
	}
	if r.err != nil {
		return pixel.Cut(r.err, name, "its data")
	}
	if cause, ok := errors.AsType[jpeg.FormatError](err); ok {
		return raster.Broken(name, "%s", string(cause))
	}
	return raster.Broken(name, "%v", err)
}
