// Package kernel holds the vector loops over samples that several formats share.
//
// Each has a portable twin with the same result, and follows [simd.Vector]. None
// parses a file: the lengths that they are given alone decide what they touch.
package kernel

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/gridflood/gridflood/internal/simd"
)

// Expand writes a byte to dst for each bit of src, the highest bit of a byte
// first, as image files store them: zero for a clear bit and one for a set one.
func Expand(dst, src []uint8, zero, one uint8) {
	src = src[:(len(dst)+7)/8]
	done := 0
	if simd.Vector() && len(dst) >= 32 {
		done = len(dst) &^ 31
		expandAVX2(&dst[0], &src[0], done/32, zero, zero^one)
	}
	expandGo(dst[done:], src[done/8:], zero, zero^one)
}

func expandGo(dst, src []uint8, zero, flip uint8) {
	const lowBits = 0x0101010101010101
	i := 0
	for ; i+8 <= len(dst); i += 8 {
		ones := uint64(src[i>>3]) * 0x8040201008040201 >> 7 & lowBits
		binary.LittleEndian.PutUint64(dst[i:], uint64(zero)*lowBits^ones*uint64(flip))
	}
	for ; i < len(dst); i++ {
		dst[i] = zero ^ src[i>>3]>>(7-i&7)&1*flip
	}
}

// SwapBytes copies src to dst with the bytes of each sample in reverse order.
// size is 2, 4 or 8, and dst may be src.
func SwapBytes(dst, src []uint8, size int) {
	dst = dst[:len(src)]
	i := 0
	if simd.Vector() && len(src) >= 32 {
		i = len(src) &^ 31
		swapBytesAVX2(&dst[0], &src[0], i/32, uint8(size-1))
	}
	for ; i+8 <= len(src); i += 8 {
		x := binary.LittleEndian.Uint64(src[i:])
		switch size {
		case 2:
			x = x&0x00ff00ff00ff00ff<<8 | x>>8&0x00ff00ff00ff00ff
		case 4:
			x = bits.RotateLeft64(bits.ReverseBytes64(x), 32)
		default:
			x = bits.ReverseBytes64(x)
		}
		binary.LittleEndian.PutUint64(dst[i:], x)
	}
	var tail [8]uint8
	for j := range copy(tail[:], src[i:]) {
		dst[i+j] = tail[j^(size-1)]
	}
}

// RunningSum adds to each sample the one that is stride before it, once that has
// had its own turn.
func RunningSum[T uint8 | uint16 | uint32 | uint64](samples []T, stride int) {
	size := int(unsafe.Sizeof(samples[0]))
	if halves := len(samples) * size / 16; simd.Vector() && stride == 1 && size < 8 && halves > 0 {
		runningSumAVX2((*uint8)(unsafe.Pointer(&samples[0])), halves, size)
		samples = samples[halves*16/size-1:]
	}
	for first := range stride {
		var sum T
		for i := uint(first); i < uint(len(samples)); i += uint(stride) {
			sum += samples[i]
			samples[i] = sum
		}
	}
}

// Colours writes the Rec. 601 luma and 0xAARRGGBB of each pixel, which has so many
// channels. order gives those of blue, green, red and alpha, which is -1 for none.
func Colours(lumas []uint8, colours []uint32, pixels []uint8, channels int, order [4]int) {
	colours, pixels = colours[:len(lumas)], pixels[:len(lumas)*channels]
	opaque := uint32(0)
	if order[3] < 0 {
		order[3], opaque = 0, 0xff<<24
	}
	i := 0
	// The kernel loads 16 bytes for every four pixels.
	if eights := (len(pixels) - 16 + 4*channels) / (8 * channels); simd.Vector() && channels <= 4 && eights > 0 {
		var shuffle [16]uint8
		for lane := range shuffle {
			shuffle[lane] = uint8(lane/4*channels + order[lane%4])
		}
		coloursAVX2(&lumas[0], &colours[0], &pixels[0], eights, channels, &shuffle, opaque)
		i = 8 * eights
	}
	for ; i < len(lumas); i++ {
		p := pixels[i*channels:]
		b, g, r := uint32(p[order[0]]), uint32(p[order[1]]), uint32(p[order[2]])
		lumas[i] = uint8((19595*r + 38470*g + 7471*b + 0x8000) >> 16)
		colours[i] = opaque | uint32(p[order[3]])<<24 | r<<16 | g<<8 | b
	}
}

const (
	adlerModulus = 65521
	// adlerRun is the most whole vectors of bytes whose sums fit in 32 bits.
	adlerRun = 5536
)

// Adler32 returns the checksum sum, which starts at 1, updated with data.
func Adler32(sum uint32, data []uint8) uint32 {
	low, high := sum&0xffff, sum>>16
	for len(data) > 0 {
		run := data[:min(len(data), adlerRun)]
		data = data[len(run):]
		if simd.Vector() && len(run) >= 32 {
			done := len(run) &^ 31
			plain, weighted := adlerAVX2(&run[0], done/32)
			low, high = low+plain, high+low*uint32(done)+weighted
			run = run[done:]
		}
		for ; len(run) >= 8; run = run[8:] {
			// A product's top lane is the sum of four 16-bit lanes times their weights.
			x := binary.LittleEndian.Uint64(run)
			even, odd := x&0x00ff00ff00ff00ff, x>>8&0x00ff00ff00ff00ff
			high += 8*low + uint32((even*0x0008000600040002+odd*0x0007000500030001)>>48)
			low += uint32((even + odd) * 0x0001000100010001 >> 48)
		}
		for _, b := range run {
			low += uint32(b)
			high += low
		}
		low, high = low%adlerModulus, high%adlerModulus
	}
	return high<<16 | low
}
