package cli

import (
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/report/geojson"
	"github.com/gridflood/gridflood/mapfile"
)

// worldOf returns the map's place in the world if --world was given, and
// otherwise nil, which measures in cells.
func (f *commonFlags) worldOf(h *mapfile.Header) (*mapfile.World, error) {
	if !f.world {
		return nil, nil
	}
	if h.World == nil {
		return nil, fmt.Errorf("--world: %s has no place in the world; GeoTIFF, ESRI ASCII and ROS maps have one", h.Name)
	}
	return h.World, nil
}

// warnOfDegrees warns if what, such as "areas are in square degrees", is so.
func (s *session) warnOfDegrees(w *mapfile.World, what string) {
	if w.Unit() == "degree" {
		s.warnf("the map is in longitude and latitude, so %s, whose size on the ground varies; project it first to get metres", what)
	}
}

// unitOf returns the short name of the world's unit of length.
func unitOf(w *mapfile.World) string {
	switch w.Unit() {
	case "metre":
		return "m"
	case "foot":
		return "ft"
	case "degree":
		return "deg"
	}
	return "units"
}

// geoPlace is where GeoJSON of the map lies, with or without --world.
func geoPlace(w *mapfile.World) geojson.Place {
	if w == nil {
		return geojson.Place{}
	}
	return geojson.Place{Transform: w.Transform(), EPSG: w.EPSG()}
}

func corners(x, y int) [4]image.Point { return [4]image.Point{{0, 0}, {x, 0}, {0, y}, {x, y}} }

// pair is a cell as JSON has it.
func pair(p image.Point) [2]int { return [2]int{p.X, p.Y} }

// pairs is never nil, so JSON has [] for no cells.
func pairs(cells []image.Point) [][2]int {
	list := make([][2]int, len(cells))
	for i, p := range cells {
		list[i] = pair(p)
	}
	return list
}

// worldPair is the centre of a cell as JSON has it.
func worldPair(w *mapfile.World, p image.Point) [2]float64 {
	x, y := w.Centre(p)
	return [2]float64{x, y}
}

func worldPairs(w *mapfile.World, cells []image.Point) [][2]float64 {
	list := make([][2]float64, len(cells))
	for i, p := range cells {
		list[i] = worldPair(w, p)
	}
	return list
}

// worldBox returns the least x and y, then the greatest, of some cells' outer corners.
func worldBox(w *mapfile.World, cells image.Rectangle) [4]float64 {
	box := [4]float64{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, corner := range corners(cells.Dx(), cells.Dy()) {
		x, y := w.Point(float64(cells.Min.X+corner.X), float64(cells.Min.Y+corner.Y))
		box = [4]float64{min(box[0], x), min(box[1], y), max(box[2], x), max(box[3], y)}
	}
	return box
}
