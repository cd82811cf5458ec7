//go:build !purego

#include "textflag.h"

DATA laneNumbers<>+0(SB)/8, $0x0706050403020100
DATA laneNumbers<>+8(SB)/8, $0x0f0e0d0c0b0a0908
DATA laneNumbers<>+16(SB)/8, $0x1716151413121110
DATA laneNumbers<>+24(SB)/8, $0x1f1e1d1c1b1a1918
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $32

#define BROADCAST(value, x, y) \
	MOVL         value, AX; \
	VMOVD        AX, x;     \
	VPBROADCASTB x, y

// Lane i takes byte i/8 and tests its own bit, which gives a mask for flip.
//
// func expandAVX2(dst, src *uint8, vectors int, zero, flip uint8)
TEXT ·expandAVX2(SB), NOSPLIT, $0-26
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         vectors+16(FP), CX
	VPBROADCASTB zero+24(FP), Y6
	VPBROADCASTB flip+25(FP), Y7
	BROADCAST($3, X3, Y3)
	VMOVDQU      laneNumbers<>(SB), Y4
	VPSRLW       $3, Y4, Y4
	VPAND        Y3, Y4, Y4
	MOVQ         $0x0102040810204080, AX
	VMOVQ        AX, X5
	VPBROADCASTQ X5, Y5

next:
	VPBROADCASTD (SI), Y0
	VPSHUFB      Y4, Y0, Y0
	VPAND        Y5, Y0, Y0
	VPCMPEQB     Y5, Y0, Y0
	VPAND        Y7, Y0, Y0
	VPXOR        Y6, Y0, Y0
	VMOVDQU      Y0, (DI)
	ADDQ         $4, SI
	ADDQ         $32, DI
	DECQ         CX
	JNZ          next
	VZEROUPPER
	RET

// Lane i takes the byte at i XOR last, which mirrors each sample.
//
// func swapBytesAVX2(dst, src *uint8, vectors int, last uint8)
TEXT ·swapBytesAVX2(SB), NOSPLIT, $0-25
	MOVQ         dst+0(FP), DI
	MOVQ         src+8(FP), SI
	MOVQ         vectors+16(FP), CX
	VPBROADCASTB last+24(FP), Y1
	VPXOR        laneNumbers<>(SB), Y1, Y1

next:
	VMOVDQU (SI), Y0
	VPSHUFB Y1, Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $32, SI
	ADDQ    $32, DI
	DECQ    CX
	JNZ     next
	VZEROUPPER
	RET

#define ADD_SHIFTED(add, bytes) \
	VPSLLDQ $bytes, X0, X1; \
	add     X1, X0, X0

// X2 carries the sum so far in every sample, and X3 picks the last sample.
#define CARRY_ON(add, loop) \
	ADD_SHIFTED(add, 4); \
	ADD_SHIFTED(add, 8); \
	add     X2, X0, X0;  \
	VMOVDQU X0, (SI);    \
	VPSHUFB X3, X0, X2;  \
	ADDQ    $16, SI;     \
	DECQ    CX;          \
	JNZ     loop;        \
	RET

// Adding a vector to itself shifted by 1, 2, 4 and 8 samples sums it.
//
// func runningSumAVX2(samples *uint8, halves, size int)
TEXT ·runningSumAVX2(SB), NOSPLIT, $0-24
	MOVQ  samples+0(FP), SI
	MOVQ  halves+8(FP), CX
	MOVQ  size+16(FP), DX
	MOVL  $16, BX
	SUBL  DX, BX
	BROADCAST(BX, X3, X3)
	VPOR  laneNumbers<>(SB), X3, X3
	VPXOR X2, X2, X2
	CMPQ  DX, $2
	JEQ   words
	JHI   longs

bytes:
	VMOVDQU (SI), X0
	ADD_SHIFTED(VPADDB, 1)
	ADD_SHIFTED(VPADDB, 2)
	CARRY_ON(VPADDB, bytes)

words:
	VMOVDQU (SI), X0
	ADD_SHIFTED(VPADDW, 2)
	CARRY_ON(VPADDW, words)

longs:
	VMOVDQU (SI), X0
	CARRY_ON(VPADDD, longs)

