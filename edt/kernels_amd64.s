//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// kernels.go says what each kernel does. All work on eight 32-bit columns at a time.

DATA lane<>+0(SB)/8, $0x0000000100000000
DATA lane<>+8(SB)/8, $0x0000000300000002
DATA lane<>+16(SB)/8, $0x0000000500000004
DATA lane<>+24(SB)/8, $0x0000000700000006
GLOBL lane<>(SB), RODATA|NOPTR, $32

#define SPLAT(value, x, y) MOVL value, AX; VMOVD AX, x; VPBROADCASTD x, y

// Each lane shifts its own bit of a byte into the sign, which chooses.
TEXT ·markSourcesAVX2(SB), NOSPLIT, $0-36
	MOVQ rows+0(FP), DI
	MOVQ before+8(FP), SI
	MOVQ sources+16(FP), BX
	MOVQ n+24(FP), CX
	SPLAT(y+32(FP), X0, Y0)
	SPLAT($31, X1, Y1)
	VPSUBD lane<>(SB), Y1, Y1
	XORQ   AX, AX

next:
	VPBROADCASTB (BX), Y2
	VPSLLVD      Y1, Y2, Y2
	VMOVDQU      (SI)(AX*4), Y3
	VBLENDVPS    Y2, Y0, Y3, Y3
	VMOVDQU      Y3, (DI)(AX*4)
	INCQ         BX
	ADDQ         $8, AX
	CMPQ         AX, CX
	JLT          next
	VZEROUPPER
	RET

TEXT ·squareGapsAVX2(SB), NOSPLIT, $0-36
	MOVQ heights+0(FP), DI
	MOVQ above+8(FP), SI
	MOVQ below+16(FP), BX
	MOVQ n+24(FP), CX
	SPLAT(y+32(FP), X0, Y0)
	SPLAT($const_farRows, X1, Y1)
	XORQ AX, AX

next:
	VPSUBD  (SI)(AX*4), Y0, Y2
	VMOVDQU (BX)(AX*4), Y3
	VPSUBD  Y0, Y3, Y3
	VPMINUD Y3, Y2, Y2
	VPMINUD Y1, Y2, Y2
	VPMULLD Y2, Y2, Y2
	VMOVDQU Y2, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     next
	VZEROUPPER
	RET

// ACROSS folds the lanes of y with op, and leaves the result in all of them.
#define ACROSS(op, y, spare) \
	VPERM2I128 $1, y, y, spare; op spare, y, y; \
	VPSHUFD $0x4e, y, spare; op spare, y, y; \
	VPSHUFD $0xb1, y, spare; op spare, y, y

// Each lane keeps its least sum in Y0, and where that was in Y1.
TEXT ·leastSumAVX2(SB), NOSPLIT, $0-32
	MOVQ     a+0(FP), SI
	MOVQ     b+8(FP), BX
	MOVQ     n+16(FP), CX
	VPCMPEQD Y0, Y0, Y0
	VPXOR    Y1, Y1, Y1
	VMOVDQU  lane<>(SB), Y2
	SPLAT($8, X3, Y3)
	XORQ     AX, AX

next:
	VMOVDQU  (SI)(AX*4), Y4
	VPADDD   (BX)(AX*4), Y4, Y4
	VPMINUD  Y4, Y0, Y0
	VPCMPEQD Y4, Y0, Y4
	VPAND    Y2, Y4, Y4
	VPMAXUD  Y4, Y1, Y1
	VPADDD   Y3, Y2, Y2
	ADDQ     $8, AX
	CMPQ     AX, CX
	JLT      next

	VMOVDQA  Y0, Y4
	ACROSS(VPMINUD, Y4, Y5)
	VPCMPEQD Y4, Y0, Y0
	VPAND    Y0, Y1, Y1
	ACROSS(VPMAXUD, Y1, Y5)
	VMOVD    X1, AX
	MOVQ     AX, ret+24(FP)
	VZEROUPPER
	RET

