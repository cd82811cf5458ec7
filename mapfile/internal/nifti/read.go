// Package nifti reads NIfTI-1 and NIfTI-2, and writes NIfTI-1. The first axis of a
// file is x, along which its cells follow each other, so its order is a volume's.
package nifti

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const name = "NIfTI"

// Format gives a volume, or with Options.Page one slice of it as a map.
var Format = &raster.Format{
	Name: "nifti", Extensions: []string{".nii"}, Sniff: sniff, Open: open,
	Types: pixel.AllTypes, Create: create,
}

func sniff(head []byte) bool {
	size, _ := versionOf(head)
	return size != 0
}

func open(src *raster.Source, o raster.Options) (raster.Reader, error) {
	in, err := pixel.NewInput(src, false)
	if err != nil {
		return nil, err
	}
	h, bigEndian, err := readHeader(in)
	if err != nil {
		return nil, err
	}
	layout, err := h.layout(bigEndian)
	if err != nil {
		return nil, err
	}
	sides, err := h.sides()
	if err != nil {
		return nil, err
	}
	width, height, depth, times, bands := sides[0], sides[1], sides[2], sides[3], sides[4]
	rows := pixel.Rows{Format: name, Layout: layout, Width: width}
	if rows.Height, err = raster.StackedRows(name, int64(width), int64(height), int64(depth)); err != nil {
		return nil, err
	}
	band := 0
	if layout.Channels == 1 || bands > 1 {
		band, o.Band = o.Band, 0
	}
	err = cmp.Or(pixel.CheckChoice("page", o.Page, depth), pixel.Choose("time", "Time", o.Time, times, o), pixel.Choose("band", "Band", band, bands, o))
	if err != nil {
		return nil, err
	}
	volumes := float64(max(band-1, 0))*float64(times) + float64(max(o.Time-1, 0))
	before := (volumes*float64(depth) + float64(max(o.Page-1, 0))) * float64(height) * float64(layout.RowBytes(width))
	if err := in.Skip(int64(min(before+float64(h.VoxOffset-int64(h.Size)), 1<<62))); err != nil {
		return nil, pixel.Cut(err, name, "what comes before the cells")
	}
	if o.Page > 0 {
		rows.Height = height
	}
	r, err := rows.Open(in, o)
	if err != nil {
		return nil, err
	}
	stored, geo := r.Header(), h.place(o)
	stored.Pages, stored.Times, stored.Bands = depth, times, max(bands, layout.Channels)
	if o.Page == 0 {
		stored.Depth, stored.Geo = depth, geo
	} else if stored.Scale = geo; geo != nil {
		geo.Depth, geo.Orientation = 0, nil
	}
	if slope, inter := h.SclSlope, h.SclInter; slope != 0 && (slope+inter)*0 == 0 && (slope != 1 || inter != 0) && layout.Channels == 1 {
		stored.Slope, stored.Intercept = slope, inter
		stored.Caveat = "its numbers are read as they are stored; the file says that each is to be multiplied by " +
			string(raster.AppendFloat(nil, slope, 32)) + " and moved by " + string(raster.AppendFloat(nil, inter, 32))
	}
	return r, nil
}

// sides returns the lengths of x, y, z, the times and the bands.
func (h *header) sides() (sides [5]int, err error) {
	axes := h.Dim[0]
	if axes < 1 || axes > 7 {
		return sides, raster.Broken(name, "it cannot have %d axes", axes)
	}
	sides = [5]int{1, 1, 1, 1, 1}
	for i, side := range h.Dim[1 : 1+axes] {
		switch {
		case side < 1:
			return sides, raster.Broken(name, "axis %d cannot have the length %d", i+1, side)
		case side > math.MaxInt32 || i >= len(sides) && side > 1:
			return sides, raster.Unsupported(name, "the length %d of axis %d; five axes are read, each of up to %d", side, i+1, math.MaxInt32)
		case i < len(sides):
			sides[i] = int(side)
		}
	}
	return sides, nil
}

func (h *header) layout(bigEndian bool) (pixel.Layout, error) {
	const rgb, rgba = 128, 2304
	l := pixel.Layout{Bits: 8, BigEndian: bigEndian, Channels: 1}
	switch i := slices.Index(datatypes[:], h.Datatype); {
	case h.Datatype == rgb:
		l.Model, l.Channels = pixel.RGB, 3
	case h.Datatype == rgba:
		l.Model, l.Channels, l.Alpha = pixel.RGB, 4, true
	case i < 0:
		return l, raster.Unsupported(name, "the datatype %d; integers, floats of 32 and 64 bits, and RGB are read", h.Datatype)
	default:
		t := raster.Type(i)
		if l.Bits = 8 * t.Size(); t.IsFloat() {
			l.Encoding = pixel.Float
		} else if t.IsSigned() {
			l.Encoding = pixel.Signed
		}
	}
	return l, nil
}
