//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func detect() (vector, wide bool) {
	x := &cpu.X86
	return x.HasAVX2 && x.HasBMI1 && x.HasBMI2 && x.HasPOPCNT,
		x.HasAVX512BW && x.HasAVX512VL && x.HasAVX512VBMI && x.HasAVX512VBMI2 && x.HasAVX512BITALG && x.HasAVX512VPOPCNTDQ
}

//go:noescape
func packRangeVector(dst *uint64, src *uint8, words int, lo, span uint8)
