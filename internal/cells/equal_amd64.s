//go:build !purego

#include "textflag.h"

// Each step compares 32 bytes, or 64 of the widest elements, and stores a bit for each.
//
// func equalAVX2(dst *uint64, a, b unsafe.Pointer, words, size int)
TEXT ·equalAVX2(SB), NOSPLIT, $0-40
	MOVQ  dst+0(FP), DI
	MOVQ  a+8(FP), SI
	MOVQ  b+16(FP), DX
	MOVQ  words+24(FP), CX
	MOVQ  size+32(FP), AX
	IMULQ AX, CX
	SHLQ  $6, CX
	XORL  BX, BX
	CMPQ  AX, $2
	JEQ   two
	CMPQ  AX, $4
	JEQ   four
	JA    eight

one:
	VMOVDQU   (SI)(BX*1), Y0
	VPCMPEQB  (DX)(BX*1), Y0, Y0
	VPMOVMSKB Y0, AX
	MOVL      AX, (DI)
	ADDQ      $4, DI
	ADDQ      $32, BX
	CMPQ      BX, CX
	JB        one
	VZEROUPPER
	RET

two:
	VMOVDQU      (SI)(BX*1), Y0
	VPCMPEQW     (DX)(BX*1), Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPACKSSWB    X1, X0, X0
	VPMOVMSKB    X0, AX
	MOVW         AX, (DI)
	ADDQ         $2, DI
	ADDQ         $32, BX
	CMPQ         BX, CX
	JB           two
	VZEROUPPER
	RET

four:
	VMOVDQU   (SI)(BX*1), Y0
	VPCMPEQD  (DX)(BX*1), Y0, Y0
	VMOVMSKPS Y0, AX
	MOVB      AX, (DI)
	INCQ      DI
	ADDQ      $32, BX
	CMPQ      BX, CX
	JB        four
	VZEROUPPER
	RET

eight:
	VMOVDQU   (SI)(BX*1), Y0
	VMOVDQU   32(SI)(BX*1), Y1
	VPCMPEQQ  (DX)(BX*1), Y0, Y0
	VPCMPEQQ  32(DX)(BX*1), Y1, Y1
	VMOVMSKPD Y0, AX
	VMOVMSKPD Y1, R8
	SHLL      $4, R8
	ORL       R8, AX
	MOVB      AX, (DI)
	INCQ      DI
	ADDQ      $64, BX
	CMPQ      BX, CX
	JB        eight
	VZEROUPPER
	RET