#define BROADCAST_LONG(value, x, y) \
	MOVL         value, AX; \
	VMOVD        AX, x;     \
	VPBROADCASTD x, y

// A shuffle makes the colours. Blue and red are then weighted as a pair of words,
// and green with half its weight, twice, since the weights are signed. Five bytes
// are written for each pixel, so waiting for their memory is most of the time.
//
// func coloursAVX2(lumas *uint8, colours *uint32, pixels *uint8, eights, channels int, shuffle *[16]uint8, opaque uint32)
TEXT ·coloursAVX2(SB), NOSPLIT, $0-52
	MOVQ           lumas+0(FP), DI
	MOVQ           colours+8(FP), DX
	MOVQ           pixels+16(FP), SI
	MOVQ           eights+24(FP), CX
	MOVQ           channels+32(FP), BX
	MOVQ           shuffle+40(FP), AX
	VBROADCASTI128 (AX), Y2
	BROADCAST_LONG(opaque+48(FP), X3, Y3)
	BROADCAST_LONG($0x00ff00ff, X4, Y4)
	BROADCAST_LONG($(19595<<16|7471), X5, Y5)
	BROADCAST_LONG($(38470/2), X6, Y6)
	BROADCAST_LONG($0x8000, X7, Y7)
	BROADCAST_LONG($0x0e0a0602, X8, Y8)

next:
	VMOVDQU      (SI), X0
	VINSERTI128  $1, (SI)(BX*4), Y0, Y0
	VPSHUFB      Y2, Y0, Y0
	VPOR         Y3, Y0, Y0
	VMOVDQU      Y0, (DX)
	PREFETCHT0   2048(DX)
	PREFETCHT0   512(DI)
	VPSRLW       $8, Y0, Y1
	VPAND        Y4, Y0, Y0
	VPMADDWD     Y5, Y0, Y0
	VPMADDWD     Y6, Y1, Y1
	VPADDD       Y7, Y0, Y0
	VPADDD       Y1, Y0, Y0
	VPADDD       Y1, Y0, Y0
	VPSHUFB      Y8, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VMOVD        X0, (DI)
	VMOVD        X1, 4(DI)
	LEAQ         (SI)(BX*8), SI
	ADDQ         $32, DX
	ADDQ         $8, DI
	DECQ         CX
	JNZ          next
	VZEROUPPER
	RET

#define SUM_LANES(y, x) \
	VEXTRACTI128 $1, y, X0; \
	VPADDD       X0, x, x;  \
	VPHADDD      x, x, x;   \
	VPHADDD      x, x, x;   \
	VMOVD        x, AX

// plain is the sum of the bytes, and weighted counts each byte as often as there
// are bytes from it to the end: 32 to 1 times within its vector (Y3), and 32
// times for every later vector (Y4).
//
// func adlerAVX2(data *uint8, vectors int) (plain, weighted uint32)
TEXT ·adlerAVX2(SB), NOSPLIT, $0-24
	MOVQ     data+0(FP), SI
	MOVQ     vectors+8(FP), CX
	BROADCAST($32, X5, Y5)
	VPSUBB   laneNumbers<>(SB), Y5, Y5
	VPCMPEQW Y6, Y6, Y6
	VPABSW   Y6, Y6
	VPXOR    Y2, Y2, Y2
	VPXOR    Y3, Y3, Y3
	VPXOR    Y4, Y4, Y4
	VPXOR    Y7, Y7, Y7

next:
	VMOVDQU    (SI), Y0
	VPADDD     Y2, Y4, Y4
	VPSADBW    Y7, Y0, Y1
	VPADDD     Y1, Y2, Y2
	VPMADDUBSW Y5, Y0, Y0
	VPMADDWD   Y6, Y0, Y0
	VPADDD     Y0, Y3, Y3
	ADDQ       $32, SI
	DECQ       CX
	JNZ        next
	VPSLLD     $5, Y4, Y4
	VPADDD     Y4, Y3, Y3
	SUM_LANES(Y2, X2)
	MOVL       AX, plain+16(FP)
	SUM_LANES(Y3, X3)
	MOVL       AX, weighted+20(FP)
	VZEROUPPER
	RET
