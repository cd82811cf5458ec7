//go:build !purego

#include "textflag.h"

// EIGHT paints the cells of byte i: it loads the labels from the first cell's
// run on, permutes them by each cell's rank, and blanks the cells not set.
#define EIGHT(i, STORE) \
	MOVBLZX   i(R9), AX           \
	MOVBLZX   i(R8), BX           \
	VPMOVZXBD (R10)(AX*8), Y0     \
	VPMOVSXBD 2048(R10)(BX*8), Y1 \
	POPCNTL   AX, DX              \
	ANDL      $1, AX              \
	VPERMD    (SI)(AX*4), Y0, Y0  \
	LEAQ      (SI)(DX*4), SI      \
	VPAND     Y1, Y0, Y0          \
	STORE     Y0, (32*i)(DI)

// PAINT paints CX words. One that is empty or inside a run is eight plain stores.
#define PAINT(STORE) \
	LEAQ ·paintTables(SB), R10 \
word:                          \
	MOVQ (R8), AX              \
	INCQ AX                    \
	SHRQ $1, AX                \
	ORQ  (R9), AX              \
	JZ   plain                 \
	EIGHT(0, STORE)            \
	EIGHT(1, STORE)            \
	EIGHT(2, STORE)            \
	EIGHT(3, STORE)            \
	EIGHT(4, STORE)            \
	EIGHT(5, STORE)            \
	EIGHT(6, STORE)            \
	EIGHT(7, STORE)            \
	JMP  next                  \
plain:                         \
	VPBROADCASTD (SI), Y0      \
	VPBROADCASTD (R8), Y1      \
	VPAND        Y1, Y0, Y0    \
	STORE        Y0, (DI)      \
	STORE        Y0, 32(DI)    \
	STORE        Y0, 64(DI)    \
	STORE        Y0, 96(DI)    \
	STORE        Y0, 128(DI)   \
	STORE        Y0, 160(DI)   \
	STORE        Y0, 192(DI)   \
	STORE        Y0, 224(DI)   \
next:                          \
	ADDQ $8, R8                \
	ADDQ $8, R9                \
	ADDQ $256, DI              \
	DECQ CX                    \
	JNZ  word

// func paintRunsVector(dst, labels *uint32, cells, starts *uint64, words int) (rank int)
TEXT ·paintRunsVector(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ labels+8(FP), SI
	MOVQ cells+16(FP), R8
	MOVQ starts+24(FP), R9
	MOVQ words+32(FP), CX
	PAINT(VMOVDQU)
	SUBQ labels+8(FP), SI
	SHRQ $2, SI
	MOVQ SI, rank+40(FP)
	VZEROUPPER
	RET

// func paintRunsPastCacheAVX2(dst, labels *uint32, cells, starts *uint64, words int) (rank int)
TEXT ·paintRunsPastCacheAVX2(SB), NOSPLIT, $0-48
	MOVQ dst+0(FP), DI
	MOVQ labels+8(FP), SI
	MOVQ cells+16(FP), R8
	MOVQ starts+24(FP), R9
	MOVQ words+32(FP), CX
	PAINT(VMOVNTDQ)
	SUBQ labels+8(FP), SI
	SHRQ $2, SI
	MOVQ SI, rank+40(FP)
	VZEROUPPER
	RET
