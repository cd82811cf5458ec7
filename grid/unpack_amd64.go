//go:build !purego

package grid

//go:noescape
func unpackAVX2(dst *uint8, src *uint64, words int)

//go:noescape
func unpackPastCacheAVX2(dst *uint8, src *uint64, words int)
