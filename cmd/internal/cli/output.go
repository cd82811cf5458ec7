package cli

import (
	"bufio"
	"errors"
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

func isStandardOutput(path string) bool {
	return slices.Contains([]string{"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}, path)
}

// A target is where a raster goes: a file, or standard output in the given
// format, where "" is text.
type target struct{ path, format string }

// createMap starts a raster that is written band by band.
func (s *session) createMap(to target, h *mapfile.Header, values *mapfile.Range, f *readFlags) (*mapfile.Writer, error) {
	if isStandardOutput(to.path) {
		return mapfile.NewWriter(s.stdout, to.format, h, values, s.fileOptions(f))
	}
	return mapfile.Create(to.path, h, values, s.fileOptions(f))
}

func (s *session) writeMap(to target, src mapfile.Source, f *readFlags) error {
	if isStandardOutput(to.path) {
		return mapfile.Write(s.stdout, to.format, src, s.fileOptions(f))
	}
	return mapfile.WriteFile(to.path, src, s.fileOptions(f))
}

// keepApart sees that the raster that a flag names is written neither over the
// picture nor into the report.
func (f *commonFlags) keepApart(cmd *cobra.Command, flag, path string) error {
	if sameOutput(path, f.picture) {
		return fmt.Errorf("%s and --picture both name %s", flag, path)
	}
	return yieldStandardOutput(cmd, path, !f.forPeople() || f.show)
}

// yieldStandardOutput moves the report to standard error if path is standard
// output. A report that was asked for by a flag stays, which is an error.
func yieldStandardOutput(cmd *cobra.Command, path string, askedFor bool) error {
	if !isStandardOutput(path) {
		return nil
	}
	if askedFor {
		return errors.New("a map on standard output would mix with --json, --csv or --show; write it to a file")
	}
	if results, ok := cmd.OutOrStdout().(*bufio.Writer); ok {
		results.Reset(cmd.ErrOrStderr())
	}
	return nil
}

func sameOutput(a, b string) bool {
	return a != "" && filepath.Clean(a) == filepath.Clean(b) || isStandardOutput(a) && isStandardOutput(b)
}

// checkRasterOutput refuses, before any work, a raster that could not be written.
// An empty path passes.
func checkRasterOutput(path string) error {
	if path == "" || isStandardOutput(path) {
		return nil
	}
	if err := mapfile.CheckOutput(path); err != nil {
		if pictureWriterOf(path) != nil {
			return fmt.Errorf("%w; --picture makes a drawing", err)
		}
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
