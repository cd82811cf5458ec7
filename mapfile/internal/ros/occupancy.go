package ros

import (
	"image/color"
	"math"
	"strconv"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// jazzy returns the occupancy of a pixel in Nav2's Jazzy release. That works in
// float32, which decides the pixels that lie on a threshold.
func (d *description) jazzy(c color.NRGBA) int8 {
	grey := raster.Luma(uint32(c.R), uint32(c.G), uint32(c.B))
	p, free, occupied := float32(grey)/255, float32(d.free), float32(d.occupied)
	if !d.negate {
		p = 1 - p
	}
	switch {
	case d.mode == raw:
		return rawCell(float64(grey))
	case c.A != 255:
		return raster.Unknown
	case p <= free:
		return raster.Free
	case p >= occupied:
		return raster.Occupied
	case d.mode == trinary:
		return raster.Unknown
	}
	return int8(math.Round(float64((p - free) / float32(d.occupied-d.free) * 100)))
}

// humble returns the occupancy of a pixel in Nav2's Humble release, which took
// its rules from ROS 1.
func (d *description) humble(c color.NRGBA, hasAlpha bool) int8 {
	sum := float64(int(c.R) + int(c.G) + int(c.B))
	mean := sum / 3
	if hasAlpha && d.mode == trinary {
		mean = (sum + float64(c.A)) / 4
	}
	p := mean / 255
	if !d.negate {
		p = 1 - p
	}
	switch {
	case d.mode == raw:
		return rawCell(math.Round(mean))
	case d.mode == scale && c.A != 255:
		return raster.Unknown
	case p > d.occupied:
		return raster.Occupied
	case p < d.free:
		return raster.Free
	case d.mode == trinary:
		return raster.Unknown
	case p == d.free:
		return raster.Free
	}
	return int8(math.RoundToEven((p - d.free) / (d.occupied - d.free) * 100))
}

func rawCell(grey float64) int8 {
	if grey > raster.Occupied {
		return raster.Unknown
	}
	return int8(grey)
}

func stateName(cell int8) string {
	switch cell {
	case raster.Free:
		return "free"
	case raster.Occupied:
		return "occupied"
	case raster.Unknown:
		return "unknown"
	}
	return strconv.Itoa(int(cell))
}
