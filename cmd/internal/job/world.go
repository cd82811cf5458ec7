package job

import (
	"fmt"
	"image"
	"math"

	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/mapfile"
)

func corners(x, y int) [4]image.Point { return [4]image.Point{{0, 0}, {x, 0}, {0, y}, {x, y}} }

// Pair is a cell as JSON has it.
func Pair(p image.Point) [2]int { return [2]int{p.X, p.Y} }

// WorldPair is the centre of a cell as JSON has it.
func WorldPair(w *mapfile.World, p image.Point) [2]float64 {
	x, y := w.Centre(p)
	return [2]float64{x, y}
}

// WorldBox returns the least x and y, then the greatest, of some cells' outer corners.
func WorldBox(w *mapfile.World, cells image.Rectangle) [4]float64 {
	box := [4]float64{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, corner := range corners(cells.Dx(), cells.Dy()) {
		x, y := w.Point(float64(cells.Min.X+corner.X), float64(cells.Min.Y+corner.Y))
		box = [4]float64{min(box[0], x), min(box[1], y), max(box[2], x), max(box[3], y)}
	}
	return box
}

// WorldArea returns the area, or the volume, of so many cells in the world's units.
func (r *Result) WorldArea(cells int64) float64 {
	return float64(cells) * sizeOfCell(r.Header, r.World)
}

func sizeOfCell(h *mapfile.Header, w *mapfile.World) float64 {
	if h.Depth > 0 {
		return w.CellVolume()
	}
	return w.CellArea()
}

// isSheared reports whether two of a map's axes are more than rounding from a right angle.
func isSheared(h *mapfile.Header) bool {
	t := h.World.Transform()
	axes := [][3]float64{{t[1], t[4]}, {t[2], t[5]}}
	if a := h.World.Affine(); h.Depth > 0 {
		axes = [][3]float64{{a[0][0], a[1][0], a[2][0]}, {a[0][1], a[1][1], a[2][1]}, {a[0][2], a[1][2], a[2][2]}}
	}
	dot := func(u, v [3]float64) float64 { return u[0]*v[0] + u[1]*v[1] + u[2]*v[2] }
	for i, u := range axes {
		for _, v := range axes[:i] {
			if math.Abs(dot(u, v)) > 1e-4*math.Sqrt(dot(u, u)*dot(v, v)) {
				return true
			}
		}
	}
	return false
}

// AreaUnit returns the unit of WorldArea, for people.
func (r *Result) AreaUnit() string {
	if r.IsVolume() {
		return r.Unit() + "³"
	}
	return r.Unit() + "²"
}

// UnitName returns the unit of the result's lengths as mapfile.World names it.
func (r *Result) UnitName() string {
	if r.Sizes != nil {
		return "metre"
	}
	return r.World.Unit()
}

// Unit is UnitName in short, for people.
func (r *Result) Unit() string { return words.Unit(r.UnitName()) }

// MetresPerUnit returns the size of that unit, or 0 if it is not known.
func (r *Result) MetresPerUnit() float64 { return mapfile.MetresIn(r.UnitName()) }

// Place returns what GeoJSON about the map is in, whether or not the request is
// in the map's units. It is nil for cells.
func (r *Result) Place() *mapfile.World {
	if r.Header.World.IsPlaced() {
		return r.Header.World
	}
	return r.World
}

// locate is the inverse of World.Point.
func locate(w *mapfile.World, at [2]float64) [2]float64 {
	t := w.Transform()
	dx, dy, area := at[0]-t[0], at[1]-t[3], float64(t[1]*t[5])-float64(t[2]*t[4])
	return [2]float64{(float64(dx*t[5]) - float64(dy*t[2])) / area, (float64(dy*t[1]) - float64(dx*t[4])) / area}
}

// Position writes a cell for people, in the units in which they gave theirs, with
// digits enough to name that cell and no other.
func (r *Result) Position(p image.Point) string {
	if r.IsVolume() && r.World != nil {
		return joined(r.worldCoordinates(p), func(v float64) string { return fmt.Sprintf("%.7g", v) })
	} else if r.IsVolume() {
		return cellName(r.Header, p)
	}
	x, y := float64(p.X), float64(p.Y)
	if r.World != nil {
		x, y = r.World.Centre(p)
	}
	short := words.Rounded(x) + "," + words.Rounded(y)
	if nearX, nearY, _ := parsePosition(short); r.World.Cell(nearX, nearY) == p {
		return short
	}
	return fmt.Sprintf("%.10g,%.10g", x, y)
}
