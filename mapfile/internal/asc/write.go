package asc

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/text"
)

// doubleNoData may be in a header only to make GDAL read float64.
const doubleNoData = -math.MaxFloat64

func create(dst io.WriteSeeker, h *raster.Header, _ raster.Options) (raster.Writer, error) {
	t := [6]float64{0, 1, 0, float64(h.Height), 0, -1}
	if h.Geo != nil {
		t = h.Geo.Transform
	}
	if t[5] > 0 && t[0] == 0 && t[3] == 0 && h.Geo.EPSG == 0 { // a size of cells, with no place to lose
		t[3], t[5] = float64(h.Height)*t[5], -t[5]
	}
	if t[2] != 0 || t[4] != 0 || t[1] <= 0 || t[5] >= 0 {
		return nil, errors.New(".asc cannot hold a map that is rotated or flipped; write .tif instead")
	}
	var header strings.Builder
	field := func(key string, v float64) { fmt.Fprintf(&header, "%s %s\n", key, strconv.FormatFloat(v, 'f', -1, 64)) }
	field("ncols", float64(h.Width))
	field("nrows", float64(h.Height))
	field("xllcorner", t[0])
	field("yllcorner", t[3]+float64(float64(h.Height)*t[5]))
	// Only GDAL knows dx and dy, so cells that differ by a rounding count as square.
	if math.Abs(t[1]+t[5]) <= 1e-12*t[1] {
		field("cellsize", -t[5])
	} else {
		field("dx", t[1])
		field("dy", -t[5])
	}
	style := text.Style{Layout: raster.Layout{Separator: " "}, RowEnd: "\n", Missing: "-9999", FiniteFloats: true}
	if h.HasNoData {
		style.Missing = string(h.Type.AppendText(nil, h.NoData))
	}
	// GDAL reads int32 unless a number has a point, and then float32 unless the
	// no-data value is too great for that.
	style.Pointed = h.Vast && h.Type == raster.Float32
	doubles := h.Vast && !style.Pointed
	if doubles {
		style.Missing = string(raster.AppendFloat(nil, doubleNoData, 64))
	}
	if doubles || h.HasNoData || h.Coloured || h.Palette != nil {
		fmt.Fprintf(&header, "NODATA_value %s\n", style.Missing)
	}
	style.Start = header.String()
	return text.NewWriter(dst, h, style), nil
}
