//go:build !purego

#include "textflag.h"

// LANES fills a table of eight 64-bit lanes with a function of their number.
#define LANES(name, f) \
	DATA name<>+0(SB)/8, $f(0); DATA name<>+8(SB)/8, $f(1); DATA name<>+16(SB)/8, $f(2); DATA name<>+24(SB)/8, $f(3);   \
	DATA name<>+32(SB)/8, $f(4); DATA name<>+40(SB)/8, $f(5); DATA name<>+48(SB)/8, $f(6); DATA name<>+56(SB)/8, $f(7); \
	GLOBL name<>(SB), RODATA|NOPTR, $64

// Lane i has a byte for each bit of a word's byte i.
#define OWN_BYTE(i) (i*0x0101010101010101)
#define BITS_UP_TO(i) 0xff7f3f1f0f070301
#define BYTES_BEFORE(i) ((1<<(8*i))-1)
#define LANE_START(i) ((i&1)*0x0808080808080808)
#define POSITIONS(i) (i*0x0808080808080808+0x0706050403020100)
LANES(positions, POSITIONS)
LANES(ownByte, OWN_BYTE)
LANES(bitsUpTo, BITS_UP_TO)
LANES(bytesBefore, BYTES_BEFORE)
LANES(laneStart, LANE_START)

// RANKS sets byte k of dst to the number of bits of word up to the kth bit of K1.
#define RANKS(word, dst) \
	VPBROADCASTQ  word, Z0                       \
	VPSHUFB       ownByte<>(SB), Z0, dst         \
	VPANDQ        bitsUpTo<>(SB), dst, dst       \
	VPOPCNTB      dst, dst                       \
	VPANDQ        bytesBefore<>(SB), Z0, Z0      \
	VPOPCNTQ      Z0, Z0                         \
	VPSHUFB       laneStart<>(SB), Z0, Z0        \
	VPADDB        Z0, dst, dst                   \
	VPCOMPRESSB.Z dst, K1, dst

// SIXTEEN labels the runs whose ranks are in X1. The low bits of AX mark the fresh ones.
#define SIXTEEN(offset) \
	VPMOVZXBD X1, Z4         \
	VPERMI2D  Z3, Z2, Z4     \
	KMOVW     AX, K2         \
	VPEXPANDD (BX), K2, Z4   \
	VMOVDQU32 Z4, offset(DI) \
	MOVWLZX   AX, R14        \
	POPCNTL   R14, R14       \
	LEAQ      (BX)(R14*4), BX

// For each landing, a popcount finds the label above and a conditional move
// swaps in the fresh one, so noise costs no mispredicted branch per run. A busy
// word whose runs all start under the runs above copies their labels whole. AVX-512
// takes a word of up to 32 runs at once, and has no loop whose end could be mispredicted.
//
// func inheritAVX2(labels, above, fresh *uint32, landings, contacts, startsAbove *uint64, words int, wide bool) (taken int)
TEXT ·inheritAVX2(SB), NOSPLIT, $0-72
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
	CMPB  wide+56(FP), $0
	JEQ   narrow
	POPCNTQ R11, R15
	LEAL  -1(R15), AX
	ORL   DX, AX
	CMPL  AX, $32
	JAE   narrow

	KMOVQ     R11, K1
	RANKS(R12, Z1)
	VMOVDQU32 (SI), Z2
	VMOVDQU32 64(SI), Z3
	NOTQ      R13
	PEXTQ     R11, R13, AX
	SIXTEEN(0)
	VEXTRACTI128 $1, Y1, X1
	SHRL      $16, AX
	SIXTEEN(64)
	LEAQ      (DI)(R15*4), DI
	JMP       next

narrow:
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
	MOVQ    BX, taken+64(FP)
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

// interleaved takes eight ranks from a vector of X and A and a vector of B.
#define THREE(i) DATA interleaved<>+(3*i)(SB)/1, $(2*i); DATA interleaved<>+(3*i+1)(SB)/1, $(2*i+1); DATA interleaved<>+(3*i+2)(SB)/1, $(2*i+16)
THREE(0); THREE(1); THREE(2); THREE(3); THREE(4); THREE(5); THREE(6); THREE(7)
GLOBL interleaved<>(SB), RODATA|NOPTR, $32

// It lists the positions of a word's bits, and for eight at a time shifts all later
// bits out of a and b and counts the rest.
//
// func ranksAVX512(dst *Rank, at, a, b *uint64, words int) (n int)
TEXT ·ranksAVX512(SB), NOSPLIT, $0-48
	MOVQ         dst+0(FP), DI
	MOVQ         at+8(FP), R8
	MOVQ         a+16(FP), R9
	MOVQ         b+24(FP), R10
	MOVQ         words+32(FP), SI
	VPMOVZXBD    interleaved<>(SB), Z10
	VPMOVZXBD    interleaved<>+16(SB), Z11
	VMOVDQU64    positions<>(SB), Z12
	MOVL         $63, AX
	VPBROADCASTQ AX, Z13
	XORL         CX, CX
	XORL         R11, R11 // the word's first position, and in the high half the bits of a so far
	XORL         R12, R12 // bits of b so far
	XORL         R15, R15 // ranks written

word:
	MOVQ          (R8)(CX*8), AX
	POPCNTQ       AX, BX
	JZ            next
	KMOVQ         AX, K1
	VPCOMPRESSB.Z Z12, K1, Z0
	VPBROADCASTQ  (R9)(CX*8), Z1
	VPBROADCASTQ  (R10)(CX*8), Z2
	VPBROADCASTQ  R11, Z3
	VPBROADCASTQ  R12, Z4
	LEAQ          (R15)(R15*2), DX
	LEAQ          (DI)(DX*4), DX
	ADDQ          BX, R15

eight:
	VPMOVZXBQ X0, Z5
	VALIGNQ   $1, Z0, Z0, Z0
	VPXORQ    Z13, Z5, Z6
	VPSLLVQ   Z6, Z1, Z7
	VPSLLVQ   Z6, Z2, Z6
	VPOPCNTQ  Z7, Z7
	VPOPCNTQ  Z6, Z6
	VPSLLQ    $32, Z7, Z7
	VPADDQ    Z3, Z5, Z5
	VPADDQ    Z7, Z5, Z5
	VPADDQ    Z4, Z6, Z6
	VMOVDQA64 Z5, Z7
	VPERMT2D  Z6, Z10, Z5
	VPERMT2D  Z6, Z11, Z7
	VMOVDQU32 Z5, (DX)
	VMOVDQU   Y7, 64(DX)
	ADDQ      $96, DX
	SUBQ      $8, BX
	JG        eight

next:
	POPCNTQ (R9)(CX*8), AX
	POPCNTQ (R10)(CX*8), DX
	SHLQ    $32, AX
	LEAQ    64(R11)(AX*1), R11
	ADDQ    DX, R12
	INCQ    CX
	CMPQ    CX, SI
	JB      word
	MOVQ    R15, n+40(FP)
	VZEROUPPER
	RET
