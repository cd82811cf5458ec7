//go:build !purego

#include "textflag.h"

// A byte is in the range if byte-lo, unsigned, equals its minimum with span.
// Move-mask then gathers 32 of those comparisons into 32 bits.
//
// func packRangeVector(dst *uint64, src *uint8, words int, lo, span uint8)
TEXT ·packRangeVector(SB), NOSPLIT, $0-26
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         words+16(FP), CX
	MOVBLZX      lo+24(FP), AX
	MOVBLZX      span+25(FP), BX
	VMOVD        AX, X4
	VMOVD        BX, X5
	VPBROADCASTB X4, Y4
	VPBROADCASTB X5, Y5

word:
	PREFETCHT0 2048(SI)
	VMOVDQU    (SI), Y0
	VMOVDQU    32(SI), Y1
	VPSUBB     Y4, Y0, Y0
	VPSUBB     Y4, Y1, Y1
	VPMINUB    Y5, Y0, Y2
	VPMINUB    Y5, Y1, Y3
	VPCMPEQB   Y0, Y2, Y0
	VPCMPEQB   Y1, Y3, Y1
	VPMOVMSKB  Y0, AX
	VPMOVMSKB  Y1, BX
	MOVL       AX, (DI)
	MOVL       BX, 4(DI)
	ADDQ       $64, SI
	ADDQ       $8, DI
	DECQ       CX
	JNZ        word
	VZEROUPPER
	RET
