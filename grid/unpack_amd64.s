//go:build !purego

#include "textflag.h"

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
