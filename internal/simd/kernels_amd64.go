//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func hasAVX2() bool {
	return cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT
}

//go:noescape
func packRangeAVX2(dst *uint64, src *uint8, words int, lo, span uint8)
