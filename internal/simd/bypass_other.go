//go:build !amd64 || purego

package simd

// No call reaches this, since vector is false.
func storeFence() {}
