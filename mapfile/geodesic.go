package mapfile

import (
	"errors"
	"fmt"
	"math"

	"github.com/gridflood/gridflood/grid"
)

// The WGS 84 ellipsoid.
const (
	equatorialRadius = 6378137
	flattening       = 1 / 298.257223563
	eccentricity2    = flattening * (2 - flattening)
)

// Geodesic returns the size in metres, on the WGS 84 ellipsoid, of the cells of a
// map in longitude and latitude that has so many rows. These must run along
// parallels. A cell that reaches over a pole is cut there.
func (w *World) Geodesic(height int) (grid.RowSizes, error) {
	t := w.Transform()
	first, last := t[3]+t[5]/2, t[3]+float64(t[5]*(float64(height)-0.5))
	switch unit := w.Unit(); {
	case w == nil || w.geo == nil:
		return nil, errors.New("the map has no place in the world")
	case unit != "degree" && unit != "":
		return nil, fmt.Errorf("the map is not in longitude and latitude: its unit is the %s", unit)
	case t[2] != 0 || t[4] != 0:
		return nil, errors.New("the map is rotated, so its rows do not run along parallels")
	case max(math.Abs(first), math.Abs(last)) > 90+1e-6:
		return nil, fmt.Errorf("the map is not in longitude and latitude: its rows lie from %.10g to %.10g", first, last)
	}
	span := math.Abs(t[1]) * math.Pi / 180
	latitude := func(y float64) float64 { return max(-90, min(90, t[3]+float64(y*t[5]))) * math.Pi / 180 }
	return func(y int) grid.CellSize {
		top, bottom := latitude(float64(y)), latitude(float64(y+1))
		size := grid.CellSize{Top: span * parallelRadius(top), Bottom: span * parallelRadius(bottom), Width: span * parallelRadius((top+bottom)/2)}
		// Gauss-Legendre quadrature has no differences of large numbers, which the
		// closed forms would have for small cells.
		middle, half := (top+bottom)/2, math.Abs(bottom-top)/2
		for _, node := range [...]struct{ at, weight float64 }{
			{-0.8611363115940526, 0.3478548451374538}, {-0.3399810435848563, 0.6521451548625461},
			{0.3399810435848563, 0.6521451548625461}, {0.8611363115940526, 0.3478548451374538},
		} {
			at := middle + float64(half*node.at)
			arc := float64(half * node.weight * meridianRadius(at))
			size.Height, size.Area = size.Height+arc, size.Area+float64(arc*span*parallelRadius(at))
		}
		return size
	}, nil
}

// squash is 1 - e²sin²φ, on which both radii depend.
func squash(latitude float64) float64 {
	sin := math.Sin(latitude)
	return 1 - float64(eccentricity2*sin*sin)
}

func parallelRadius(latitude float64) float64 {
	return equatorialRadius * math.Cos(latitude) / math.Sqrt(squash(latitude))
}

// meridianRadius is the radius of curvature from north to south.
func meridianRadius(latitude float64) float64 {
	s := squash(latitude)
	return equatorialRadius * (1 - eccentricity2) / (s * math.Sqrt(s))
}
