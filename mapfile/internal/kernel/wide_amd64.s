//go:build !purego

#include "textflag.h"

// A sample is in the range if sample-lo, unsigned, equals its minimum with span.
// Two vectors of answers are narrowed to bytes, put back in order, and gathered
// into 32 bits.
//
// func packRange16AVX2(dst *uint64, src unsafe.Pointer, words int, lo, span uint64)
TEXT ·packRange16AVX2(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         words+16(FP), CX
	MOVQ         lo+24(FP), AX
	MOVQ         span+32(FP), BX
	VMOVQ        AX, X4
	VMOVQ        BX, X5
	VPBROADCASTW X4, Y4
	VPBROADCASTW X5, Y5
	SHLQ         $1, CX

next:
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VPSUBW    Y4, Y0, Y0
	VPSUBW    Y4, Y1, Y1
	VPMINUW   Y5, Y0, Y2
	VPMINUW   Y5, Y1, Y3
	VPCMPEQW  Y0, Y2, Y0
	VPCMPEQW  Y1, Y3, Y1
	VPACKSSWB Y1, Y0, Y0
	VPERMQ    $0xd8, Y0, Y0
	VPMOVMSKB Y0, AX
	MOVL      AX, (DI)
	ADDQ      $64, SI
	ADDQ      $4, DI
	DECQ      CX
	JNZ       next
	VZEROUPPER
	RET

// The same test, of which the floats' move-mask gathers eight answers.
//
// func packRange32AVX2(dst *uint64, src unsafe.Pointer, words int, lo, span uint64)
TEXT ·packRange32AVX2(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         words+16(FP), CX
	MOVQ         lo+24(FP), AX
	MOVQ         span+32(FP), BX
	VMOVQ        AX, X4
	VMOVQ        BX, X5
	VPBROADCASTD X4, Y4
	VPBROADCASTD X5, Y5
	SHLQ         $2, CX

next:
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VPSUBD    Y4, Y0, Y0
	VPSUBD    Y4, Y1, Y1
	VPMINUD   Y5, Y0, Y2
	VPMINUD   Y5, Y1, Y3
	VPCMPEQD  Y0, Y2, Y0
	VPCMPEQD  Y1, Y3, Y1
	VMOVMSKPS Y0, AX
	VMOVMSKPS Y1, BX
	MOVB      AX, (DI)
	MOVB      BX, 1(DI)
	ADDQ      $64, SI
	ADDQ      $2, DI
	DECQ      CX
	JNZ       next
	VZEROUPPER
	RET

// AVX2 compares 64 bits only as signed. Flipping the top bit of both lo and span
// makes that the unsigned test sample-lo > span.
//
// func packRange64AVX2(dst *uint64, src unsafe.Pointer, words int, lo, span uint64)
TEXT ·packRange64AVX2(SB), NOSPLIT, $0-40
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         words+16(FP), CX
	MOVQ         lo+24(FP), AX
	MOVQ         span+32(FP), BX
	BTCQ         $63, AX
	BTCQ         $63, BX
	VMOVQ        AX, X4
	VMOVQ        BX, X5
	VPBROADCASTQ X4, Y4
	VPBROADCASTQ X5, Y5
	SHLQ         $3, CX

next:
	VMOVDQU   (SI), Y0
	VMOVDQU   32(SI), Y1
	VPSUBQ    Y4, Y0, Y0
	VPSUBQ    Y4, Y1, Y1
	VPCMPGTQ  Y5, Y0, Y0
	VPCMPGTQ  Y5, Y1, Y1
	VMOVMSKPD Y0, AX
	VMOVMSKPD Y1, BX
	SHLL      $4, BX
	ORL       BX, AX
	NOTL      AX
	MOVB      AX, (DI)
	ADDQ      $64, SI
	INCQ      DI
	DECQ      CX
	JNZ       next
	VZEROUPPER
	RET
