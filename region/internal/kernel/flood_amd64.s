//go:build !purego

#include "textflag.h"

// Masks for a load of four words: at 0 without the first, at 8 whole, and at 16
// without the last. A word that is left out is not touched, and reads as 0.
DATA withinRow<>+0(SB)/8, $0
DATA withinRow<>+8(SB)/8, $-1
DATA withinRow<>+16(SB)/8, $-1
DATA withinRow<>+24(SB)/8, $-1
DATA withinRow<>+32(SB)/8, $-1
DATA withinRow<>+40(SB)/8, $0
GLOBL withinRow<>(SB), RODATA|NOPTR, $48

// DOWN is one line of simd.RunsHolding, with the word in Y1 and the cells in Y2.
#define DOWN(n) \
	VPSRLQ $n, Y2, Y4 \
	VPSRLQ $n, Y1, Y5 \
	VPAND  Y1, Y4, Y4 \
	VPOR   Y4, Y2, Y2 \
	VPAND  Y5, Y1, Y1

// The Go loop, four words at a time. CX is the first of the four, and DX the end
// of their part.
//
// func floodAVX2(left, solid, a, b *uint64, words, size int, parts uint64, sideways bool) (changed, atEnds uint64, cleared int)
TEXT ·floodAVX2(SB), NOSPLIT, $32-88
	MOVQ left+0(FP), DI
	MOVQ solid+8(FP), SI
	MOVQ a+16(FP), R8
	MOVQ b+24(FP), R9
	MOVQ words+32(FP), R10
	SUBQ $4, R10               // the last four
	MOVQ parts+48(FP), R11
	LEAQ withinRow<>+8(SB), R14
	XORL R12, R12              // changed
	XORL R15, R15              // atEnds
	XORL R13, R13              // cleared

part:
	TZCNTQ  R11, CX
	IMULQ   size+40(FP), CX
	MOVQ    size+40(FP), DX
	ADDQ    CX, DX
	CMPQ    DX, words+32(FP)
	CMOVQGT words+32(FP), DX

four:
	CMPQ    CX, R10
	CMOVQGT R10, CX
	VMOVDQU (R8)(CX*8), Y2
	VPAND   (R9)(CX*8), Y2, Y2 // dry
	CMPB    sideways+56(FP), $0
	JEQ     enter

	CMPQ       CX, $1
	SBBQ       AX, AX          // -1 at the row's start
	CMPQ       CX, R10
	SBBQ       BX, BX          // 0 at its end
	VMOVDQU    (R14)(AX*8), Y6
	VMOVDQU    8(R14)(BX*8), Y7
	VPMASKMOVQ -8(R8)(CX*8), Y6, Y0
	VPMASKMOVQ -8(R9)(CX*8), Y6, Y1
	VPMASKMOVQ 8(R8)(CX*8), Y7, Y3
	VPMASKMOVQ 8(R9)(CX*8), Y7, Y4
	VPAND      Y1, Y0, Y0
	VPAND      Y4, Y3, Y3
	VPSRLQ     $63, Y0, Y0
	VPSLLQ     $63, Y3, Y3
	VPADDQ     Y2, Y2, Y1
	VPSRLQ     $1, Y2, Y4
	VPOR       Y1, Y0, Y0
	VPOR       Y4, Y3, Y3
	VPAND      Y0, Y2, Y2
	VPAND      Y3, Y2, Y2

enter:
	VMOVDQU (DI)(CX*8), Y0
	VMOVDQU (SI)(CX*8), Y1
	VPANDN  Y0, Y1, Y1         // open
	VPANDN  Y1, Y2, Y2
	VPTEST  Y2, Y2
	JZ      next

	VPADDQ  Y2, Y1, Y3
	VPANDN  Y1, Y3, Y3         // up
	DOWN(1)
	DOWN(2)
	DOWN(4)
	DOWN(8)
	DOWN(16)
	DOWN(32)
	VPOR    Y3, Y2, Y2         // reached
	VPXOR   Y2, Y0, Y0
	VMOVDQU Y0, (DI)(CX*8)
	BLSIQ   R11, AX
	ORQ     AX, R12
	ORQ     R15, AX
	VPSLLQ  $63, Y2, Y0
	VPOR    Y2, Y0, Y0
	VTESTPD Y0, Y0
	CMOVQNE AX, R15
	VMOVDQU Y2, (SP)
	POPCNTQ (SP), AX
	POPCNTQ 8(SP), BX
	ADDQ    AX, R13
	ADDQ    BX, R13
	POPCNTQ 16(SP), AX
	POPCNTQ 24(SP), BX
	ADDQ    AX, R13
	ADDQ    BX, R13

next:
	ADDQ  $4, CX
	CMPQ  CX, DX
	JLT   four
	BLSRQ R11, R11
	JNZ   part
	MOVQ  R12, changed+64(FP)
	MOVQ  R15, atEnds+72(FP)
	MOVQ  R13, cleared+80(FP)
	VZEROUPPER
	RET
