//go:build !amd64 || purego

package escape

// No call reaches this, since simd.Vector is false.
func lookUpAVX2(_, _ *float64, _ uint, _ *int32, _ int) {}
