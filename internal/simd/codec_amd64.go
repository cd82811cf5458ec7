//go:build !purego

package simd

//go:noescape
func expandAVX2(dst, src *uint8, vectors int, zero, flip uint8)

//go:noescape
func swapBytesAVX2(dst, src *uint8, vectors int, last uint8)

//go:noescape
func adlerAVX2(data *uint8, vectors int) (plain, weighted uint32)
