package tiff

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/kernel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Geo keys, and the values of theirs that matter here.
const (
	keyModel       = 1024
	keyRasterType  = 1025
	keyGeographic  = 2048
	keyAngularUnit = 2054
	keyProjected   = 3072
	keyCitation    = 3073
	keyLinearUnit  = 3076

	projectedModel  = 1
	geographicModel = 2
	pixelIsArea     = 1
	pixelIsPoint    = 2
	metre           = 9001
	foot            = 9002
	surveyFoot      = 9003
	degree          = 9102
	userDefined     = 32767
)

var unitNames = map[uint16]string{metre: "metre", foot: "foot", surveyFoot: "foot", degree: "degree", 9122: "degree"}

// wktPrefix marks the citation in which GDAL and ArcGIS keep a coordinate system
// that has no code.
const wktPrefix = "ESRI PE String = "

var geoTagIDs = []uint16{raster.TagPixelScale, raster.TagTiepoint, raster.TagTransformation, tagGeoKeys, tagGeoDoubles, tagGeoText}

type tags []raster.Tag

func (t tags) data(id, kind uint16) []byte {
	for _, tag := range t {
		if tag.ID == id && tag.Type == kind {
			return tag.Data
		}
	}
	return nil
}

func (t tags) doubles(id uint16) []float64 {
	data := t.data(id, typeDouble)
	values := make([]float64, len(data)/8)
	for i := range values {
		values[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:]))
	}
	return values
}

// entry returns where the values of a geo key lie: in a tag, or in first itself if tag is 0.
func (t tags) entry(id uint16) (tag uint16, first, count int) {
	data := t.data(tagGeoKeys, typeShort)
	for at := 8; at+8 <= len(data); at += 8 {
		if word := func(i int) uint16 { return binary.LittleEndian.Uint16(data[at+2*i:]) }; word(0) == id {
			return word(1), int(word(3)), int(word(2))
		}
	}
	return 0, 0, 0
}

// number, text and doublesOf return the value of a geo key, or the zero value.
func (t tags) number(key uint16) uint16 {
	if tag, value, _ := t.entry(key); tag == 0 {
		return uint16(value)
	}
	return 0
}

func (t tags) text(key uint16) string {
	texts := t.data(tagGeoText, typeText)
	if tag, first, count := t.entry(key); tag == tagGeoText && first+count <= len(texts) {
		return strings.TrimRight(string(texts[first:first+count]), "|\x00")
	}
	return ""
}

func (t tags) doublesOf(key uint16) []float64 {
	all := t.doubles(tagGeoDoubles)
	if tag, first, count := t.entry(key); tag == tagGeoDoubles && count > 0 && first+count <= len(all) {
		return all[first : first+count]
	}
	return nil
}

// double returns the value of the first of the keys that is there.
func (t tags) double(absent float64, keys ...uint16) float64 {
	for _, key := range keys {
		if values := t.doublesOf(key); values != nil {
			return values[0]
		}
	}
	return absent
}

// origin returns the point of a cell to which the tags' transform refers.
func (t tags) origin() float64 {
	if t.number(keyRasterType) == pixelIsPoint {
		return 0.5
	}
	return 0
}

// shifted returns the transform whose origin is the point x, y of t.
func shifted(t [6]float64, x, y float64) [6]float64 {
	// The conversions forbid fused multiplication, which rounds otherwise on some CPUs.
	t[0] += float64(x*t[1]) + float64(y*t[2])
	t[3] += float64(x*t[4]) + float64(y*t[5])
	return t
}

