//go:build !purego

package kernel

//go:noescape
func expandAVX2(dst, src *uint8, vectors int, zero, flip uint8)

//go:noescape
func swapBytesAVX2(dst, src *uint8, vectors int, last uint8)

//go:noescape
func adlerAVX2(data *uint8, vectors int) (plain, weighted uint32)

//go:noescape
func runningSumAVX2(samples *uint8, halves, size int)

//go:noescape
func coloursAVX2(lumas *uint8, colours *uint32, pixels *uint8, eights, channels int, shuffle *[16]uint8, opaque uint32)
