//go:build !purego

#include "textflag.h"

// For each landing, a popcount finds the label above and a conditional move
// swaps in the fresh one, so noise costs no mispredicted branch per run. A busy
// word whose runs all start under the runs above copies their labels whole.
//
// func inheritAVX2(labels, above, fresh *uint32, landings, contacts, startsAbove *uint64, words int) (taken int)
TEXT ·inheritAVX2(SB), NOSPLIT, $0-64
	MOVQ labels+0(FP), DI
	MOVQ above+8(FP), SI
	MOVQ fresh+16(FP), BX
	MOVQ landings+24(FP), R8
	MOVQ contacts+32(FP), R9
	MOVQ startsAbove+40(FP), R10
	XORL CX, CX

word:
	MOVQ  (R8)(CX*8), R11  // landings left
	MOVQ  (R10)(CX*8), R12 // starts above
	TESTQ R11, R11
	JZ    next
	MOVQ  (R9)(CX*8), R13  // contacts
	POPCNTQ R12, DX
	CMPQ  DX, $4
	JB    run
	CMPQ  R11, R12
	JNE   run
	ANDNQ R11, R13, AX
	JNZ   run

copy:
	VMOVDQU 4(SI)(AX*4), Y0
	VMOVDQU Y0, (DI)(AX*4)
	ADDQ    $8, AX
	CMPQ    AX, DX
	JB      copy
	LEAQ    (DI)(DX*4), DI
	JMP     next

run:
	LEAQ    -1(R11), R14
	MOVQ    R14, AX
	XORQ    R11, AX
	ANDQ    R12, AX
	POPCNTQ AX, AX
	LEAQ    (SI)(AX*4), AX
	LEAQ    4(BX), R15
	ANDNQ   R11, R14, DX
	TESTQ   R13, DX
	CMOVQEQ BX, AX
	CMOVQEQ R15, BX
	MOVL    (AX), AX
	MOVL    AX, (DI)
	ADDQ    $4, DI
	ANDQ    R14, R11
	JNZ     run

next:
	POPCNTQ R12, R12
	LEAQ    (SI)(R12*4), SI
	INCQ    CX
	CMPQ    CX, words+48(FP)
	JB      word
	SUBQ    fresh+16(FP), BX
	SHRQ    $2, BX
	MOVQ    BX, taken+56(FP)
	VZEROUPPER
	RET

// The Go loop, with the bit instructions that a plain build may not assume.
//
// func ranksAVX2(dst *Rank, at, a, b *uint64, words int) (n int)
TEXT ·ranksAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ at+8(FP), R8
	MOVQ a+16(FP), R9
	MOVQ b+24(FP), R10
	XORL CX, CX   // the word's first position, so its offset is CX/8
	XORL R11, R11 // bits of a so far
	XORL R12, R12 // bits of b so far
	XORL R15, R15 // ranks written
	MOVQ words+32(FP), SI
	SHLQ $6, SI

word:
	MOVQ  (R8), BX
	TESTQ BX, BX
	JZ    next

bit:
	TZCNTQ  BX, AX
	ADDL    CX, AX
	MOVL    AX, (DI)
	LEAQ    -1(BX), R14
	MOVQ    R14, AX
	XORQ    BX, AX
	MOVQ    AX, DX
	ANDQ    (R9), AX
	ANDQ    (R10), DX
	POPCNTQ AX, AX
	POPCNTQ DX, DX
	ADDL    R11, AX
	ADDL    R12, DX
	MOVL    AX, 4(DI)
	MOVL    DX, 8(DI)
	ADDQ    $12, DI
	INCQ    R15
	ANDQ    R14, BX
	JNZ     bit

next:
	POPCNTQ (R9), AX
	POPCNTQ (R10), DX
	ADDL    AX, R11
	ADDL    DX, R12
	ADDQ    $8, R8
	ADDQ    $8, R9
	ADDQ    $8, R10
	ADDQ    $64, CX
	CMPQ    CX, SI
	JB      word
	MOVQ    R15, n+40(FP)
	RET