// TRY lowers the block in Y0 to Y3 to the parabola of one column. R9 points at its
// square for the block's first cell.
#define TRY(height) \
	VPBROADCASTD height, Y4; \
	VPADDD (R9), Y4, Y5; VPMINUD Y5, Y0, Y0; \
	VPADDD 32(R9), Y4, Y6; VPMINUD Y6, Y1, Y1; \
	VPADDD 64(R9), Y4, Y7; VPMINUD Y7, Y2, Y2; \
	VPADDD 96(R9), Y4, Y8; VPMINUD Y8, Y3, Y3

TEXT ·searchBlocksAVX2(SB), NOSPLIT, $0-40
	MOVQ squares+0(FP), DI
	MOVQ heights+8(FP), SI
	MOVQ centre+16(FP), R8
	MOVQ owners+24(FP), BX
	MOVQ blocks+32(FP), CX

block:
	MOVL     (BX), AX
	MOVL     4(BX), DX
	LEAQ     (AX*4), R10
	MOVQ     R8, R9
	SUBQ     R10, R9
	VPCMPEQD Y0, Y0, Y0
	VMOVDQA  Y0, Y1
	VMOVDQA  Y0, Y2
	VMOVDQA  Y0, Y3

column:
	TRY((SI)(AX*4))
	SUBQ $4, R9
	INCQ AX
	CMPQ AX, DX
	JLE  column

	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 32(DI)
	VMOVDQU Y2, 64(DI)
	VMOVDQU Y3, 96(DI)
	ADDQ    $128, DI
	ADDQ    $128, R8
	ADDQ    $4, BX
	DECQ    CX
	JNZ     block
	VZEROUPPER
	RET

// ROOTS turns four squares into distances in y, given the limit in Y0, the scale in Y1 and +Inf in Y2.
#define ROOTS(squares, y) \
	VCVTDQ2PD squares, y; \
	VCMPPD $14, Y0, y, Y5; \
	VSQRTPD y, y; \
	VMULPD Y1, y, y; \
	VBLENDVPD Y5, Y2, y, y

#define PREPARE_ROOTS \
	VCVTDQ2PD X6, Y0; \
	VPCMPEQD Y2, Y2, Y2; VPSRLQ $53, Y2, Y2; VPSLLQ $52, Y2, Y2

TEXT ·roots64AVX2(SB), NOSPLIT, $0-40
	MOVQ         distances+0(FP), DI
	MOVQ         squares+8(FP), SI
	MOVQ         n+16(FP), CX
	SPLAT(limit+24(FP), X6, Y6)
	VBROADCASTSD scale+32(FP), Y1
	PREPARE_ROOTS
	XORQ         AX, AX

next:
	ROOTS((SI)(AX*4), Y3)
	VMOVUPD Y3, (DI)(AX*8)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     next
	VZEROUPPER
	RET

// A square below 2²⁴ is a float32, whose root is the float64's rounded, and is
// faster to take. Y6 is the greatest square that goes that way: none, with a scale.
TEXT ·roots32AVX2(SB), NOSPLIT, $0-40
	MOVQ         distances+0(FP), DI
	MOVQ         squares+8(FP), SI
	MOVQ         n+16(FP), CX
	SPLAT(limit+24(FP), X6, Y6)
	VBROADCASTSD scale+32(FP), Y1
	PREPARE_ROOTS
	SPLAT($0x1000000, X7, Y7)
	VPMINSD      Y7, Y6, Y6
	MOVQ         $0x3ff0000000000000, AX
	CMPQ         AX, scale+32(FP)
	JEQ          start
	VPXOR        Y6, Y6, Y6

start:
	XORQ AX, AX

next:
	VMOVDQU   (SI)(AX*4), Y3
	VPCMPGTD  Y6, Y3, Y4
	VMOVMSKPS Y4, DX
	TESTL     DX, DX
	JNZ       wide
	VCVTDQ2PS Y3, Y3
	VSQRTPS   Y3, Y3

store:
	VMOVUPS Y3, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     next
	VZEROUPPER
	RET

wide:
	ROOTS((SI)(AX*4), Y3)
	ROOTS(16(SI)(AX*4), Y4)
	VCVTPD2PSY  Y3, X3
	VCVTPD2PSY  Y4, X4
	VINSERTF128 $1, X4, Y3, Y3
	JMP         store
