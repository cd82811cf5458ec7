//go:build !amd64 || purego

package grid

// No call reaches these, since simd.Vector is false. They let the kernels compile.

func unpackAVX2(*uint8, *uint64, int)          {}
func unpackPastCacheAVX2(*uint8, *uint64, int) {}
