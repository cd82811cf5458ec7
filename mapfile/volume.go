package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/nifti"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// SliceHeight returns the rows of one slice of a volume, or all those of a map.
func (h *Header) SliceHeight() int { return h.stored.SliceHeight() }

// Times returns how many volumes the file has, of which Options.Time chose one.
func (h *Header) Times() int { return max(h.stored.Times, 1) }

// SetDepth makes a volume of a map from [FromGrid] or [HeaderOf], whose rows are
// those of so many slices. With 0 it is a map again.
func (h *Header) SetDepth(depth int) error {
	if depth < 0 || depth > 0 && (h.Height%depth != 0 || min(h.Width, h.Height) < 1) {
		return h.errorf("%d×%d cells do not make %d slices", h.Width, h.Height, depth)
	}
	h.Depth, h.stored.Depth = depth, depth
	return nil
}

// planVolume settles whether the rows that have been opened are a volume.
func (r *Reader) planVolume(stored *raster.Header, o Options) error {
	if o.Volume && stored.Depth == 0 {
		if _, err := raster.StackedRows("volume", int64(stored.Width), int64(stored.Height), 1); err != nil {
			return err
		}
		stored.Depth, stored.Layout = 1, nil
	}
	switch {
	case stored.Depth > 0 || o.Time == 0 && o.Slices == [2]int{}:
	case o.Slices != [2]int{}:
		return fmt.Errorf("only a volume has slices to choose from (%s)", r.options.Setting("Volume", ""))
	case r.format != nifti.Format:
		return fmt.Errorf("%s chooses among the volumes of a file, and needs %s", r.options.Setting("Time", ""), r.options.Setting("Volume", ""))
	}
	switch {
	case stored.Depth == 0 || stored.Scale == nil:
	case stored.Geo == nil:
		stored.Geo = stored.Scale
	case stored.Geo.Unit == stored.Scale.Unit:
		stored.Geo = stored.Geo.With(stored.Geo.Transform)
		stored.Geo.Depth = stored.Scale.Depth
	}
	return pixel.CheckChoice("time", o.Time, max(stored.Times, 1))
}

// bandOf returns the header of some rows of h. Those of a volume are one too if they
// are whole slices.
func bandOf(h raster.Header, top, rows int) raster.Header {
	if each := h.SliceHeight(); h.Depth == 0 {
		h.Geo = h.Geo.Moved(0, top)
	} else if top%each == 0 && rows%each == 0 {
		h.Depth, h.Geo = rows/each, h.Geo.MovedInDepth(0, 0, top/each)
	} else {
		h.Depth, h.Geo = 0, nil
	}
	h.Height = rows
	return h
}

// NewVolumeWorld returns the place of a volume from its [World.Affine], and a unit
// of length or "".
func NewVolumeWorld(affine [3][4]float64, unit string) (*World, error) {
	const aligned = 2 // NIfTI's code of a space that is no scanner's or atlas's
	at := &raster.Orientation{SForm: affine, SCode: aligned}
	if unit != "" && crs.UnitNamed(unit) == "" {
		return nil, fmt.Errorf(`the unit %q is not a unit of length such as "millimetre", or ""`, unit)
	}
	if !at.SForm.IsSound() {
		return nil, errors.New("the affine must be finite and give a cell some volume")
	}
	return &World{crs.Oriented(at, at.SForm.Sizes(), crs.UnitNamed(unit))}, nil
}

func (w *World) affine() *raster.Affine {
	if w == nil || w.geo == nil {
		return &raster.Affine{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}
	}
	return new(w.geo.Affine())
}

// Affine returns the matrix that takes x, y, z, 1 of a volume to the world, as in
// NIfTI: 0, 0, 0 is the centre of the first cell. A volume that has only a spacing
// has its outer corner at the origin.
func (w *World) Affine() [3][4]float64 { return *w.affine() }

// VolumePoint applies the [World.Affine].
func (w *World) VolumePoint(x, y, z float64) [3]float64 { return w.affine().Apply(x, y, z) }

// VolumeCell returns x, y and z of the cell that holds a point of the world. It may
// be off the volume.
func (w *World) VolumeCell(point [3]float64) (cell [3]int) {
	a := w.affine()
	for j := range cell {
		sum := 0.0
		for i, v := range point {
			sum += float64(a.Cofactor(i, j) * (v - a[i][3]))
		}
		cell[j] = cellOf(sum/a.Determinant() + 0.5)
	}
	return cell
}

// CellDepth returns the length of a step from slice to slice, or 0 if that is not known.
func (w *World) CellDepth() float64 {
	if w == nil || w.geo == nil {
		return 1
	}
	return w.geo.Depth
}

// CellVolume returns the volume of one cell, or 0 if its depth is not known.
func (w *World) CellVolume() float64 {
	upright, sheared := w.CellArea()*w.CellDepth(), math.Abs(w.affine().Determinant())
	if sheared < upright*(1-1e-4) { // more than the rounding of a file's numbers
		return sheared
	}
	return upright
}

// resizeVolume is resize with a depth. A NIfTI's directions and first cell stay.
func (c *CellSize) resizeVolume(geo *raster.Geo, o raster.Options) (*raster.Geo, error) {
	flat, err := c.resize(geo, o)
	if err != nil {
		return nil, err
	}
	old, sized, factor := cmp.Or(geo, &raster.Geo{OnlyScale: true}), *flat, 1.0
	if crs.Metres(old.Unit) != 0 && old.Unit != sized.Unit {
		factor = crs.Metres(old.Unit) / crs.Metres(sized.Unit)
	}
	if sized.Depth = cmp.Or(c.Depth, old.Depth*factor); c.Height == 0 {
		sized.Depth = cmp.Or(c.Depth, c.Width)
	}
	if sized.Depth == 0 {
		return nil, fmt.Errorf("%s: a volume needs one size or three, and the file does not give the third", o.Setting("CellSize", ""))
	} else if !(sized.Depth > 1e-100 && sized.Depth < 1e100) {
		return nil, fmt.Errorf("%s: a cell cannot be %v deep", o.Setting("CellSize", ""), sized.Depth)
	}
	sized.OnlyScale = old.OnlyScale
	sized.Orientation = old.Orientation.With(func(a *raster.Affine) {
		was := a.Sizes()
		for i := range a {
			for j, size := range []float64{c.Width, cmp.Or(c.Height, c.Width), sized.Depth} {
				a[i][j] *= size / cmp.Or(was[j], 1)
			}
			a[i][3] *= factor
		}
	})
	return &sized, nil
}
