// Package sidecar reads and writes the small files that give a raster its place
// in the world when its own format cannot: .prj, world files and GDAL's .aux.xml.
package sidecar

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/atomicfile"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

const auxSuffix = ".aux.xml"

// aux is the part of GDAL's .aux.xml that places a raster.
type aux struct {
	XMLName      xml.Name `xml:"PAMDataset"`
	SRS          string   `xml:",omitempty"`
	GeoTransform string   `xml:",omitempty"`
}

var pictures = []string{"png", "pnm", "pbm", "pgm", "ppm", "bmp", "gif", "jpeg"}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// firstOf returns the text of the first of the small files that exists.
func firstOf(paths ...string) string {
	const longest = 1 << 20
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= longest {
			content, _ := os.ReadFile(path)
			return strings.TrimSpace(string(text.Head(content)))
		}
	}
	return ""
}

// Read returns geo, which may be nil, with what the files beside path add to it.
func Read(path, format string, geo *raster.Geo, o raster.Options) *raster.Geo {
	if format != "asc" && (geo != nil || format != "tiff" && !slices.Contains(pictures, format)) {
		return geo
	}
	var beside aux
	if content := firstOf(path + auxSuffix); content != "" && xml.Unmarshal([]byte(content), &beside) != nil {
		o.Warn("its %s file cannot be read, and is ignored", auxSuffix)
	}
	if geo == nil && format != "asc" {
		geo = transformOf(path, beside, o)
	}
	if geo == nil {
		return nil
	}
	placed := *geo
	if system := firstOf(stem(path)+".prj", stem(path)+".PRJ"); system != "" {
		setSystem(&placed, system)
	} else {
		setSystem(&placed, strings.TrimSpace(beside.SRS))
	}
	return &placed
}

func transformOf(path string, beside aux, o raster.Options) *raster.Geo {
	if t, ok := sixNumbers(strings.ReplaceAll(beside.GeoTransform, ",", " ")); ok {
		return &raster.Geo{Transform: t}
	}
	extension := filepath.Ext(path)
	if len(extension) < 3 {
		return nil
	}
	content := firstOf(stem(path)+extension[:2]+extension[len(extension)-1:]+"w", path+"w", stem(path)+".wld")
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

// Write stores what the file at path, which has just been written, could not
// hold of geo. It removes an .aux.xml that told of the file before.
func Write(path, format string, geo *raster.Geo, o raster.Options) error {
	if format != "asc" && !slices.Contains(pictures, format) {
		return nil
	}
	if err := os.Remove(path + auxSuffix); err != nil && !errors.Is(err, fs.ErrNotExist) && firstOf(path+auxSuffix) != "" {
		return err
	}
	var beside aux
	prj, wkt := stem(path)+".prj", ""
	if geo != nil {
		if beside.SRS = geo.WKT; geo.EPSG != 0 {
			beside.SRS = fmt.Sprint("EPSG:", geo.EPSG)
		}
		if beside.SRS == "" && geo.Tags != nil && geo.Unit != "" {
			o.Warn("the coordinate system has no EPSG code, so it is left out; .tif would keep it")
		}
		wkt = cmp.Or(geo.WKT, commonSystems()[geo.EPSG])
	}
	switch {
	case format == "asc" && wkt != "":
		return writeText(prj, wkt)
	case format == "asc" && firstOf(prj) != "":
		o.Warn("%s was there before, and may name another coordinate system", prj)
	case format == "asc" && beside.SRS != "":
		o.Warn("no .prj can be made for %s, so a GIS will ask for the coordinate system; .tif would keep it", beside.SRS)
	case format != "asc" && geo != nil:
		var numbers []string
		for _, v := range geo.Transform {
			numbers = append(numbers, strconv.FormatFloat(v, 'g', -1, 64))
		}
		beside.GeoTransform = strings.Join(numbers, ", ")
	}
	if beside == (aux{}) {
		return nil
	}
	content, err := xml.MarshalIndent(beside, "", "  ")
	if err != nil {
		return err
	}
	return writeText(path+auxSuffix, string(content))
}

func writeText(path, content string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, content)
		return err
	})
}
