//go:build !amd64 || purego

package simd

// No call reaches this, since vector is false.
func lookUpAVX2(_, _ *float64, _ uint, _ *int32, _ int) {}
