package tiff

import (
	"cmp"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// The values of tagResolutionUnit.
const (
	noUnit        = 1
	perInch       = 2
	perCentimetre = 3
)

var (
	imageJUnit = lazy.Regexp(`^(?s)ImageJ=.*?\nunit=([^\n]*)`)
	omeSize    = lazy.Regexp(`\sPhysicalSize([XY])(Unit)?\s*=\s*["']([^"']*)`)
)

// readScale returns the size of a cell as OME, ImageJ or the resolution tags give
// it, in that order, or nil. Since few readers heed these, a fault in them is no error.
func (f *file) readScale(d directory) *raster.Geo {
	description := f.remark(f.first, tagDescription)
	width, height, unit := omeScale(description)
	if unit == "" {
		width, height = f.perResolution(d, tagXResolution), f.perResolution(d, tagYResolution)
		trial := *f
		if match := imageJUnit().FindStringSubmatch(description); match != nil {
			unit = crs.UnitNamed(strings.ToValidUTF8(match[1], "µ")) // µ is the only other letter of a unit in Latin-1.
		} else if code := trial.number(d, tagResolutionUnit, perInch); code == perCentimetre {
			unit = "centimetre"
		} else if code == perInch && !slices.Contains([]float64{1, 72, 96}, math.Round(1/width)) { // These stand for "unknown".
			unit = "inch"
		}
	}
	if height = cmp.Or(height, width); unit == "" || !(min(width, height) > 1e-100 && max(width, height) < 1e100) {
		return nil
	}
	scale := crs.Local([6]float64{0, width, 0, 0, 0, height}, unit)
	scale.OnlyScale = true
	return scale
}

// omeScale reads the attributes of the first image.
func omeScale(description string) (width, height float64, unit string) {
	_, image, isOME := strings.Cut(description, "Pixels ")
	image, _, _ = strings.Cut(image, ">")
	found := map[string]string{"XUnit": "um", "YUnit": "um"}
	for _, match := range omeSize().FindAllStringSubmatch(" "+image, -1) {
		found[match[1]+match[2]] = html.UnescapeString(match[3])
	}
	width, _ = strconv.ParseFloat(found["X"], 64)
	height, _ = strconv.ParseFloat(found["Y"], 64)
	if unit = crs.UnitNamed(found["XUnit"]); !isOME || width == 0 || unit == "" {
		return 0, 0, ""
	}
	return width, height * (crs.Metres(crs.UnitNamed(found["YUnit"])) / crs.Metres(unit)), unit
}

// perResolution returns the inverse of a resolution, or 0.
func (f *file) perResolution(d directory, tag uint16) float64 {
	field, trial := d[tag], *f
	if field.kind != typeRational || field.count != 1 {
		return 0
	}
	field.kind, field.count = typeLong, 2
	if parts := trial.numbers(directory{tag: field}, tag); len(parts) == 2 && parts[0] != 0 {
		return float64(parts[1]) / float64(parts[0])
	}
	return 0
}

var imageJUnits = map[string]string{
	"kilometre": "km", "metre": "m", "centimetre": "cm", "millimetre": "mm", "micrometre": "micron", "nanometre": "nm", "foot": "ft", "inch": "inch",
}

// resolutionTags give the size of a cell to ImageJ and its kin, for a map that has no other system.
func resolutionTags(g *raster.Geo) tags {
	if !crs.IsLocal(g) {
		return nil
	}
	m := g.Transform
	t := tags{resolutionTag(tagXResolution, math.Hypot(m[1], m[4])), resolutionTag(tagYResolution, math.Hypot(m[2], m[5]))}
	switch g.Unit {
	case "inch":
		return append(t, newTag(tagResolutionUnit, typeShort, perInch))
	case "centimetre":
		return append(t, newTag(tagResolutionUnit, typeShort, perCentimetre))
	}
	description := raster.Tag{ID: tagDescription, Type: typeText, Data: []byte("ImageJ=1.11a\nunit=" + imageJUnits[g.Unit] + "\n\x00")}
	return append(t, newTag(tagResolutionUnit, typeShort, noUnit), description)
}

// resolutionTag takes the first convergent of size's continued fraction that
// equals it, or the last that fits. So 0.65 is 20 cells to 13 units.
func resolutionTag(id uint16, size float64) raster.Tag {
	units, cells, unitsBefore, cellsBefore := 1.0, 0.0, 0.0, 1.0
	for rest := size; units/cells != size; {
		whole := math.Floor(rest)
		nextUnits, nextCells := whole*units+unitsBefore, whole*cells+cellsBefore
		if !(max(nextUnits, nextCells) <= math.MaxUint32) {
			break
		}
		units, cells, unitsBefore, cellsBefore, rest = nextUnits, nextCells, units, cells, 1/(rest-whole)
	}
	tag := newTag(id, typeLong, cells, units)
	tag.Type = typeRational
	return tag
}
