package edt

import (
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/simd"
)

// lanes is how many columns a vector holds. The kernels take whole vectors.
const lanes = 8

// markSources sets rows to y where sources has a bit, and elsewhere to before, which may be rows itself.
func markSources(rows, before []int32, sources []uint64, y int32) {
	if simd.Vector() {
		_, _ = before[len(rows)-1], sources[(len(rows)-1)/64]
		markSourcesAVX2(&rows[0], &before[0], &sources[0], len(rows), y)
		return
	}
	copy(rows, before)
	for i, word := range sources {
		for ; word != 0; word &= word - 1 {
			rows[i*64+bits.TrailingZeros64(word)] = y
		}
	}
}

// The kernels below serve blockSearch, whose portable twin is the envelope.

// squareGaps sets heights to the square of the distance from y to the nearer of above and below, or of farRows.
func squareGaps(heights []uint32, above, below []int32, y int32) {
	_, _ = heights[len(above)-1], below[len(above)-1]
	squareGapsAVX2(&heights[0], &above[0], &below[0], len(above), y)
}

// leastSum returns an i at which a[i]+b[i] is least.
func leastSum(a, b []uint32) int {
	_ = b[len(a)-1]
	return leastSumAVX2(&a[0], &b[0], len(a))
}

// searchBlocks sets squares[x] to the least heights[c] + (x-c)² over the columns c
// from the owner of x's block to that of the next. Owners must not fall.
func searchBlocks(squares, heights, parabola []uint32, centre int, owners []int32) {
	blocks := len(owners) - 1
	_, _, _ = squares[blocks*blockWidth-1], heights[owners[blocks]+lanes], parabola[centre+len(squares)]
	searchBlocksAVX2(&squares[0], &heights[0], &parabola[centre], &owners[0], blocks)
}

// takeRoots sets distances to scale times the roots of squares, or to +Inf where those are past limit.
func takeRoots[T float32 | float64](distances []T, squares []uint32, limit uint32, scale float64) {
	n := len(distances) &^ (lanes - 1)
	_ = squares[n-1]
	switch first := any(&distances[0]).(type) {
	case *float32:
		roots32AVX2(first, &squares[0], n, limit, scale)
	case *float64:
		roots64AVX2(first, &squares[0], n, limit, scale)
	}
	for x := n; x < len(distances); x++ {
		if distances[x] = T(math.Inf(1)); squares[x] <= limit {
			distances[x] = T(math.Sqrt(float64(squares[x])) * scale)
		}
	}
}
