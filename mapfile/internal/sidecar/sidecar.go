// Package sidecar reads and writes the small files that give a raster its place
// in the world when its own format cannot: .prj, world files and GDAL's .aux.xml.
package sidecar

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

// longest is the most that is read of a file of text.
const longest = 1 << 20

// aux is the part of GDAL's .aux.xml that places a raster.
type aux struct {
	XMLName      xml.Name `xml:"PAMDataset"`
	SRS          string   `xml:",omitempty"`
	GeoTransform string   `xml:",omitempty"`
}

var pictures = []string{"png", "pnm", "pbm", "pgm", "ppm", "bmp", "gif", "jpeg"}

func hasCompanions(format string) bool {
	return format == "asc" || format == "tiff" || slices.Contains(pictures, format)
}

func textOf(path string) string { return strings.TrimSpace(string(text.Head(head(path, longest)))) }

// Beside reads the files beside a raster.
type Beside struct {
	folder
	// Read lists the files that have been read.
	Read []string
}

// firstOf returns the text of the first of the small files that exists.
func (b *Beside) firstOf(paths ...string) string {
	found := b.all(paths...)
	if found == nil {
		return ""
	}
	b.Read = append(b.Read, found[0])
	return textOf(found[0])
}

// Place returns geo, which may be nil, with what the files beside path add to it.
func (b *Beside) Place(path, format string, geo *raster.Geo, o raster.Options) *raster.Geo {
	if !hasCompanions(format) || format != "asc" && geo != nil {
		return geo
	}
	b.folder = list(path, 1000)
	var beside aux
	if content := b.firstOf(path + auxSuffix); content != "" && xml.Unmarshal([]byte(content), &beside) != nil {
		o.Warn("its %s file cannot be read, and is ignored", auxSuffix)
	}
	if geo == nil && format != "asc" {
		geo = b.transformOf(path, beside, o)
	}
	if geo == nil {
		return nil
	}
	placed := *geo
	if system := b.firstOf(stem(path) + ".prj"); system != "" && (format == "asc" || beside.SRS == "") {
		setSystem(&placed, system)
	} else {
		setSystem(&placed, strings.TrimSpace(beside.SRS))
	}
	return &placed
}

func (b *Beside) transformOf(path string, beside aux, o raster.Options) *raster.Geo {
	if t, ok := sixNumbers(strings.ReplaceAll(beside.GeoTransform, ",", " ")); ok {
		return &raster.Geo{Transform: t}
	}
	content := b.firstOf(worldFiles(path)...)
	w, ok := sixNumbers(content)
	if !ok {
		if content != "" {
			o.Warn("its world file is not six numbers, and is ignored")
		}
		return nil
	}
	// A world file goes down the columns of the matrix, and places a cell's centre.
	return &raster.Geo{Transform: [6]float64{w[4] - w[0]/2 - w[2]/2, w[0], w[2], w[5] - w[1]/2 - w[3]/2, w[1], w[3]}}
}

func sixNumbers(content string) (numbers [6]float64, ok bool) {
	fields := strings.Fields(content)
	if len(fields) != len(numbers) {
		return numbers, false
	}
	for i, field := range fields {
		if numbers[i], ok = text.ParseNumber(field); !ok {
			break
		}
	}
	return numbers, ok
}
