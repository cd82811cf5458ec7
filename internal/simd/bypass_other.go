//go:build !amd64 || purego

package simd

// No call reaches these, since vector is false. They let the kernels compile.

func paintRunsPastCacheAVX2(_, _ *uint32, _, _ *uint64, _ int) int { return 0 }
func unpackPastCacheAVX2(*uint8, *uint64, int)                     {}
func storeFence()                                                  {}
