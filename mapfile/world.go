package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/crs"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// World is a map's place in the world. A nil *World works, and measures in cells.
type World struct{ geo *raster.Geo }

// NewWorld returns a place from its [World.Transform], [World.Unit] and [World.EPSG].
// The unit is as [World.Unit] gives it, or "" for that of the code. It must be
// "degree" for a system of longitude and latitude, since a GeoTIFF takes any other
// for a projected one.
func NewWorld(transform [6]float64, unit string, epsg int) (*World, error) {
	if unit != "" && unit != "degree" && crs.Metres(unit) == 0 {
		return nil, fmt.Errorf(`the unit %q is not "degree", a unit of length such as "metre", or ""`, unit)
	}
	if epsg < 0 {
		return nil, fmt.Errorf("the EPSG code, %d, is negative", epsg)
	}
	w := &World{&raster.Geo{Transform: transform, Unit: cmp.Or(unit, crs.Unit(epsg)), EPSG: epsg}}
	if epsg == 0 && !slices.Contains([]string{"metre", "degree", "foot", ""}, unit) {
		w.geo = crs.Local(transform, unit)
	}
	if !w.isSound() {
		return nil, errors.New("the transform must be finite and give a cell some area")
	}
	return w, nil
}

func (w *World) isSound() bool {
	x, y := w.Point(1, 1)
	area := w.CellArea()
	return area > 0 && !math.IsInf(area, 0) && x-x == 0 && y-y == 0
}

// Transform returns the six numbers of [World.Point], in GDAL's order: x, y
// goes to T[0] + x*T[1] + y*T[2], T[3] + x*T[4] + y*T[5].
func (w *World) Transform() [6]float64 {
	if w == nil || w.geo == nil {
		return [6]float64{0, 1, 0, 0, 0, 1}
	}
	return w.geo.Transform
}

// Point returns where a point of the map lies. 0, 0 is the outer corner of the
// top left cell, and 0.5, 0.5 is its centre.
func (w *World) Point(x, y float64) (worldX, worldY float64) {
	t := w.Transform()
	// The conversions forbid fused multiply-adds, which not every CPU has.
	return t[0] + float64(x*t[1]) + float64(y*t[2]), t[3] + float64(x*t[4]) + float64(y*t[5])
}

// Centre returns where the centre of a cell lies.
func (w *World) Centre(cell image.Point) (worldX, worldY float64) {
	return w.Point(float64(cell.X)+0.5, float64(cell.Y)+0.5)
}

// Cell returns the cell that holds a point of the world. It may be off the map.
func (w *World) Cell(worldX, worldY float64) image.Point {
	t := w.Transform()
	dx, dy, area := worldX-t[0], worldY-t[3], signedArea(t)
	return image.Pt(cellOf((float64(dx*t[5])-float64(dy*t[2]))/area), cellOf((float64(dy*t[1])-float64(dx*t[4]))/area))
}

func cellOf(position float64) int {
	const (
		rounding = 1e-9 // so that 0.3 is in cell 3 of cells 0.1 wide
		far      = math.MaxInt / 4
	)
	if position != position {
		return -1
	}
	return int(max(-far, min(far, math.Floor(position+rounding))))
}

func signedArea(t [6]float64) float64 { return float64(t[1]*t[5]) - float64(t[2]*t[4]) }

// CellSize returns the length of a step along a row, and that of a step down a column.
func (w *World) CellSize() (width, height float64) {
	t := w.Transform()
	return math.Hypot(t[1], t[4]), math.Hypot(t[2], t[5])
}

// CellArea returns the area of one cell.
func (w *World) CellArea() float64 { return math.Abs(signedArea(w.Transform())) }

// Unit returns "metre", "degree" or "foot"; for a map that is not of the earth also
// "kilometre", "centimetre", "millimetre", "micrometre", "nanometre" or "inch"; or
// "" if the file does not say.
func (w *World) Unit() string {
	if w == nil || w.geo == nil {
		return ""
	}
	return w.geo.Unit
}

// EPSG returns the code of the coordinate system, or 0 if it has none.
func (w *World) EPSG() int {
	if w == nil || w.geo == nil {
		return 0
	}
	return w.geo.EPSG
}

// WKT returns the well-known text of the coordinate system, or "" if that is not
// known. It names a system that has no [World.EPSG] code.
func (w *World) WKT() string {
	if w == nil || w.geo == nil {
		return ""
	}
	return crs.WKT(w.geo)
}
