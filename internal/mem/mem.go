// Package mem allocates the large buffers of the computing packages.
package mem

import (
	"strings"
	"unsafe"
)

// hugeFrom is the size from which a buffer holds at least one whole huge page.
const hugeFrom = 4 << 20

// Make is make([]T, n), and asks for huge pages if the slice is large: touching
// fresh memory 4 KB at a time costs more than most of the work done in it.
func Make[T any](n int) []T {
	s := make([]T, n)
	if size := uintptr(n) * unsafe.Sizeof(s[0]); size >= hugeFrom {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
	}
	return s
}

// Uncleared returns n bytes with undefined contents, aligned for any number.
// Clearing reused memory takes as long as reading a file into it.
func Uncleared(n int) []byte {
	if n < 1<<16 {
		words := make([]uint64, (n+7)/8)
		return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), n)
	}
	// A Builder is the standard library's only way to such memory. Its string is
	// never read, and an allocation this large starts on a page.
	var b strings.Builder
	b.Grow(n)
	b.WriteByte(0)
	s := unsafe.Slice(unsafe.StringData(b.String()), n)
	if n >= hugeFrom {
		adviseHugePages(s)
	}
	return s
}

// Resize returns a slice of n elements with undefined contents, in the memory
// of s if that is large enough.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return Make[T](n)
}
