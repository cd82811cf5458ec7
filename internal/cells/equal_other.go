//go:build !amd64 || purego

package cells

import "unsafe"

// No call reaches this, since simd.Vector is false.
func equalAVX2(_ *uint64, _, _ unsafe.Pointer, _, _ int) {}
