//go:build !purego

#include "textflag.h"

// A byte is in the range if byte-lo, unsigned, equals its minimum with span.
// Move-mask then gathers 32 of those comparisons into 32 bits.
//
// func packRangeAVX2(dst *uint64, src *uint8, words int, lo, span uint8)
TEXT ·packRangeAVX2(SB), NOSPLIT, $0-26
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

DATA byteOfLane<>+0(SB)/8, $0x0000000000000000
DATA byteOfLane<>+8(SB)/8, $0x0101010101010101
DATA byteOfLane<>+16(SB)/8, $0x0202020202020202
DATA byteOfLane<>+24(SB)/8, $0x0303030303030303
GLOBL byteOfLane<>(SB), RODATA|NOPTR, $32

// UNPACK unpacks CX words. Each of 32 lanes takes the byte that holds its bit,
// keeps that bit alone, and is clamped to 1.
#define UNPACK(STORE) \
	VMOVDQU      byteOfLane<>(SB), Y4    \
	MOVQ         $0x8040201008040201, AX \
	VMOVQ        AX, X5                  \
	VPBROADCASTQ X5, Y5                  \
	VPCMPEQB     Y6, Y6, Y6              \
	VPABSB       Y6, Y6                  \
word:                                    \
	VPBROADCASTD (SI), Y0                \
	VPBROADCASTD 4(SI), Y1               \
	VPSHUFB      Y4, Y0, Y0              \
	VPSHUFB      Y4, Y1, Y1              \
	VPAND        Y5, Y0, Y0              \
	VPAND        Y5, Y1, Y1              \
	VPMINUB      Y6, Y0, Y0              \
	VPMINUB      Y6, Y1, Y1              \
	STORE        Y0, (DI)                \
	STORE        Y1, 32(DI)              \
	ADDQ         $8, SI                  \
	ADDQ         $64, DI                 \
	DECQ         CX                      \
	JNZ          word                    \
	VZEROUPPER

// func unpackAVX2(dst *uint8, src *uint64, words int)
TEXT ·unpackAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ words+16(FP), CX
	UNPACK(VMOVDQU)
	RET

// func unpackPastCacheAVX2(dst *uint8, src *uint64, words int)
TEXT ·unpackPastCacheAVX2(SB), NOSPLIT, $0-24
	MOVQ dst+0(FP), DI
	MOVQ src+8(FP), SI
	MOVQ words+16(FP), CX
	UNPACK(VMOVNTDQ)
	RET
