//go:build !(amd64 || arm64) || purego

package simd

func detect() (vector, wide bool) { return false, false }

// No call reaches these, since vector is false. They let the kernels compile.

func packRangeVector(*uint64, *uint8, int, uint8, uint8) {}
