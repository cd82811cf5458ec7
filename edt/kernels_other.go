//go:build !amd64 || purego

package edt

// These are never called, since simd.Vector is false.

func markSourcesAVX2(rows, before *int32, sources *uint64, n int, y int32) { panic("no AVX2") }

func squareGapsAVX2(heights *uint32, above, below *int32, n int, y int32) { panic("no AVX2") }

func leastSumAVX2(a, b *uint32, n int) int { panic("no AVX2") }

func searchBlocksAVX2(squares, heights, centre *uint32, owners *int32, blocks int) { panic("no AVX2") }

func roots32AVX2(distances *float32, squares *uint32, n int, limit uint32, scale float64) {
	panic("no AVX2")
}

func roots64AVX2(distances *float64, squares *uint32, n int, limit uint32, scale float64) {
	panic("no AVX2")
}
