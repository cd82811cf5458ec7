package ros

import (
	"bytes"
	"image/color"
	"math"
	"os"

	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// unknownGrey is the brightness with which ROS saves unknown space.
const unknownGrey = 205

type reader struct {
	*description
	options   raster.Options
	openImage Opener
	path      string
	file      *os.File
	input     *input.Input
	picture   raster.Reader
	header    raster.Header
	// cells has the occupancy of each sample of the picture, unless that is coloured.
	cells  []int8
	pixels raster.Band
	// watchGrey is set until unknown grey has been seen to read as free.
	watchGrey bool
}

func (r *reader) Header() *raster.Header { return &r.header }

func (r *reader) Rewind() error {
	src, err := r.input.Source()
	if err == nil {
		r.picture, err = r.openImage(src, r.options)
	}
	if err != nil {
		return r.imageError(err)
	}
	h := r.picture.Header()
	if h.Type != raster.Uint8 && h.Type != raster.Uint16 {
		return r.imageError(raster.Unsupported(name, "an image of %s samples", h.Type))
	}
	r.cells = make([]int8, 1<<(8*h.Type.Size()))
	white := float64(len(r.cells) - 1)
	if h.Kind == raster.Picture {
		white = float64(h.White)
	}
	for i := range r.cells {
		switch {
		case i < len(h.Palette):
			r.cells[i] = r.ofColour(h.Palette[i])
		case h.IsMissing(h.Type.Sample(float64(i))):
			r.cells[i] = raster.Unknown
		default:
			r.cells[i] = r.ofShade(min(1, float64(i)/white))
		}
	}
	r.watchGrey = r.mode != "raw" && r.mode != "scale" && !r.negate && white == 255 && h.Palette == nil && r.ofShade(unknownGrey/white) == raster.Free
	return nil
}

// ofShade returns the occupancy of an opaque pixel, whose shade is from 0 to 1.
func (d *description) ofShade(shade float64) int8 {
	if d.mode == "raw" {
		if v := math.Round(shade * 255); v <= raster.Occupied {
			return int8(v)
		}
		return raster.Unknown
	}
	occupancy := 1 - shade
	if d.negate {
		occupancy = shade
	}
	switch {
	case occupancy > d.occupied:
		return raster.Occupied
	case occupancy < d.free:
		return raster.Free
	case d.mode != "scale":
		return raster.Unknown
	case d.occupied == d.free:
		return raster.Free
	}
	return int8(math.RoundToEven((occupancy - d.free) / (d.occupied - d.free) * 100))
}

// ofColour goes by the plain mean of red, green and blue, as Nav2 does.
func (d *description) ofColour(c color.NRGBA) int8 {
	if c.A != 255 && d.mode != "raw" {
		return raster.Unknown
	}
	return d.ofShade(float64(int(c.R)+int(c.G)+int(c.B)) / (3 * 255))
}

func (r *reader) ReadRows(dst raster.Band) error {
	const cellsAtOnce = 1 << 18
	h := r.picture.Header()
	for y, rows := 0, max(1, cellsAtOnce/h.Width); y < dst.Rows; y += rows {
		part := dst.Slice(y, min(y+rows, dst.Rows))
		r.pixels.Resize(h, part.Rows)
		if err := r.picture.ReadRows(r.pixels); err != nil {
			return r.imageError(err)
		}
		r.classify(raster.View[int8](part))
	}
	return nil
}

func (r *reader) classify(dst []int8) {
	switch p := r.pixels; {
	case p.Colours != nil:
		for i, c := range p.Colours {
			dst[i] = r.ofColour(color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: uint8(c >> 24)})
		}
	case p.Type == raster.Uint8:
		for i, v := range p.Bytes {
			dst[i] = r.cells[v]
		}
	default:
		for i, v := range raster.View[uint16](p) {
			dst[i] = r.cells[v]
		}
	}
	if r.watchGrey && bytes.IndexByte(r.pixels.Bytes, unknownGrey) >= 0 {
		r.watchGrey = false
		r.options.Warn("free_thresh %v makes grey %d free, though ROS saves unknown space in that grey; 0.196 would keep it unknown", r.free, unknownGrey)
	}
}

// Files names the image.
func (r *reader) Files() []string { return []string{r.path} }

func (r *reader) Close() error {
	r.input.Close()
	return r.file.Close()
}
