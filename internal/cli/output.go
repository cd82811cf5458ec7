package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gridflood/gridflood/mapfile"
)

// isGeoJSON reports whether -o asks for outlines or routes, and not a raster.
func isGeoJSON(path string) bool { return strings.EqualFold(filepath.Ext(path), ".geojson") }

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
	if info, err := os.Stat(filepath.Dir(path)); os.IsNotExist(err) || err == nil && !info.IsDir() {
		return fmt.Errorf("%s: there is no folder %s", path, filepath.Dir(path))
	}
	return nil
}
