package pixel

import (
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Gather fills dst with every stride-th sample of src. A sample has size bytes.
func Gather(dst, src []byte, size, stride int) { spread(dst, src, size, len(dst)/size, 1, stride) }

// Scatter is the inverse of Gather.
func Scatter(dst, src []byte, size, stride int) { spread(dst, src, size, len(src)/size, stride, 1) }

func spread(dst, src []byte, size, n, dstStride, srcStride int) {
	switch size {
	case 1:
		copyStrided(dst, src, n, dstStride, srcStride)
	case 2:
		copyStrided(View[uint16](dst), View[uint16](src), n, dstStride, srcStride)
	case 4:
		copyStrided(View[uint32](dst), View[uint32](src), n, dstStride, srcStride)
	default:
		copyStrided(View[uint64](dst), View[uint64](src), n, dstStride, srcStride)
	}
}

func copyStrided[T any](dst, src []T, n, dstStride, srcStride int) {
	for i := range n {
		dst[i*dstStride] = src[i*srcStride]
	}
}

// View returns bytes, which are aligned for T, as samples.
func View[T grid.Number](bytes []byte) []T { return raster.View[T](raster.Band{Bytes: bytes}) }
