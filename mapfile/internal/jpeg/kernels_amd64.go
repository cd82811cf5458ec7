//go:build !purego

package jpeg

//go:noescape
func inverseDCTAVX2(dst *uint8, stride int, block *[64]int32)

//go:noescape
func doubleRowAVX2(dst, near, far *uint8, vectors int, leftBias, rightBias uint16)

//go:noescape
func fromYCbCrAVX2(dst, y, cb, cr *uint8, eights int)
