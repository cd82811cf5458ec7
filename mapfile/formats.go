package mapfile

import (
	"github.com/gridflood/gridflood/mapfile/internal/asc"
	"github.com/gridflood/gridflood/mapfile/internal/bmp"
	"github.com/gridflood/gridflood/mapfile/internal/gif"
	"github.com/gridflood/gridflood/mapfile/internal/jpeg"
	"github.com/gridflood/gridflood/mapfile/internal/movingai"
	"github.com/gridflood/gridflood/mapfile/internal/nifti"
	"github.com/gridflood/gridflood/mapfile/internal/npy"
	"github.com/gridflood/gridflood/mapfile/internal/png"
	"github.com/gridflood/gridflood/mapfile/internal/pnm"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
	"github.com/gridflood/gridflood/mapfile/internal/tiff"
	"github.com/gridflood/gridflood/mapfile/internal/tiled"
)

// pictureFormats are the binary formats, in which a ROS map's image may come too.
var pictureFormats = []*raster.Format{
	png.Format, tiff.Format, npy.Format, pnm.Format, pnm.PBM, pnm.PGM, pnm.PPM, bmp.Format, gif.Format, jpeg.Format,
}

// formats returns all formats in the order in which they are tried. Plain text
// takes whatever is left.
func formats(hints text.Hints) []*raster.Format {
	all := append([]*raster.Format{}, pictureFormats...)
	all = append(all, nifti.Format, asc.Format, movingai.Format, tiled.Format, rosFormat)
	return append(all, text.Formats(hints)...)
}

// traits are what a written file can hold beyond its Types, and what it needs.
type traits struct {
	picture bool // it is meant to be looked at
	colours bool // it stores true colour
	palette bool // it stores indices with their colours
	noData  bool // it can say which value stands for no data
	finite  bool // it has no NaN and no infinity
	seeks   bool // its writer goes back in the file
	volumes bool // it stores slices
}

var traitsOf = map[string]traits{
	"tiff":  {colours: true, palette: true, noData: true, seeks: true, volumes: true},
	"npy":   {volumes: true},
	"nifti": {volumes: true},
	"png":   {picture: true, colours: true, palette: true, noData: true},
	"pnm":   {picture: true, colours: true},
	"ppm":   {picture: true, colours: true},
	"pgm":   {picture: true},
	"pbm":   {picture: true},
	"asc":   {noData: true, finite: true},
}
