//go:build !purego

package simd

//go:noescape
func paintRunsPastCacheAVX2(dst, labels *uint32, cells, starts *uint64, words int) (rank int)

//go:noescape
func unpackPastCacheAVX2(dst *uint8, src *uint64, words int)

func storeFence()
