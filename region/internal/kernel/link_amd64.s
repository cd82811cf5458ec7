//go:build !purego

#include "textflag.h"

DATA laneNumbers<>+0(SB)/8, $0
DATA laneNumbers<>+8(SB)/8, $1
DATA laneNumbers<>+16(SB)/8, $2
DATA laneNumbers<>+24(SB)/8, $3
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $32

// SHIFT_LEFT moves four words up by one bit as a whole. Lane 0 of top holds the
// bit that the four before pushed out.
#define SHIFT_LEFT(src, top, dst) \
	VPSRLQ   $63, src, Y10     \
	VPERMQ   $0x93, Y10, Y10   \
	VPBLENDD $3, top, Y10, dst \
	VMOVDQA  Y10, top          \
	VPADDQ   src, src, Y10     \
	VPOR     Y10, dst, dst

// The Go loop, four words at a time. The lanes are added apart. Then one scalar
// addition, of the lanes that overflowed and those that are all ones, tells
// which lanes take a carry.
//
// func linkAVX2(starts, contacts, landings, further, cells, above, startsAbove *uint64, words int, reach uint64) (runs int, carry, anyFurther uint64)
TEXT ·linkAVX2(SB), NOSPLIT, $0-96
	MOVQ         starts+0(FP), DI
	MOVQ         contacts+8(FP), R8
	MOVQ         landings+16(FP), R9
	MOVQ         further+24(FP), R10
	MOVQ         cells+32(FP), SI
	MOVQ         above+40(FP), R11
	MOVQ         startsAbove+48(FP), R12
	MOVQ         reach+64(FP), AX
	VMOVQ        AX, X14
	VPBROADCASTQ X14, Y14
	VPCMPEQQ     Y13, Y13, Y13
	VPSRLQ       $63, Y13, Y9
	VPXOR        Y12, Y12, Y12 // top of cells
	VPXOR        Y11, Y11, Y11 // top of above
	VPXOR        Y8, Y8, Y8    // any further
	XORL         CX, CX
	XORL         DX, DX        // carry
	XORL         R13, R13      // runs

four:
	VMOVDQU (SI)(CX*8), Y0
	VMOVDQU (R11)(CX*8), Y1
	SHIFT_LEFT(Y0, Y12, Y2)
	SHIFT_LEFT(Y1, Y11, Y3)
	VPANDN  Y0, Y2, Y4         // start
	VMOVDQU Y4, (DI)(CX*8)
	VPAND   Y14, Y2, Y2
	VPAND   Y14, Y3, Y3
	VPOR    Y0, Y2, Y2
	VPOR    Y1, Y3, Y3
	VPOR    (R12)(CX*8), Y4, Y5
	VPAND   Y2, Y3, Y3
	VPAND   Y3, Y5, Y5         // contact
	VMOVDQU Y5, (R8)(CX*8)
	VPANDN  Y0, Y5, Y6         // track
	VPADDQ  Y4, Y6, Y7         // sum

	VPOR         Y4, Y6, Y0
	VPANDN       Y0, Y7, Y0
	VPAND        Y4, Y6, Y1
	VPOR         Y1, Y0, Y0
	VMOVMSKPD    Y0, AX
	VPCMPEQQ     Y13, Y7, Y1
	VMOVMSKPD    Y1, BX
	LEAL         (BX)(AX*2), AX
	ADDL         AX, DX
	XORL         DX, BX
	SHRL         $4, DX
	VMOVQ        BX, X0
	VPBROADCASTQ X0, Y0
	VPSRLVQ      laneNumbers<>(SB), Y0, Y0
	VPAND        Y9, Y0, Y0
	VPADDQ       Y0, Y7, Y7

	VPANDN  Y7, Y6, Y0
	VPANDN  Y5, Y7, Y1
	VMOVDQU Y0, (R9)(CX*8)
	VMOVDQU Y1, (R10)(CX*8)
	VPOR    Y1, Y8, Y8
	POPCNTQ (DI)(CX*8), AX
	POPCNTQ 8(DI)(CX*8), BX
	ADDQ    AX, R13
	ADDQ    BX, R13
	POPCNTQ 16(DI)(CX*8), AX
	POPCNTQ 24(DI)(CX*8), BX
	ADDQ    AX, R13
	ADDQ    BX, R13
	ADDQ    $4, CX
	CMPQ    CX, words+56(FP)
	JB      four

	XORL   AX, AX
	VPTEST Y8, Y8
	SETNE  AX
	MOVQ   R13, runs+72(FP)
	MOVQ   DX, carry+80(FP)
	MOVQ   AX, anyFurther+88(FP)
	VZEROUPPER
	RET
