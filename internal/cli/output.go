package cli

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/mapfile"
)

// isGeoJSON reports whether -o asks for outlines or routes, and not a raster.
func isGeoJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".geojson") }

// keepOutputsApart sees that no result is written over another, or into it. If
// -o takes standard output, the report moves to standard error.
func (f *commonFlags) keepOutputsApart(cmd *cobra.Command) error {
	if f.output != "" && filepath.Clean(f.output) == filepath.Clean(f.picture) {
		return fmt.Errorf("-o and --picture both name %s", f.output)
	}
	if !slices.Contains([]string{"/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}, f.output) {
		return nil
	}
	if !f.forPeople() || f.show {
		return fmt.Errorf("-o %s would mix the map into the output of --json, --csv or --show", f.output)
	}
	if results, ok := cmd.OutOrStdout().(*bufio.Writer); ok {
		results.Reset(cmd.ErrOrStderr())
	}
	return nil
}

// checkRasterOutput refuses, before any work, a raster that could not be written.
// An empty path passes.
func checkRasterOutput(path string) error {
	if path == "" {
		return nil
	}
	if err := mapfile.CheckOutput(path); err != nil {
		return err
	}
	return checkFolderOf(path)
}

// checkOutput is checkRasterOutput for a command that can write GeoJSON too.
func checkOutput(path string) error {
	if isGeoJSON(path) {
		return checkFolderOf(path)
	}
	return checkRasterOutput(path)
}

func checkFolderOf(path string) error {
	if info, err := os.Stat(path); path != "" && err == nil && info.IsDir() {
		return fmt.Errorf("cannot write %s: it is a directory", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); os.IsNotExist(err) || err == nil && !info.IsDir() {
		return fmt.Errorf("%s: there is no folder %s", path, filepath.Dir(path))
	}
	return nil
}
