package mapfile

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/mapfile/internal/input"
	"github.com/gridflood/gridflood/mapfile/internal/nifti"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/ros"
	"github.com/gridflood/gridflood/mapfile/internal/text"
	"github.com/gridflood/gridflood/mapfile/internal/tiled"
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
	if format.Name != "text" && format.Name != "json" {
		return format, nil
	}
	head, _ := src.Stream.Peek(charset.HeadSize)
	words := raster.Options{Spell: o.Spell}
	if err := refuseForeignText(src.Name, head, words); err != nil {
		return nil, err
	}
	// A picture or a YAML file whose start is damaged is better refused as what it is.
	named, err := formatNamed(filepath.Ext(src.Name), append([]*raster.Format{rosFormat, nifti.Format, tiled.Format}, pictureFormats...))
	if err == nil && format.Name == "text" {
		return nil, raster.Broken(named.Name, "the file does not start as that format does; if it is a text map, say %s", words.Setting("Format", "text"))
	}
	return withDoubts(*format), nil
}

func sniff(src *raster.Source, among []*raster.Format) (*raster.Format, error) {
	head, err := src.Stream.Peek(charset.HeadSize)
	if len(head) == 0 && err == io.EOF {
		return nil, errors.New("the file is empty")
	}
	if err != nil && err != io.EOF {
		return nil, err
	}
	if err := refuseForeign(head); err != nil {
		return nil, err
	}
	for _, f := range among {
		if f.Sniff(head) {
			return f, nil
		}
	}
	return nil, raster.Unsupported("format", "it is no picture of a known kind")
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
