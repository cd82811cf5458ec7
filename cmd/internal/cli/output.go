package cli

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
	"github.com/gridflood/gridflood/mapfile"
)

// outputFlags say where an answer goes.
type outputFlags struct {
	json, csv, show bool
	picture         string
	// files are those of -o.
	files []string
	// takesGeoJSON says that the command has outlines or routes.
	takesGeoJSON bool
	// others are the further files that the command writes, by their flags.
	others map[string]*string
	// printed is the format of a raster on standard output, where "" is text.
	printed string
}

// add takes what -o writes.
func (f *outputFlags) add(cmd *cobra.Command, output string) {
	flags := cmd.Flags()
	outputFlag(flags, &f.files, "write "+output+" to `FILE`, in the format that its extension names; - prints text; can be repeated")
	flags.BoolVar(&f.json, "json", false, "report as JSON")
	flags.BoolVar(&f.csv, "csv", false, "report as CSV")
	flags.BoolVar(&f.show, "show", false, "draw the answer in the terminal")
	fileFlag(flags, &f.picture, "picture", "draw the answer to `FILE`: .png, .svg or .gif")
}

// outputFlag adds -o. A name that is given twice counts once.
func outputFlag(flags *pflag.FlagSet, dst *[]string, usage string) {
	flags.VarP(&parsedFlag{kind: "FILE", repeats: true, parse: func(name string) error {
		if !slices.Contains(*dst, name) {
			*dst = append(*dst, name)
		}
		return checkFileName(name)
	}}, "output", "o", usage)
}

func (f *outputFlags) format() report.Format {
	switch {
	case f.json:
		return report.JSON
	case f.csv:
		return report.CSV
	}
	return report.Text
}

func (f *outputFlags) draws() bool { return f.show || f.picture != "" }

func (f *outputFlags) rasters() []string { return slices.DeleteFunc(slices.Clone(f.files), isGeoJSON) }

func (f *outputFlags) hasGeoJSON() bool { return slices.ContainsFunc(f.files, isGeoJSON) }

// An output is a file, and the flag that names it.
type output struct{ flag, name string }

func outputsOf(flag string, names ...string) (list []output) {
	for _, name := range names {
		if name != "" {
			list = append(list, output{flag, name})
		}
	}
	return list
}

// outputs lists all but the picture.
func (f *outputFlags) outputs() []output {
	list := outputsOf("-o", f.files...)
	for _, flag := range slices.Sorted(maps.Keys(f.others)) {
		list = append(list, outputsOf(flag, *f.others[flag])...)
	}
	return list
}

// check refuses, before any work, what could not be written.
func (f *outputFlags) check() error {
	switch {
	case f.json && f.csv:
		return errors.New("--json and --csv cannot be used together")
	case f.show && (f.json || f.csv):
		return errors.New("--show would mix a drawing into the JSON or CSV; --picture draws to a file")
	case f.picture != "" && pictureWriterOf(f.picture) == nil:
		return fmt.Errorf("--picture %s: the name must end in .png, .svg or .gif", f.picture)
	}
	for _, o := range f.outputs() {
		if isStandardOutput(o.name) && (f.json || f.csv || f.show) {
			return errWouldMix
		}
		if !isGeoJSON(o.name) || o.flag != "-o" || !f.takesGeoJSON {
			if err := checkRasterName(o.name); err != nil {
				return err
			}
		}
	}
	return checkOutputs(append(f.outputs(), outputsOf("--picture", f.picture)...))
}

var errWouldMix = errors.New("a map on standard output would mix with --json, --csv or --show; write it to a file")

// checkOutputs sees that each has a place of its own. What only the writing shows,
// such as two companions of one name, is left to the batch.
func checkOutputs(list []output) error {
	for i, o := range list {
		for _, earlier := range list[:i] {
			a, _ := filepath.Abs(earlier.name)
			b, _ := filepath.Abs(o.name)
			if sameFile(a, b) || isStandardOutput(earlier.name) && isStandardOutput(o.name) {
				return fmt.Errorf("%s and %s both name %s: two results cannot go to the same file", earlier.flag, o.flag, earlier.name)
			}
		}
		if isStandardOutput(o.name) {
			continue
		}
		if info, err := os.Stat(o.name); err == nil && info.IsDir() {
			return fmt.Errorf("cannot write %s: it is a directory", o.name)
		}
		if info, err := os.Stat(filepath.Dir(o.name)); os.IsNotExist(err) || err == nil && !info.IsDir() {
			return fmt.Errorf("%s: there is no folder %s", o.name, filepath.Dir(o.name))
		}
	}
	return nil
}

func checkRasterName(name string) error {
	if isStandardOutput(name) {
		return nil
	}
	err := mapfile.CheckOutput(name)
	if err != nil && pictureWriterOf(name) != nil {
		return fmt.Errorf("%w; --picture makes a drawing", err)
	}
	return err
}

// isGeoJSON reports whether -o asks for outlines or routes, and not a raster.
func isGeoJSON(name string) bool { return strings.EqualFold(filepath.Ext(name), ".geojson") }

func isStandardOutput(name string) bool {
	return slices.Contains([]string{"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}, name)
}

// formatOf returns an output's extension without a dot, or printed for standard output.
func formatOf(name, printed string) (format string, isCompressed bool) {
	if isStandardOutput(name) {
		return strings.ToLower(strings.TrimPrefix(printed, ".")), false
	}
	name = strings.ToLower(name)
	if isCompressed = slices.Contains([]string{".gz", ".zst", ".zstd"}, filepath.Ext(name)); isCompressed {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return strings.TrimPrefix(filepath.Ext(name), "."), isCompressed
}

func pictureWriterOf(name string) func(*render.Scene, io.Writer) error {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".png":
		return (*render.Scene).WritePNG
	case ".svg":
		return (*render.Scene).WriteSVG
	case ".gif":
		return (*render.Scene).WriteGIF
	}
	return nil
}
