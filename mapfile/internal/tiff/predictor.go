package tiff

import (
	"github.com/gridflood/gridflood/mapfile/internal/kernel"
	"github.com/gridflood/gridflood/mapfile/internal/pixel"
)

// accumulate adds to each sample of size bytes the one of the pixel before it.
func accumulate(row []byte, size, channels int) {
	switch size {
	case 1:
		kernel.RunningSum(row, channels)
	case 2:
		kernel.RunningSum(pixel.View[uint16](row), channels)
	case 4:
		kernel.RunningSum(pixel.View[uint32](row), channels)
	default:
		kernel.RunningSum(pixel.View[uint64](row), channels)
	}
}

// joinFloats undoes the predictor for floats, which stores the highest bytes of
// all a row's samples, then their next bytes, and so on, each as a difference.
func joinFloats(row, spare []byte, size, channels int) {
	copy(spare, row)
	kernel.RunningSum(spare, channels)
	n := len(row) / size
	if size == 4 {
		floats := pixel.View[uint32](row)[:n]
		a, b, c, d := spare[:n], spare[n:][:n], spare[2*n:][:n], spare[3*n:][:n]
		for i := range floats {
			floats[i] = uint32(a[i])<<24 | uint32(b[i])<<16 | uint32(c[i])<<8 | uint32(d[i])
		}
		return
	}
	for i := range size {
		pixel.Scatter(row[i:], spare[i*n:][:n], 1, size)
	}
	pixel.Reorder(row, row, size, true)
}
