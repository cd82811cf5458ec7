package tiff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

func TestScales(t *testing.T) {
	described := func(text string) raster.Tag {
		return raster.Tag{ID: tagDescription, Type: typeText, Data: []byte(text + "\x00")}
	}
	resolution := func(width, height float64, more ...raster.Tag) tags {
		return append(tags{resolutionTag(tagXResolution, width), resolutionTag(tagYResolution, height)}, more...)
	}
	for want, t0 := range map[string]tags{
		"0.65 0.65 micrometre": resolution(0.65, 0.65, described("ImageJ=1.54f\nunit=\\u00B5m\n")),
		"3 0.125 micrometre":   resolution(3, 0.125, described("ImageJ=1.54f\nunit=\xb5m\n")),
		"0.004 0.002 inch":     resolution(1.0/250, 1.0/500),
		"0.5 0.5 centimetre":   resolution(0.5, 0.5, newTag(tagResolutionUnit, typeShort, perCentimetre)),
		"0.25 0.5 micrometre":  resolution(1, 1, described(`<OME><Pixels PhysicalSizeX="0.25" PhysicalSizeY="0.5" PhysicalSizeYUnit="&#181;m">`)),
		"none at 72 dpi":       resolution(1.0/72, 1.0/72),
		"none in pixels":       resolution(2, 2, described("ImageJ=1.54f\nunit=pixel\n")),
		"none without a unit":  resolution(2, 2, newTag(tagResolutionUnit, typeShort, noUnit)),
	} {
		for _, frame := range []framing{{word: 4}, {word: 8, bigEndian: true}} {
			directory, offset := frame.directory(slices.Concat(t0, tags{
				newTag(tagWidth, typeLong, 1), newTag(tagHeight, typeLong, 1), newTag(tagBitsPerSample, typeShort, 8),
				newTag(tagPhotometric, typeShort, blackIsZero), newTag(tagStripOffsets, typeLong, headerRoom), newTag(tagStripByteCounts, typeLong, 1),
			}), headerRoom, 0)
			data := make([]byte, headerRoom)
			copy(data, frame.header(offset))
			r, err := open(raster.SourceOf(append(data, directory...)), raster.Options{})
			if err != nil {
				t.Fatal(err)
			}
			got := "none"
			if g := r.Header().Scale; g != nil {
				got = fmt.Sprint(g.Transform[1], g.Transform[5], " ", g.Unit)
			}
			if !strings.HasPrefix(want, got) {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
}
