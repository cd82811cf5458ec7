package tiff

import (
	"cmp"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// openVolume stacks the pages of one channel and one time. d is the first page's directory.
func (f *file) openVolume(d directory, geo *raster.Geo) (raster.Reader, error) {
	s := f.readHyperstack()
	if f.err != nil {
		return nil, f.err
	}
	along, at, err := f.chooseSlices(&s)
	if err != nil {
		return nil, err
	}
	depth, times, bands := s.size(along), s.size('T'), s.size('C')
	if s.planar = s.planar && f.options.Band == 0; s.planar {
		depth = int(f.number(d, tagSamplesPerPixel, 1))
	}
	pageOf := func(z int) int {
		if s.planar {
			return 0
		}
		at[along] = z
		return s.page(at)
	}
	open := func(z int) (*reader, error) {
		own, number, dir := *f, pageOf(z), d
		switch {
		case number < 0 || number >= max(f.pages, 1):
			return nil, raster.Broken(name, "its description names a page that it does not have")
		case s.planar:
			own.options.Band = z + 1
		case len(f.offsets) > 1:
			dir, _, _ = own.readDirectory(f.offsets[number])
		default:
			own.slice = number
		}
		return own.openPage(dir, (*page).readModel)
	}
	first, err := open(0)
	if err != nil {
		return nil, err
	}
	if f.mask != nil || first.alphaBand != 0 && !s.planar {
		f.options.Warn("in a volume, the masks of its pages are ignored")
	}
	h := *first.header
	h.Geo, h.Scale, h.Pages, h.Times, h.Bands = geo, f.readVolumeScale(d, &s), f.pages, times, max(bands, first.storedPlanes*first.planeChannels)
	if along == 'T' {
		h.Times = 1
	} else if along == 'C' || s.planar {
		h.Bands = 1
	}
	return raster.NewStack(name, &h, depth, func(z int) string { return fmt.Sprint("page ", pageOf(z)+1) },
		func(z int) (raster.Reader, error) { return open(z) })
}

// chooseSlices returns the axis along which the slices lie, and the position on the
// others. A stack without Z is often saved as times or channels, which then serve.
func (f *file) chooseSlices(s *hyperstack) (along byte, at map[byte]int, err error) {
	o, pages := &f.options, max(f.pages, 1)
	switch {
	case s.size('Z') > 1:
		along = 'Z'
	case s.size('T') > 1 && o.Time == 0:
		along = 'T'
	case s.size('C') > 1 && s.size('T') == 1 && o.Band == 0:
		along = 'C'
	default:
		along = 'Z'
	}
	switch described := float64(s.sizes[0]) * float64(s.sizes[1]) * float64(s.sizes[2]); {
	case described == 1: // Pages were added one by one.
		s.order, s.sizes, s.listed = "ZCT", [3]int{pages, 1, 1}, nil
	case described > float64(pages):
		return 0, nil, raster.Broken(name, "its description tells of %.0f pages, and it has %d; if the others are files of their own, give their folder", described, pages)
	case described < float64(pages):
		o.Warn("its description tells of %.0f pages, so the other %.0f are left out", described, float64(pages)-described)
	}
	at = map[byte]int{}
	if along != 'T' {
		at['T'], err = max(o.Time-1, 0), pixel.Choose("time", "Time", o.Time, s.size('T'), *o)
	}
	if along != 'C' && s.size('C') > 1 {
		at['C'], err = max(o.Band-1, 0), cmp.Or(err, pixel.Choose("channel", "Band", o.Band, s.size('C'), *o))
		o.Band = 0
	}
	return along, at, err
}

// readVolumeScale is readScale with the distance between slices, if that is known.
func (f *file) readVolumeScale(d directory, s *hyperstack) *raster.Geo {
	scale := f.readScale(d)
	if !(s.spacing > 1e-100 && s.spacing < 1e100) {
		return scale
	}
	if scale == nil { // Cells without a unit may still be deeper than they are wide.
		width := cmp.Or(f.perResolution(d, tagXResolution), 1)
		scale = &raster.Geo{Transform: [6]float64{0, width, 0, 0, 0, cmp.Or(f.perResolution(d, tagYResolution), width)}, OnlyScale: true}
	}
	if s.unit == "" {
		scale.Depth = s.spacing
	} else if scale.Unit != "" {
		scale.Depth = s.spacing * (crs.Metres(crs.UnitNamed(s.unit)) / crs.Metres(scale.Unit))
	}
	return scale
}

// volumeTags describe a stack to ImageJ and its kin.
func volumeTags(h *raster.Header) tags {
	text, t := fmt.Sprintf("ImageJ=1.11a\nimages=%d\nslices=%[1]d\n", h.Depth), tags{}
	if g := h.Geo; g.IsPlaced() && g.Unit != "degree" {
		m, unit, factor := g.Transform, noUnit, 1.0
		if g.Depth != 0 {
			text += fmt.Sprintf("unit=%s\nspacing=%s\n", cmp.Or(imageJUnits[g.Unit], "pixel"), raster.AppendFloat(nil, g.Depth, 64))
		} else if g.Unit != "" { // With a unit, ImageJ would take the spacing for 1.
			unit, factor = perCentimetre, 100*crs.Metres(g.Unit)
		}
		t = tags{
			resolutionTag(tagXResolution, factor*math.Hypot(m[1], m[4])), resolutionTag(tagYResolution, factor*math.Hypot(m[2], m[5])),
			newTag(tagResolutionUnit, typeShort, unit),
		}
	}
	return append(t, raster.Tag{ID: tagDescription, Type: typeText, Data: []byte(text + "loop=false\n\x00")})
}
