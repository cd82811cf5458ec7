//go:build !purego

package kernel

import "unsafe"

//go:noescape
func packRange16AVX2(dst *uint64, src unsafe.Pointer, words int, lo, span uint64)

//go:noescape
func packRange32AVX2(dst *uint64, src unsafe.Pointer, words int, lo, span uint64)

//go:noescape
func packRange64AVX2(dst *uint64, src unsafe.Pointer, words int, lo, span uint64)
