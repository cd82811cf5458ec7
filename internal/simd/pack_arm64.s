//go:build !purego

#include "textflag.h"

// WEIGH leaves in each byte of v its bit's value if byte-lo, unsigned, equals its
// minimum with span, and else 0.
#define WEIGH(v) \
	VSUB  V4.B16, v, v      \
	VUMIN V5.B16, v, V7.B16 \
	VCMEQ V7.B16, v, v      \
	VAND  V6.B16, v, v

// Three rounds of pairwise sums gather 64 such bytes into 64 bits.
//
// func packRangeVector(dst *uint64, src *uint8, words int, lo, span uint8)
TEXT ·packRangeVector(SB), NOSPLIT, $0-26
	MOVD  dst+0(FP), R0
	MOVD  src+8(FP), R1
	MOVD  words+16(FP), R2
	MOVBU lo+24(FP), R3
	MOVBU span+25(FP), R4
	MOVD  $0x8040201008040201, R5
	VDUP  R3, V4.B16
	VDUP  R4, V5.B16
	VDUP  R5, V6.D2

word:
	VLD1.P 64(R1), [V0.B16, V1.B16, V2.B16, V3.B16]
	WEIGH(V0.B16)
	WEIGH(V1.B16)
	WEIGH(V2.B16)
	WEIGH(V3.B16)
	VADDP  V1.B16, V0.B16, V0.B16
	VADDP  V3.B16, V2.B16, V2.B16
	VADDP  V2.B16, V0.B16, V0.B16
	VADDP  V0.B16, V0.B16, V0.B16
	VST1.P [V0.B8], 8(R0)
	SUB    $1, R2
	CBNZ   R2, word
	RET
