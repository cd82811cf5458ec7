package ros

import (
	"image/color"
	"os"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/png"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// unknownGrey is the colour with which ROS saves unknown space.
var unknownGrey = color.NRGBA{205, 205, 205, 255}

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
	// An entry is unseen until its sample comes, so that only those are warned of.
	cells  []int8
	pixels raster.Band
	// hasAlpha is set if the picture can be transparent, even if it is nowhere so.
	hasAlpha bool
	// warnedOfOlder is set once a pixel has come that older releases read otherwise.
	warnedOfOlder bool
}

const unseen = -2

func (r *reader) Header() *raster.Header { return &r.header }

func (r *reader) Rewind() error {
	src, err := r.input.Source()
	if err == nil {
		r.hasAlpha = png.HasAlphaChannel(src)
		r.picture, err = r.openImage(src, r.options)
	}
	if err != nil {
		return r.imageError(err)
	}
	h := r.picture.Header()
	if h.Type != raster.Uint8 && h.Type != raster.Uint16 {
		return r.imageError(raster.Unsupported(name, "an image of %s samples", h.Type))
	}
	r.cells = slices.Repeat([]int8{unseen}, 1<<(8*h.Type.Size()))
	r.hasAlpha = r.hasAlpha || h.HasNoData || slices.ContainsFunc(h.Palette, func(c color.NRGBA) bool { return c.A != 255 })
	return nil
}

// colourOf returns how a sample looks, in the 8 bits to which Nav2 brings an image.
func (r *reader) colourOf(sample int) color.NRGBA {
	h := r.picture.Header()
	if sample < len(h.Palette) {
		return h.Palette[sample]
	}
	white := len(r.cells) - 1
	if h.Kind == raster.Picture {
		white = int(h.White)
	}
	grey := uint8(min(255, (sample*255+white/2)/white))
	if h.IsMissing(h.Type.Sample(float64(sample))) {
		return color.NRGBA{grey, grey, grey, 0}
	}
	return color.NRGBA{grey, grey, grey, 255}
}

// cellOf returns the occupancy of a pixel, and warns if it may not be what was meant.
func (r *reader) cellOf(c color.NRGBA) int8 {
	cell := r.jazzy(c)
	if c == unknownGrey && cell == raster.Free && r.mode == trinary && !r.negate {
		r.options.Warn("free_thresh %v makes grey %d free, though ROS saves unknown space in that grey; 0.196 would keep it unknown", r.free, c.R)
	}
	if r.warnedOfOlder {
		return cell
	}
	// A step of 1 in a scale is only another rounding.
	if older := r.humble(c, r.hasAlpha || c.A != 255); (older < 0) != (cell < 0) || max(older-cell, cell-older) > 1 {
		r.warnedOfOlder = true
		r.options.Warn("pixels of #%02x%02x%02x%02x are read as %s, as in Nav2's Jazzy release; ROS 1 and Humble read them as %s",
			c.R, c.G, c.B, c.A, stateName(cell), stateName(older))
	}
	return cell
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
		var cell int8
		for i, c := range p.Colours {
			if i == 0 || c != p.Colours[i-1] {
				cell = r.cellOf(color.NRGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: uint8(c >> 24)})
			}
			dst[i] = cell
		}
	case p.Type == raster.Uint8:
		lookUp(r, dst, p.Bytes)
	default:
		lookUp(r, dst, raster.View[uint16](p))
	}
}

func lookUp[T uint8 | uint16](r *reader, dst []int8, samples []T) {
	cells := r.cells
	for i, v := range samples {
		if cells[v] == unseen {
			cells[v] = r.cellOf(r.colourOf(int(v)))
		}
		dst[i] = cells[v]
	}
}

// Files names the image.
func (r *reader) Files() []string { return []string{r.path} }

func (r *reader) Close() error {
	r.input.Close()
	return r.file.Close()
}
