//go:build !purego

package simd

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

//go:noescape
func differAVX2(dst, a, b *uint8, vectors int)

//go:noescape
func inflateAVX2(f *Inflater, inLimit, outLimit int) Stop

// repeats gives, for each distance under 16, the shuffle that repeats so many
// bytes over a vector, and then how many of its bytes are whole repetitions.
var repeats [16][64]uint8

func init() {
	for distance := 1; distance < len(repeats); distance++ {
		for lane := range 32 {
			repeats[distance][lane] = uint8(lane % distance)
		}
		repeats[distance][32] = uint8(32 - 32%distance)
	}
}
