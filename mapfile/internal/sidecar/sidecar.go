// Package sidecar reads and writes the companions of a raster, the files beside it
// that give its place and its missing cells: .aux.xml, world files, .prj and .msk.
// They count as they do in GDAL.
package sidecar

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
	"github.com/gridflood/gridflood/mapfile/internal/tiff"
)

const (
	// longest is the most that is read of a world file or a .prj.
	longest = 1 << 20
	// longestListing keeps the time to open a raster from growing with its directory.
	// Beyond it, a companion's extension must be all in lower or in upper case.
	longestListing = 1000
)

// aux is the part of GDAL's .aux.xml that places a raster and names its no-data.
type aux struct {
	XMLName      xml.Name `xml:"PAMDataset"`
	SRS          string   `xml:",omitempty"`
	GeoTransform string   `xml:",omitempty"`
	Metadata     []struct {
		// ESRI is where ArcGIS keeps the system.
		ESRI string `xml:"GeodataXform>SpatialReference>WKT"`
	}
	Bands []struct {
		Number int `xml:"band,attr"`
		NoData struct {
			Text string `xml:",chardata"`
			// Bits are those of a float64 that the text does not give exactly.
			Bits string `xml:"le_hex_equiv,attr"`
		} `xml:"NoDataValue"`
	} `xml:"PAMRasterBand"`
}

func hasCompanions(format string) bool {
	return slices.Contains([]string{"asc", "tiff", "png", "pnm", "pbm", "pgm", "ppm", "bmp", "gif", "jpeg"}, format)
}

func textOf(path string) string { return strings.TrimSpace(string(text.Head(head(path, longest)))) }

// Beside is the companions of a raster. A nil *Beside has none.
type Beside struct {
	folder
	// Read lists those that have been read.
	Read []string

	path, format string
	options      raster.Options
	aux          aux
	// byAux and byWorldFile are transforms, or zeros.
	byAux, byWorldFile [6]float64
	mask               *os.File
}

// Open finds the companions of the raster at path, and sets o.Beside.
func Open(path, format string, o *raster.Options) (*Beside, error) {
	if !hasCompanions(format) {
		return nil, nil
	}
	b := &Beside{folder: list(path, longestListing), path: path, format: format, options: *o}
	b.readAux()
	if format != "asc" {
		b.byAux, _ = sixNumbers(strings.ReplaceAll(b.aux.GeoTransform, ",", " "))
		b.readWorldFile()
		o.Beside.Placed = b.byAux != [6]float64{} || b.byWorldFile != [6]float64{}
	}
	if format != "asc" && format != "gif" {
		o.Beside.NoData = b.aux.noData()
	}
	var err error
	o.Beside.Masked, err = b.findMask()
	return b, err
}

// first returns the first of the files that exists, which will be read, or "".
func (b *Beside) first(paths ...string) string {
	found := b.all(paths...)
	if found == nil {
		return ""
	}
	b.Read = append(b.Read, found[0])
	return found[0]
}

func (b *Beside) readAux() {
	if path := b.first(b.path + auxSuffix); path != "" && b.aux.read(path) != nil {
		b.options.Warn("its %s file cannot be read, and is ignored", auxSuffix)
		b.aux = aux{}
	}
}

// read streams the file, which tables and histograms can make long.
func (a *aux) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	stream, err := text.Decode(bufio.NewReaderSize(file, 64<<10), nil)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(stream)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder.Decode(a)
}

func (a *aux) noData() map[int]string {
	values := map[int]string{}
	for _, band := range a.Bands {
		values[band.Number] = strings.TrimSpace(band.NoData.Text)
		if bits, _ := hex.DecodeString(band.NoData.Bits); len(bits) == 8 {
			values[band.Number] = strconv.FormatFloat(math.Float64frombits(binary.LittleEndian.Uint64(bits)), 'g', -1, 64)
		}
	}
	return values
}

func (a *aux) system() string {
	system := a.SRS
	for _, domain := range a.Metadata {
		system = cmp.Or(system, domain.ESRI)
	}
	return strings.TrimSpace(system)
}

func (b *Beside) readWorldFile() {
	for _, path := range b.all(worldFiles(b.path)...) {
		b.Read = append(b.Read, path)
		if w, ok := sixNumbers(strings.ReplaceAll(textOf(path), ",", ".")); ok {
			// A world file goes down the columns of the matrix, and places a cell's centre.
			b.byWorldFile = [6]float64{w[4] - w[0]/2 - w[2]/2, w[0], w[2], w[5] - w[1]/2 - w[3]/2, w[1], w[3]}
			return
		}
		b.options.Warn("its world file is not six numbers, and is ignored")
	}
}

// sixNumbers reads the start of content, and gives zeros unless it is ok.
func sixNumbers(content string) (numbers [6]float64, ok bool) {
	fields := strings.Fields(content)
	for i := range numbers {
		if ok = i < len(fields); ok {
			numbers[i], ok = text.ParseNumber(fields[i])
		}
		if !ok {
			return [6]float64{}, false
		}
	}
	return numbers, true
}

// Place returns the place of the raster, or nil. own is what its file says, if anything.
func (b *Beside) Place(own *raster.Geo) *raster.Geo {
	geo := cmp.Or(own, new(raster.Geo))
	if b != nil {
		transform := cmp.Or(geo.Transform, b.byWorldFile, b.byAux)
		if b.format == "tiff" || b.format == "jpeg" {
			transform = cmp.Or(b.byAux, transform)
		}
		if transform != geo.Transform {
			geo = geo.With(transform)
		}
		if system := b.system(geo); system != "" {
			geo = geo.With(transform)
			crs.Set(geo, system)
		}
	}
	if !geo.IsPlaced() {
		return nil
	}
	return geo
}

// system returns the coordinate system that overrules that of geo, or "".
func (b *Beside) system(geo *raster.Geo) string {
	system := b.aux.system()
	// GDAL reads no .prj beside a world file, but ArcGIS does.
	unnamed := geo.IsPlaced() && geo.Transform == b.byWorldFile && system == "" && geo.EPSG == 0 && geo.WKT == "" && geo.Unit == ""
	if b.format == "asc" || unnamed {
		return cmp.Or(textOf(b.first(stem(b.path)+".prj")), system)
	}
	return system
}

// findMask reports whether a .msk covers the band that is read.
func (b *Beside) findMask() (found bool, err error) {
	path := b.first(b.path + maskSuffix)
	if path == "" || b.options.Page > 1 {
		return false, nil
	}
	if b.mask, err = os.Open(path); err != nil {
		return false, fmt.Errorf("its mask: %w", err)
	}
	mask, err := b.Mask()
	if err == nil && mask == nil {
		b.options.Warn("its %s file is not marked as the mask of this band, and is ignored", maskSuffix)
		b.Close()
	}
	return mask != nil, err
}

// Mask is that of a [raster.Masker].
func (b *Beside) Mask() (raster.Reader, error) {
	if b == nil || b.mask == nil {
		return nil, nil
	}
	var mask raster.Reader
	info, err := b.mask.Stat()
	if err == nil {
		mask, err = tiff.OpenMask(io.NewSectionReader(b.mask, 0, info.Size()), b.options)
	}
	if err != nil {
		return nil, fmt.Errorf("its %s file: %w", maskSuffix, err)
	}
	return mask, nil
}

// Close closes the mask.
func (b *Beside) Close() {
	if b != nil && b.mask != nil {
		b.mask.Close()
		b.mask = nil
	}
}
