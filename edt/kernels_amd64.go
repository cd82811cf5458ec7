//go:build !purego

package edt

//go:noescape
func markSourcesAVX2(rows, before *int32, sources *uint64, n int, y int32)

//go:noescape
func squareGapsAVX2(heights *uint32, above, below *int32, n int, y int32)

//go:noescape
func leastSumAVX2(a, b *uint32, n int) int

//go:noescape
func searchBlocksAVX2(squares, heights, centre *uint32, owners *int32, blocks int)

//go:noescape
func roots32AVX2(distances *float32, squares *uint32, n int, limit uint32, scale float64)

//go:noescape
func roots64AVX2(distances *float64, squares *uint32, n int, limit uint32, scale float64)
