//go:build !amd64 || purego

package simd

func hasAVX2() bool { return false }

// No call reaches these, since vector is false. They let the kernels compile.

func packRangeAVX2(*uint64, *uint8, int, uint8, uint8) {}
