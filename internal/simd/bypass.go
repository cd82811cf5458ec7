package simd

import "unsafe"

// This file serves the kernels that write with non-temporal stores, which do not
// first fetch the memory that they overwrite. That halves the time of an output that
// is not in the cache. A goroutine must call FinishBypass before it hands one on.

// WorthBypassing reports whether an output of so many bytes, in rows of so many,
// is too large to stay in the cache. The ends of a row cannot bypass it, so short
// rows gain nothing.
func WorthBypassing(size, rowSize int) bool { return Vector() && size >= 16<<20 && rowSize >= 8<<10 }

// FinishBypass makes what was written past the cache visible to other cores.
func FinishBypass() {
	if Vector() {
		storeFence()
	}
}

// BeforeCacheLine returns how many elements of s precede its first whole cache line.
func BeforeCacheLine[T any](s []T) int {
	const line = 64
	return int(-uintptr(unsafe.Pointer(unsafe.SliceData(s))) % line / unsafe.Sizeof(s[0]))
}

// A Window holds a part of a bit plane that need not start on a word.
type Window [64]uint64

// From returns so many words of plane from bit x on, with zeros past its end.
func (w *Window) From(plane []uint64, x, words int) []uint64 {
	plane, shift := plane[x/64:], uint(x)%64
	if shift == 0 {
		return plane[:words]
	}
	low, rest := plane[0], plane[1:min(words+1, len(plane))]
	for i, high := range rest {
		w[i%len(w)], low = low>>shift|high<<(-shift%64), high
	}
	if len(rest) < words {
		w[len(rest)] = low >> shift
	}
	return w[:words]
}
