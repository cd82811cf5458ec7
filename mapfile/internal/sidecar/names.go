package sidecar

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/asc"
	"github.com/gridflood/gridflood/mapfile/internal/input"
)

// These follow the whole name of a raster, where the others replace its extension.
const (
	auxSuffix      = ".aux.xml"
	maskSuffix     = ".msk"
	overviewSuffix = ".ovr"
)

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// worldFiles returns the names that a world file can have, in GDAL's order.
func worldFiles(path string) []string {
	extension := filepath.Ext(path)
	if len(extension) < 3 {
		return []string{stem(path) + ".wld"}
	}
	return []string{stem(path) + extension[:2] + extension[len(extension)-1:] + "w", path + "w", stem(path) + ".wld"}
}

// folder finds the files that share a raster's stem, in any letter case.
type folder struct {
	dir   string
	names []string
	// partial is set if the directory could not be listed to its end.
	partial bool
}

// list looks at no more than so many entries, or at all if most is 0.
func list(path string, most int) folder {
	dir, base := filepath.Split(path)
	all, prefix := listingOf(dir, most), stem(base)
	f := folder{dir: dir, partial: all.partial}
	for _, name := range all.names {
		if len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix) {
			f.names = append(f.names, name)
		}
	}
	slices.Sort(f.names)
	return f
}

// all returns the files that are called as one of paths is, the exact name first.
func (f folder) all(paths ...string) (found []string) {
	for _, path := range paths {
		base := filepath.Base(path)
		var names []string
		if f.partial {
			names = []string{base, stem(base) + strings.ToLower(filepath.Ext(base)), stem(base) + strings.ToUpper(filepath.Ext(base))}
		} else if slices.Contains(f.names, base) {
			names = []string{base}
		}
		for _, name := range append(names, f.names...) {
			if strings.EqualFold(name, base) && !slices.Contains(found, f.dir+name) && isFile(f.dir+name) {
				found = append(found, f.dir+name)
			}
		}
	}
	return found
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// otherOwner returns a file, other than the raster at path, to which a companion
// belongs, or "".
func (f folder) otherOwner(companion, path string) string {
	for _, name := range f.names {
		other := f.dir + name
		// Where letter case counts, a.prj is of a.asc and not of A.asc.
		namesake := strings.HasPrefix(companion, stem(other)) || !strings.HasPrefix(companion, stem(path))
		if plain, _ := input.SplitCompression(other); plain != other {
			namesake = strings.HasPrefix(companion, stem(plain))
		}
		isOurs := slices.ContainsFunc(ownCompanions(path), func(own string) bool { return strings.EqualFold(own, other) })
		if namesake && !isOurs && !sameEntry(other, path) && f.owns(other, companion) {
			return other
		}
	}
	return ""
}

func sameEntry(a, b string) bool {
	infoA, errA := os.Lstat(a)
	infoB, errB := os.Lstat(b)
	return strings.EqualFold(a, b) && errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

var (
	placedByWorldFile = strings.Fields(".tif .tiff .png .jpg .jpeg .jp2 .gif .bmp .webp .pnm .pbm .pgm .ppm .pam .bil .bip .bsq")
	namedByPrj        = strings.Fields(".asc .shp .hdr .flt .bil .bip .bsq .grd .sdat .sgrd")
)

func (f folder) owns(file, companion string) bool {
	name, _ := input.SplitCompression(file)
	is := func(candidate string) bool { return strings.EqualFold(candidate, companion) }
	extension := strings.ToLower(filepath.Ext(name))
	isPicture := slices.Contains(placedByWorldFile, extension)
	if is(stem(name) + ".prj") {
		return slices.Contains(namedByPrj, extension) || isPicture && f.all(worldFiles(name)...) != nil || isASCIIGrid(file)
	}
	return slices.ContainsFunc(ownCompanions(name), is) || isPicture && slices.ContainsFunc(worldFiles(name), is)
}

// ownCompanions returns the companions that carry the whole name of a raster.
func ownCompanions(path string) (names []string) {
	for _, suffix := range []string{auxSuffix, maskSuffix, overviewSuffix, maskSuffix + overviewSuffix, overviewSuffix + auxSuffix, maskSuffix + auxSuffix} {
		names = append(names, path+suffix)
	}
	return names
}

// isASCIIGrid goes by the content, since ArcGIS calls its grids .txt.
func isASCIIGrid(path string) bool { return asc.Format.Sniff(head(path, 4096)) }

// head returns the first bytes of a file, or none if it cannot be read.
func head(path string, size int64) []byte {
	if !isFile(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, _ := io.ReadAll(io.LimitReader(file, size))
	return content
}
