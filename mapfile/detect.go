package mapfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/ros"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

// Formats returns the names that Options.Format takes. It takes a format's
// extensions too, with or without the dot.
func Formats() (names []string) {
	for _, f := range formats(text.Hints{}) {
		names = append(names, f.Name)
	}
	slices.Sort(names)
	return names
}

var rosFormat = ros.Format(func(src *raster.Source, o raster.Options) (raster.Reader, error) {
	format, err := sniff(src, pictureFormats)
	if err != nil {
		return nil, err
	}
	return format.Open(src, o)
})

func formatNamed(name string, among []*raster.Format) (*raster.Format, error) {
	name = strings.TrimPrefix(strings.ToLower(name), ".")
	for _, f := range among {
		if f.Name == name || slices.Contains(f.Extensions, "."+name) {
			return f, nil
		}
	}
	return nil, fmt.Errorf("there is no format called %q; there are %s", name, strings.Join(Formats(), ", "))
}

func formatToRead(src *raster.Source, o Options) (*raster.Format, error) {
	all := formats(text.Hints(o.Text))
	if o.Format != "" {
		return formatNamed(o.Format, all)
	}
	format, err := sniff(src, all)
	if err != nil {
		return nil, err
	}
	// A picture whose first bytes are damaged is better refused as a picture.
	if named, err := formatNamed(filepath.Ext(src.Name), pictureFormats); err == nil && format.Name == "text" {
		return nil, raster.Broken(named.Name, "the file does not start as that format does; if it is a text map, say --as text")
	}
	return format, nil
}

func sniff(src *raster.Source, among []*raster.Format) (*raster.Format, error) {
	const headSize = 4096
	head, err := src.Stream.Peek(headSize)
	if len(head) == 0 && err == io.EOF {
		return nil, errors.New("the file is empty")
	}
	if err != nil && err != io.EOF {
		return nil, err
	}
	for _, f := range foreignFormats {
		if bytes.HasPrefix(head, []byte(f.magic)) {
			return nil, raster.Unsupported("format", "%s; %s", f.name, f.advice)
		}
	}
	for _, f := range among {
		if f.Sniff(head) {
			return f, nil
		}
	}
	return nil, raster.Unsupported("format", "it is no picture of a known kind")
}

// foreignFormats are those that people try, by their first bytes, with a way out.
var foreignFormats = []struct{ magic, name, advice string }{
	{"PK\x03\x04", "zip archive (.xlsx, .npz or the like)", "unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "Excel workbook", "save the sheet as CSV"},
	{"\x89HDF", "HDF5 or netCDF", "gdal_translate can make a GeoTIFF of it"},
	{"CDF\x01", "netCDF", "gdal_translate can make a GeoTIFF of it"},
	{"CDF\x02", "netCDF", "gdal_translate can make a GeoTIFF of it"},
	{"EHFA_", "ERDAS image", "gdal_translate can make a GeoTIFF of it"},
	{"\x00\x00\x00\x0cjP", "JPEG 2000", "gdal_translate can make a GeoTIFF of it"},
	{"SQLite format", "GeoPackage or SQLite", "gdal_translate can make a GeoTIFF of it"},
	{"RIFF", "WebP or other RIFF file", "save it as PNG"},
	{"%PDF-", "PDF", "export the page as PNG"},
	{"<?xml", "XML", "export the map as PNG or CSV"},
	{"<svg", "SVG", "export it as PNG"},
	{"<!DOCTYPE", "web page", "the download may have failed"},
	{"<!doctype", "web page", "the download may have failed"},
	{"<html", "web page", "the download may have failed"},
	{"version https://git-lfs", "Git LFS pointer", "fetch the file with git lfs pull"},
	{"BZh9", "bzip2", "unpack it first"},
	{"\xfd7zXZ", "xz", "unpack it first"},
	{"\x1f\x8b", "gzip within compression", "unpack it first"},
}

func isTableName(name string) bool {
	name, _ = input.SplitCompression(name)
	return text.IsTableName(name) || strings.EqualFold(filepath.Ext(name), ".json")
}

// formatOfFile returns the format to write for a name without .gz or .zst.
func formatOfFile(name string) (*raster.Format, error) {
	extension := strings.ToLower(filepath.Ext(name))
	if extension == "" && strings.HasPrefix(name, "/dev/") {
		extension = ".txt"
	}
	var known []string
	for _, f := range formats(text.Hints{}) {
		if f.Create == nil {
			continue
		}
		if slices.Contains(f.Extensions, extension) {
			return f, nil
		}
		known = append(known, f.Extensions[0])
	}
	slices.Sort(known)
	return nil, fmt.Errorf("its extension must name a format to write: %s", strings.Join(known, ", "))
}

// formatToWrite resolves the format argument of Write.
func formatToWrite(name string, h *Header) (*raster.Format, error) {
	if name == "" {
		if name = "text"; h.Format == "json" || h.Format == "asc" || h.Format == "movingai" {
			name = h.Format
		}
	}
	f, err := formatNamed(name, formats(text.Hints{}))
	if err == nil && f.Create == nil {
		err = fmt.Errorf("the format %s is only read", f.Name)
	}
	return f, err
}
