package mapfile

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const (
	useGDAL     = "gdal_translate can make a GeoTIFF of it"
	rasterise   = "gdal_rasterize can make a raster of it"
	giveRaster  = "give the raster that it belongs to"
	unpackFirst = "unpack it first"
)

// foreignFormats are those that people try, by their first bytes, with a way out.
var foreignFormats = []struct{ magic, name, advice string }{
	{"PK\x03\x04", "zip archive (.xlsx, .npz or the like)", "unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "Excel workbook", "save the sheet as CSV"},
	{"\x89HDF", "HDF5 or netCDF", useGDAL},
	{"CDF\x01", "netCDF", useGDAL},
	{"CDF\x02", "netCDF", useGDAL},
	{"EHFA_", "ERDAS image", useGDAL},
	{"\x00\x00\x00\x0cjP", "JPEG 2000", useGDAL},
	{"SQLite format", "GeoPackage or SQLite", useGDAL},
	{"\x00\x00\x27\x0a", "shapefile", rasterise},
	{"NRRD000", "NRRD", "save it as NIfTI or a TIFF stack"},
	{"RIFF", "WebP or other RIFF file", "save it as PNG"},
	{"%PDF-", "PDF", "export the page as PNG"},
	{"version https://git-lfs", "Git LFS pointer", "fetch the file with git lfs pull"},
	{"BZh9", "bzip2", unpackFirst},
	{"\xfd7zXZ", "xz", unpackFirst},
	{"\x1f\x8b", "gzip within compression", unpackFirst},
}

// refuseForeign returns an error if head starts one of the foreignFormats.
func refuseForeign(head []byte) error {
	for _, f := range foreignFormats {
		if bytes.HasPrefix(head, []byte(f.magic)) {
			return raster.Unsupported("format", "%s; %s", f.name, f.advice)
		}
	}
	return nil
}

// foreignText is text that would pass for a drawing or a table. It is known by its
// extension, or by a pattern at its start. That is compiled only for a file that
// holds the clue, so that a map does not pay for them all.
type foreignText struct {
	name, advice string
	extensions   string
	clue         string
	pattern      func() *regexp.Regexp
}

func startsWith(pattern string) func() *regexp.Regexp {
	return lazy.Regexp(`^(?s)\s*(` + pattern + `)`)
}

// xmlRoot matches a document by its first element.
func xmlRoot(name string) func() *regexp.Regexp {
	return startsWith(`(<[?!][^>]*>\s*)*<(?i:` + name + `)[\s>]`)
}

var foreignTexts = []foreignText{
	{"GDAL's notes on a raster", giveRaster, "", "<PAM", xmlRoot("PAMDataset")},
	{"GDAL virtual raster", useGDAL, ".vrt", "<VRT", xmlRoot("VRTDataset")},
	{"Tiled tileset", "give a map that uses it", ".tsx .tsj", "<tileset", xmlRoot("tileset")},
	{"SVG", "export it as PNG", ".svg", "<svg", xmlRoot("svg")},
	{"web page", "the download may have failed", ".html .htm", "<", xmlRoot("html|head|body|table|!doctype html")},
	{"KML, GML or GPX", rasterise, ".kml .gml .gpx", "<", xmlRoot("kml|gpx")},
	// A drawing may start with arrows, as in <v>, but has no attribute and no end tag.
	{"XML", "export the map as PNG or CSV", ".xml .qml .sld", "<", startsWith(`<(\?xml|!--|(?i:!doctype)|\pL[\w:.-]*(\s+[\w:.-]+\s*=\s*["']|\s*>.*(</\pL[\w:.-]*>|\w="[^"]*"\s*/?>)))`)},
	{"GeoJSON", rasterise, ".geojson .geojsonl .topojson", `"type"`, startsWith(`[\[\x1e\s]*\{.*"type"\s*:\s*"(Feature|Topology|GeometryCollection|(Multi)?(Point|LineString|Polygon))`)},
	{"WKT geometry", rasterise, "", "(", startsWith(`(SRID=\d+;)?(MULTI)?(POINT|LINESTRING|POLYGON)[ ZM]*\([(\s]*-?\d`)},
	{"coordinate system", giveRaster, ".prj .qpj .wkt", "S[", startsWith(`[A-Z_]+CR?S\[\s*"`)},
	{"coordinate system", giveRaster, "", "+proj=", startsWith(`\+proj=`)},
	{"world file", giveRaster, ".wld .tfw .tifw .tiffw .pgw .pngw .jgw .jpgw .jpegw .gfw .gifw .bpw .bmpw .pmw .pgmw .j2w .blw", "", nil},
	{"raster's header or legend", giveRaster + ", as a GeoTIFF", ".hdr .rdc .sgrd .clr .cpg .stx", "ENVI", startsWith(`ENVI\s+\w[\w ]*=`)},
	{"GRASS ASCII grid", useGDAL, "", "north:", startsWith(`(\w+:[^\n]*\n)*north:\s*-?\d`)},
	{"Surfer grid", useGDAL, "", "DSAA", startsWith(`DSAA\s+\d+[ \t]+\d`)},
	{"point cloud or mesh", "export it as a raster", ".pcd .ply .obj .stl", "", nil},
	{"MovingAI scenario", "give the map that it names", ".scen", "version", startsWith(`version [\d.]+\s+\d+\s+\S+\.map\s`)},
}

// refuseForeignText returns an error if a file is one of the foreignTexts. Its
// content counts before its name.
func refuseForeignText(name string, head []byte, o raster.Options) error {
	head, extension := charset.Decode(head), strings.ToLower(filepath.Ext(name))
	i := slices.IndexFunc(foreignTexts, func(f foreignText) bool {
		return f.pattern != nil && bytes.Contains(head, []byte(f.clue)) && f.pattern().Match(head)
	})
	if i < 0 {
		i = slices.IndexFunc(foreignTexts, func(f foreignText) bool { return slices.Contains(strings.Fields(f.extensions), extension) })
	}
	if i < 0 {
		return nil
	}
	return raster.Unsupported("format", "%s; %s (if it is a text map, say %s)", foreignTexts[i].name, foreignTexts[i].advice, o.Setting("Format", "text"))
}

// withDoubts returns a format that was guessed. It warns if its reader finds that
// the file resembles something other than a map.
func withDoubts(format raster.Format) *raster.Format {
	open := format.Open
	format.Open = func(src *raster.Source, o raster.Options) (raster.Reader, error) {
		r, err := open(src, o)
		if doubter, ok := r.(interface{ Resembles() string }); ok && err == nil && doubter.Resembles() != "" {
			o.Warn("this is read as a map of %d×%d cells, but looks like %s; %s says that it is a map",
				r.Header().Width, r.Header().Height, doubter.Resembles(), o.Setting("Format", format.Name))
		}
		return r, err
	}
	return &format
}