func (t tags) transform() (transform [6]float64, ok bool) {
	scale, tie, matrix := t.doubles(raster.TagPixelScale), t.doubles(raster.TagTiepoint), t.doubles(raster.TagTransformation)
	if len(scale) >= 2 && len(tie) >= 6 && scale[0] != 0 && scale[1] != 0 {
		// As GDAL does, take a negative height for a mistake: north stays up.
		transform = shifted([6]float64{tie[3], scale[0], 0, tie[4], 0, -math.Abs(scale[1])}, -tie[0], -tie[1])
	} else if len(matrix) == 16 {
		transform = [6]float64{matrix[3], matrix[0], matrix[1], matrix[7], matrix[4], matrix[5]}
	}
	transform = shifted(transform, -t.origin(), -t.origin())
	finite := !slices.ContainsFunc(transform[:], func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	return transform, finite && transform[1]*transform[5] != transform[2]*transform[4]
}

// readGeo may return a system without a transform, which a file beside this one can give.
func readGeo(f *file, d directory) *raster.Geo {
	var t tags
	for _, id := range geoTagIDs {
		if data, size := f.values(d, id); len(data) > 0 {
			if data = slices.Clone(data); f.bigEndian && size > 1 {
				kernel.SwapBytes(data, data, size)
			}
			t = append(t, raster.Tag{ID: id, Type: d[id].kind, Data: data})
		}
	}
	if t == nil {
		return nil
	}
	g := &raster.Geo{Tags: t}
	if transform, ok := t.transform(); ok {
		g.Transform = transform
	} else if t[0].ID < tagGeoKeys && f.err == nil && !f.options.Beside.Placed {
		f.options.Warn("the file is placed by control points or by an unusable transform; its place is ignored")
	}
	code, unit, model := t.number(keyProjected), t.number(keyLinearUnit), t.number(keyModel)
	geographic := model == geographicModel || model != projectedModel && code == 0 && unit == 0 && t.number(keyGeographic)|t.number(keyAngularUnit) != 0
	if geographic {
		code, unit = t.number(keyGeographic), cmp.Or(t.number(keyAngularUnit), degree)
	}
	if code < userDefined {
		g.EPSG = int(code)
	}
	var cited raster.Geo
	if wkt, ok := strings.CutPrefix(t.text(keyCitation), wktPrefix); ok {
		crs.Set(&cited, wkt)
	} else if g.EPSG == 0 {
		cited.WKT = t.wkt(!geographic)
	}
	if g.WKT, g.Unit = cited.WKT, unitNames[unit]; unit == 0 || crs.IsLocal(&cited) {
		g.Unit = cmp.Or(crs.Unit(g.EPSG), cited.Unit)
	}
	return g
}

// geoTags returns the tags that g has, and makes those that it lacks.
func geoTags(g *raster.Geo) tags {
	if g == nil || g.OnlyScale {
		return nil
	}
	t := tags(slices.Clone(g.Tags))
	if t.data(tagGeoKeys, typeShort) == nil {
		t = append(t, keyTags(g)...)
	}
	if _, ok := t.transform(); ok {
		return t
	}
	m := shifted(g.Transform, t.origin(), t.origin())
	if m[1] > 0 && m[5] < 0 && m[2] == 0 && m[4] == 0 {
		return append(t, newTag(raster.TagPixelScale, typeDouble, m[1], -m[5], 0), newTag(raster.TagTiepoint, typeDouble, 0, 0, 0, m[0], m[3], 0))
	}
	return append(t, newTag(raster.TagTransformation, typeDouble, m[1], m[2], 0, m[0], m[4], m[5], 0, m[3], 0, 0, 0, 0, 0, 0, 0, 1))
}

// keyTags describes the coordinate system by its code, or else by its text.
func keyTags(g *raster.Geo) (t tags) {
	coded := g.EPSG > 0 && g.EPSG < userDefined
	wkt := crs.WKT(g)
	if !coded && wkt == "" && g.Unit == "" {
		return nil
	}
	keys := []uint16{1, 1, 0, 0, keyModel, 0, 1, userDefined, keyRasterType, 0, 1, pixelIsArea}
	const countAt, modelAt = 3, 7
	switch citation := wktPrefix + strings.TrimSpace(wkt) + "|"; {
	case coded && g.Unit == "degree":
		keys = append(keys, keyGeographic, 0, 1, uint16(g.EPSG))
		keys[modelAt] = geographicModel
	case coded:
		keys = append(keys, keyProjected, 0, 1, uint16(g.EPSG))
		keys[modelAt] = projectedModel
	case wkt != "" && len(citation) < math.MaxUint16:
		keys = append(keys, keyCitation, tagGeoText, uint16(len(citation)), 0)
		t = append(t, raster.Tag{ID: tagGeoText, Type: typeText, Data: []byte(citation + "\x00")})
	}
	switch {
	case g.Unit == "degree":
		at := len(keys) - 4*len(t) // keys are sorted, and this one precedes the citation
		keys = slices.Insert(keys, at, keyAngularUnit, 0, 1, degree)
	case g.Unit == "metre":
		keys = append(keys, keyLinearUnit, 0, 1, metre)
	case g.Unit == "foot" && !coded: // a code knows which foot it is
		keys = append(keys, keyLinearUnit, 0, 1, foot)
	}
	keys[countAt] = uint16(len(keys)/4 - 1)
	return append(t, newTag(tagGeoKeys, typeShort, keys...))
}
