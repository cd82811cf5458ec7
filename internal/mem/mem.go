// Package mem allocates the large buffers of the computing packages.
package mem

import "unsafe"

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

// Aligned is Make for n bytes that are aligned for any number.
func Aligned(n int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(Make[uint64]((n+7)/8)))), n)
}

// Resize returns a slice of n elements with undefined contents, in the memory
// of s if that is large enough.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return Make[T](n)
}
