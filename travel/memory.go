package travel

import (
	"image"
	"unsafe"

	"github.com/gridflood/gridflood/internal/budget"
)

const pointBytes = int64(unsafe.Sizeof(image.Point{}))

// StepsBytes estimates the memory that [Steps] allocates on a map of that size
// from so many source cells, the result included.
func StepsBytes(width, height, sources int, o Options) int64 {
	return fieldBytes(6.5, width, height, sources, &o)
}

// CostsBytes is [StepsBytes] for [Costs] and [Lengths].
func CostsBytes(width, height, sources int, o Options) int64 {
	return fieldBytes(9.5, width, height, sources, &o)
}

func fieldBytes(perCell float64, width, height, sources int, o *Options) int64 {
	if o.Nearest {
		perCell += 5
	}
	return budget.Bytes(perCell*float64(width)*float64(height) + 12*float64(sources))
}

// RouterBytes estimates the memory of a [Router] with one query in progress,
// between so many starts and goals.
func RouterBytes(width, height, ends int, o Options) int64 {
	return budget.Bytes(8*float64(width)*float64(height) + 80*float64(ends))
}
