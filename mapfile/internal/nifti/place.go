package nifti

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// place returns where the volume lies: by its sform, or else its qform, or else by
// the sizes of its cells alone.
func (h *header) place(o raster.Options) *raster.Geo {
	var sizes [3]float64
	for i := range sizes {
		sizes[i] = cmp.Or(math.Abs(h.Pixdim[1+i]), 1)
	}
	at := &raster.Orientation{SCode: int(h.SformCode), QCode: int(h.QformCode)}
	for i := range at.SForm {
		copy(at.SForm[i][:], h.Srow[4*i:])
		at.QForm[i][i] = sizes[i]
	}
	if at.QCode > 0 {
		at.Quaternion, at.Mirrored = h.Quatern, h.Pixdim[0] < 0
		at.QForm = qform(at, sizes, h.Qoffset)
	}
	if at.SCode > 0 && !at.SForm.IsSound() {
		o.Warn("its sform is ignored, as it gives cells no size")
		at.SCode = 0
	}
	affine := (&raster.Geo{Orientation: at}).Affine()
	if !affine.IsSound() {
		o.Warn("its place in the world is ignored, as it gives cells no size")
		return nil
	}
	// The stated sizes are free of a rotation's rounding, but the affine has the last word.
	for i, size := range affine.Sizes() {
		if !(math.Abs(sizes[i]/size-1) < 1e-5) {
			sizes[i] = size
		}
		if h.Size == size1 { // so that 0.7 is not 0.699999988
			sizes[i], _ = strconv.ParseFloat(strconv.FormatFloat(sizes[i], 'g', -1, 32), 64)
		}
	}
	return crs.Oriented(at, sizes, units[h.Units&7])
}

// qform turns, scales and moves as the standard's second method does.
func qform(at *raster.Orientation, sizes, offset [3]float64) raster.Affine {
	b, c, d := at.Quaternion[0], at.Quaternion[1], at.Quaternion[2]
	square := func(x float64) float64 { return float64(x * x) }
	twice := func(p, q, r, s float64) float64 { return 2 * (float64(p*q) + float64(r*s)) }
	a, sum := 0.0, square(b)+square(c)+square(d)
	if sum < 1-1e-7 {
		a = math.Sqrt(1 - sum)
	} else { // a half turn
		b, c, d = b/math.Sqrt(sum), c/math.Sqrt(sum), d/math.Sqrt(sum)
	}
	form := raster.Affine{
		{1 - twice(c, c, d, d), twice(b, c, -a, d), twice(b, d, a, c), offset[0]},
		{twice(b, c, a, d), 1 - twice(b, b, d, d), twice(c, d, -a, b), offset[1]},
		{twice(b, d, -a, c), twice(c, d, a, b), 1 - twice(b, b, c, c), offset[2]},
	}
	if at.Mirrored {
		sizes[2] = -sizes[2]
	}
	for i := range form {
		for j, size := range sizes {
			form[i][j] *= size
		}
	}
	return form
}

// setPlace writes geo, which may be nil. A unit that NIfTI lacks becomes one that it has.
func (h *header1) setPlace(geo *raster.Geo) {
	const aligned = 2 // the code of a space that is no scanner's or atlas's
	placed := raster.Geo{Transform: [6]float64{0, 1, 0, 0, 0, 1}}
	if geo.IsPlaced() {
		placed = *geo
	}
	placed.Depth = cmp.Or(placed.Depth, 1)
	at := placed.Orientation
	if at == nil {
		at = &raster.Orientation{SForm: placed.Affine(), SCode: aligned}
		if placed.OnlyScale || geo == nil { // Such a volume starts at 0, as other programs write it.
			at.SForm[0][3], at.SForm[1][3], at.SForm[2][3] = placed.Transform[0], placed.Transform[3], placed.Front
		}
	}
	unit := placed.Unit
	if metres := crs.Metres(unit); metres != 0 && !slices.Contains(units[:], unit) {
		if unit = "millimetre"; metres < 1e-6 {
			unit = "micrometre"
		}
		at = at.With(func(a *raster.Affine) {
			for i := range 12 {
				a[i/4][i%4] *= metres / crs.Metres(unit)
			}
		})
	}
	h.Units, h.SformCode, h.QformCode = uint8(max(slices.Index(units[:], unit), 0)), int16(at.SCode), int16(at.QCode)
	sizes := at.QForm.Sizes()
	if at.QCode <= 0 && at.SCode > 0 {
		sizes = at.SForm.Sizes()
	}
	if convert(h.Pixdim[1:], sizes[:]); at.Mirrored {
		h.Pixdim[0] = -1
	}
	convert(h.Quatern[:], at.Quaternion[:])
	for i := range at.SForm {
		convert(h.Srow[4*i:], at.SForm[i][:])
		h.Qoffset[i] = float32(at.QForm[i][3])
	}
}
