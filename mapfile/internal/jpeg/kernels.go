package jpeg

import (
	"encoding/binary"

	"github.com/gridflood/gridflood/internal/simd"
)

// The kernels of JPEG round as libjpeg does, so that a file has the same cells
// here as in most other programs.

// The inverse DCT is that of Loeffler, Ligtenberg and Moschytz, in fixed point.
// With c(k) = √2·cos(kπ/16), each weight is its formula times 2^dctBits.
const (
	dctBits = 13

	dctEven  = 4433   // c6
	dctEven2 = 6270   // c2 - c6
	dctEven6 = -15137 // -c2 - c6
	dctOdd   = 9633   // c3
	dctOdd1  = 12299  // c1 + c3 - c5 - c7
	dctOdd3  = 25172  // c1 + c3 + c5 - c7
	dctOdd5  = 16819  // c1 + c3 - c5 + c7
	dctOdd7  = 2446   // -c1 + c3 + c5 - c7
	dctOdd17 = -7373  // c7 - c3
	dctOdd35 = -20995 // -c1 - c3
	dctOdd37 = -16069 // -c3 - c5
	dctOdd15 = -3196  // c5 - c3

	// Columns keep two bits of fraction. Rows drop those and a factor of 8, and
	// move 0 to mid-grey.
	columnShift = dctBits - 2
	columnBias  = 1 << (columnShift - 1)
	rowShift    = dctBits + 2 + 3
	rowBias     = 1<<(rowShift-1) + 128<<rowShift
)

// inverseDCT writes the 8×8 samples that a block of coefficients stands for, in
// rows that are stride apart, and clears the block.
func inverseDCT(dst []uint8, stride int, block *[64]int32) {
	_, _ = dst[stride], dst[7*stride+7]
	if simd.Vector() {
		inverseDCTAVX2(&dst[0], stride, block)
		return
	}
	var columns [64]int32
	transformColumns(&columns, block, columnBias, columnShift)
	transformColumns(block, &columns, rowBias, rowShift)
	for y := range 8 {
		row := dst[y*stride:][:8]
		for x, v := range block[8*y:][:8] {
			row[x] = clampToByte(v)
		}
	}
	*block = [64]int32{}
}

// transformColumns makes each column of src a row of dst.
func transformColumns(dst, src *[64]int32, bias int32, shift uint) {
	shift &= 31
	for x := range 8 {
		out := (*[8]int32)(dst[8*x:])
		v0, v1, v2, v3, v4, v5, v6, v7 := src[x], src[8+x], src[16+x], src[24+x], src[32+x], src[40+x], src[48+x], src[56+x]
		if v1|v2|v3|v4|v5|v6|v7 == 0 {
			flat := (v0<<dctBits + bias) >> shift
			out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = flat, flat, flat, flat, flat, flat, flat, flat
			continue
		}
		sum, difference, even := (v0+v4)<<dctBits+bias, (v0-v4)<<dctBits+bias, (v2+v6)*dctEven
		v2, v6 = even+v2*dctEven2, even+v6*dctEven6
		odd := (v1 + v3 + v5 + v7) * dctOdd
		v17, v35, v37, v15 := (v1+v7)*dctOdd17, (v3+v5)*dctOdd35, (v3+v7)*dctOdd37+odd, (v1+v5)*dctOdd15+odd
		v1, v3, v5, v7 = v1*dctOdd1+v17+v15, v3*dctOdd3+v35+v37, v5*dctOdd5+v35+v15, v7*dctOdd7+v17+v37
		out[0], out[7] = (sum+v2+v1)>>shift, (sum+v2-v1)>>shift
		out[1], out[6] = (difference+v6+v3)>>shift, (difference+v6-v3)>>shift
		out[2], out[5] = (difference-v6+v5)>>shift, (difference-v6-v5)>>shift
		out[3], out[4] = (sum-v2+v7)>>shift, (sum-v2-v7)>>shift
	}
}

func clampToByte(v int32) uint8 {
	if uint32(v) > 255 {
		return uint8(^v >> 31)
	}
	return uint8(v)
}

// doubleRow writes two samples to dst for each of near. Each blends the closest
// two columns 3 to 1, and near with far 3 to 1. The biases, in sixteenths, round
// the left one and the right one.
func doubleRow(dst, near, far []uint8, leftBias, rightBias uint16) {
	dst, far = dst[:2*len(near)], far[:len(near)]
	column := func(i int) uint16 { return 3*uint16(near[i]) + uint16(far[i]) }
	// The kernel looks one column to each side, so it leaves both ends.
	portably := func(from, to int) {
		before, here := column(max(from-1, 0)), column(from)
		for i := from; i < to; i++ {
			after := column(min(i+1, len(near)-1))
			dst[2*i], dst[2*i+1] = uint8((3*here+before+leftBias)>>4), uint8((3*here+after+rightBias)>>4)
			before, here = here, after
		}
	}
	done := 0
	if vectors := (len(near) - 2) / 16; simd.Vector() && vectors > 0 {
		portably(0, 1)
		doubleRowAVX2(&dst[2], &near[1], &far[1], vectors, leftBias, rightBias)
		done = 1 + 16*vectors
	}
	if done < len(near) {
		portably(done, len(near))
	}
}

// The weights of JFIF's colour differences, times 2^16.
const (
	redPerCr   = 91881
	greenPerCr = -46802
	greenPerCb = -22554
	bluePerCb  = 116130
)

// fromYCbCr writes red, green, blue and 255 to dst for each sample of y.
func fromYCbCr(dst, y, cb, cr []uint8) {
	dst, cb, cr = dst[:4*len(y)], cb[:len(y)], cr[:len(y)]
	i := 0
	if simd.Vector() && len(y) >= 8 {
		i = len(y) &^ 7
		fromYCbCrAVX2(&dst[0], &y[0], &cb[0], &cr[0], i/8)
	}
	for ; i < len(y); i++ {
		luma, blue, red := int32(y[i])<<16+1<<15, int32(cb[i])-128, int32(cr[i])-128
		r := clampToByte((luma + redPerCr*red) >> 16)
		g := clampToByte((luma + greenPerCr*red + greenPerCb*blue) >> 16)
		b := clampToByte((luma + bluePerCb*blue) >> 16)
		binary.LittleEndian.PutUint32(dst[4*i:], uint32(r)|uint32(g)<<8|uint32(b)<<16|255<<24)
	}
}
