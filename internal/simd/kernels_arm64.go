//go:build !purego

package simd

// Every arm64 CPU has NEON.
func detect() (vector, wide bool) { return true, false }

//go:noescape
func packRangeVector(dst *uint64, src *uint8, words int, lo, span uint8)
