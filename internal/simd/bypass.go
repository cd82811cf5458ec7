package simd

import (
	"math/bits"
	"unsafe"
)

// The kernels of this file write with non-temporal stores, which do not first
// fetch the memory that they overwrite. That halves the time of an output that is
// not in the cache. A goroutine must call FinishBypass before it hands one on.

// WorthBypassing reports whether an output of so many bytes, in rows of so many,
// is too large to stay in the cache. The ends of a row cannot bypass it, so short
// rows gain nothing.
func WorthBypassing(size, rowSize int) bool { return vector && size >= 16<<20 && rowSize >= 8<<10 }

// FinishBypass makes what was written past the cache visible to other cores.
func FinishBypass() {
	if vector {
		storeFence()
	}
}

// PaintRunsPastCache is [PaintRuns], bypassing the cache.
func PaintRunsPastCache(dst, labels []uint32, cells, starts []uint64) {
	x := beforeCacheLine(dst)
	if !vector || len(dst) < x+64 {
		PaintRuns(dst, labels, cells, starts)
		return
	}
	PaintRuns(dst[:x], labels, cells, starts)
	rank := bits.OnesCount64(starts[0] & (1<<x - 1))
	var a, b window
	for len(dst)-x >= 64 {
		words := min((len(dst)-x)/64, len(a))
		rank += paintRunsPastCacheAVX2(&dst[x], &labels[rank], &a.from(cells, x, words)[0], &b.from(starts, x, words)[0], words)
		x += 64 * words
	}
	if x < len(dst) {
		PaintRuns(dst[x:], labels[rank:], a.from(cells, x, 1), b.from(starts, x, 1))
	}
}

// UnpackPastCache is [Unpack], bypassing the cache.
func UnpackPastCache(dst []uint8, src []uint64) {
	x := beforeCacheLine(dst)
	if !vector || len(dst) < x+64 {
		Unpack(dst, src)
		return
	}
	Unpack(dst[:x], src)
	var w window
	for len(dst)-x >= 64 {
		words := min((len(dst)-x)/64, len(w))
		unpackPastCacheAVX2(&dst[x], &w.from(src, x, words)[0], words)
		x += 64 * words
	}
	if x < len(dst) {
		Unpack(dst[x:], w.from(src, x, 1))
	}
}

// beforeCacheLine returns how many elements of s precede its first whole cache line.
func beforeCacheLine[T any](s []T) int {
	const line = 64
	return int(-uintptr(unsafe.Pointer(unsafe.SliceData(s))) % line / unsafe.Sizeof(s[0]))
}

// A window holds a part of a bit plane that need not start on a word.
type window [64]uint64

// from returns so many words of plane from bit x on, with zeros past its end.
func (w *window) from(plane []uint64, x, words int) []uint64 {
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
