//go:build !purego

#include "textflag.h"

#define ONE(i) \
	MOVLQSX (4*i)(SI), AX  \
	CMPQ    AX, DX         \
	CMOVQHI DX, AX         \
	MOVQ    (BX)(AX*8), AX \
	MOVNTIQ AX, (8*i)(DI)

// It uses no vectors: it gains by stores that do not first read their line.
//
// func lookUpAVX2(dst, table *float64, last uint, places *int32, count int)
TEXT ·lookUpAVX2(SB), NOSPLIT, $0-40
	MOVQ dst+0(FP), DI
	MOVQ table+8(FP), BX
	MOVQ last+16(FP), DX
	MOVQ places+24(FP), SI
	MOVQ count+32(FP), CX

four:
	ONE(0)
	ONE(1)
	ONE(2)
	ONE(3)
	ADDQ $16, SI
	ADDQ $32, DI
	SUBQ $4, CX
	JNZ  four
	SFENCE
	RET
