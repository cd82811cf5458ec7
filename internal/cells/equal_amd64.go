//go:build !purego

package cells

import "unsafe"

//go:noescape
func equalAVX2(dst *uint64, a, b unsafe.Pointer, words, size int)
