package sidecar

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/atomicfile"
	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// writer settles the companions of a raster that is about to be committed.
type writer struct {
	folder
	path, name string // with and without .gz or .zst
	replaces   bool
	batch      *atomicfile.Batch
	options    raster.Options
}

// Write adds to batch what the raster at path cannot hold of geo, and the removal
// of what would tell of an earlier file. It leaves alone what belongs to another.
func Write(batch *atomicfile.Batch, path, format string, geo *raster.Geo, o raster.Options) error {
	if !hasCompanions(format) {
		return nil
	}
	name, _ := input.SplitCompression(path)
	w := writer{folder: list(name, 0), path: path, name: name, replaces: isFile(path), batch: batch, options: o}
	for _, stale := range w.all(ownCompanions(name)...) {
		w.remove(stale)
	}
	geo = cmp.Or(geo, new(raster.Geo))
	if format == "asc" {
		return w.writePrj(geo)
	}
	// A GeoTIFF's own place overrules a world file, which in turn overrules an .aux.xml.
	needsAux, kept := geo.IsPlaced() && format != "tiff", ""
	for _, old := range slices.Backward(w.all(worldFiles(name)...)) {
		if !((w.replaces || needsAux) && w.remove(old)) {
			kept = old
		}
	}
	if !geo.IsPlaced() && kept != "" {
		o.Warn("%s was there before, and will give it a place in the world", kept)
	}
	if !needsAux {
		return nil
	}
	if err := w.writeWorldFiles(geo.Transform, kept, format != "png" && format != "pbm"); err != nil {
		return err
	}
	return w.writeAux(aux{SRS: w.system(geo), GeoTransform: joinNumbers(geo.Transform, ", ")})
}

// writeWorldFiles outranks kept, another's world file, if that would misplace the
// raster. GDAL places a PGM or PPM by nothing but a .wld.
func (w *writer) writeWorldFiles(t [6]float64, kept string, needsWld bool) error {
	text := joinNumbers([6]float64{t[1], t[4], t[2], t[5], t[0] + t[1]/2 + t[2]/2, t[3] + t[4]/2 + t[5]/2}, "\n")
	wld := stem(w.name) + ".wld"
	if owner := w.otherOwner(wld, w.path); needsWld && owner == "" {
		if err := w.batch.Share(wld, []byte(text+"\n")); err != nil {
			return err
		}
	} else if needsWld && textOf(wld) != text {
		w.options.Warn("GDAL would place it only by %s, which is left to %s; .png or .tif would keep the place", wld, owner)
	}
	if kept == "" || textOf(kept) == text {
		return nil
	}
	if own := w.name + "w"; strings.EqualFold(kept, wld) && w.otherOwner(own, w.path) == "" {
		return w.batch.Share(own, []byte(text+"\n"))
	}
	return fmt.Errorf("%s belongs to %s, and gives another place; choose another name", kept, w.otherOwner(kept, w.path))
}

// remove reports whether a companion is the raster's alone, and so will go.
func (w *writer) remove(companion string) bool {
	alone := w.otherOwner(companion, w.path) == ""
	if alone {
		w.batch.Remove(companion)
	}
	return alone
}

// system returns the text that names geo's coordinate system to GDAL, if any does.
func (w *writer) system(geo *raster.Geo) string {
	if geo.EPSG != 0 {
		return fmt.Sprint("EPSG:", geo.EPSG)
	}
	if crs.WKT(geo) == "" && (geo.WKT != "" || geo.Tags != nil && geo.Unit != "") {
		w.options.Warn("the coordinate system has no EPSG code and no known text, so it is left out")
	}
	return crs.WKT(geo)
}

func (w *writer) writePrj(geo *raster.Geo) error {
	prj, wkt := stem(w.name)+".prj", cmp.Or(geo.WKT, crs.WKT(geo))
	system := wkt
	if wkt == "" {
		system = w.system(geo)
	}
	for _, old := range w.all(prj) {
		var was raster.Geo
		crs.Set(&was, textOf(old))
		switch owner := w.otherOwner(old, w.path); {
		case system != "" && (was.EPSG == geo.EPSG && was.EPSG != 0 || was.WKT == wkt && wkt != ""):
			return w.batch.Share(old, head(old, longest))
		case owner == "" && (w.replaces || system != ""):
			w.batch.Remove(old)
		case system != "":
			return fmt.Errorf("%s belongs to %s, and names another coordinate system; choose another name", old, owner)
		default:
			w.options.Warn("%s was there before, and may name another coordinate system", old)
		}
	}
	if wkt != "" {
		return w.batch.Share(prj, []byte(wkt+"\n"))
	}
	if system == "" {
		return nil
	}
	w.options.Warn("no .prj can be made for %s, so a GIS will ask for the coordinate system; .tif would keep it", system)
	return w.writeAux(aux{SRS: system})
}

func (w *writer) writeAux(beside aux) error {
	content, err := xml.MarshalIndent(beside, "", "  ")
	if err != nil {
		return err
	}
	path, content := w.name+auxSuffix, append(content, '\n')
	if owner := w.otherOwner(path, w.path); owner != "" && isFile(path) && !slices.Equal(head(path, longest), content) {
		return fmt.Errorf("%s belongs to %s; choose another name", path, owner)
	}
	return w.batch.Share(path, content)
}

func joinNumbers(numbers [6]float64, separator string) string {
	var texts []string
	for _, v := range numbers {
		texts = append(texts, strconv.FormatFloat(v, 'g', -1, 64))
	}
	return strings.Join(texts, separator)
}
