//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define LONG(name, value) \
	DATA  name<>(SB)/4, $value; \
	GLOBL name<>(SB), RODATA|NOPTR, $4

LONG(even, const_dctEven)
LONG(even2, const_dctEven2)
LONG(even6, const_dctEven6)
LONG(odd, const_dctOdd)
LONG(odd1, const_dctOdd1)
LONG(odd3, const_dctOdd3)
LONG(odd5, const_dctOdd5)
LONG(odd7, const_dctOdd7)
LONG(odd17, const_dctOdd17)
LONG(odd35, const_dctOdd35)
LONG(odd37, const_dctOdd37)
LONG(odd15, const_dctOdd15)
LONG(columnBias, const_columnBias)
LONG(rowBias, const_rowBias)
LONG(redPerCr, const_redPerCr)
LONG(greenPerCr, const_greenPerCr)
LONG(greenPerCb, const_greenPerCb)
LONG(bluePerCb, const_bluePerCb)
LONG(midGrey, 128)
LONG(half, 0x8000)

// This shuffle transposes 4×4 bytes.
DATA turnBytes<>+0(SB)/8, $0x0d0905010c080400
DATA turnBytes<>+8(SB)/8, $0x0f0b07030e0a0602
GLOBL turnBytes<>(SB), RODATA|NOPTR, $16

#define TIMES(weight, y) \
	VPBROADCASTD weight<>(SB), Y7; \
	VPMULLD      Y7, y, y

#define BUTTERFLY(a, b, sum, difference) \
	VPADDD b, a, sum; \
	VPSUBD b, a, difference

#define OUTPUTS(a, b, shift, first, second) \
	BUTTERFLY(a, b, first, second); \
	VPSRAD $shift, first, first;    \
	VPSRAD $shift, second, second

// TRANSFORM is transformColumns, a column to a lane, from Y8..Y15 to Y0..Y7.
// The odd inputs come first, and stay in their registers.
#define TRANSFORM(bias, shift) \
	VPADDD       Y9, Y15, Y0;         \
	VPADDD       Y11, Y13, Y1;        \
	VPADDD       Y11, Y15, Y2;        \
	VPADDD       Y9, Y13, Y3;         \
	VPADDD       Y2, Y3, Y4;          \
	TIMES(odd, Y4);                   \
	TIMES(odd17, Y0);                 \
	TIMES(odd35, Y1);                 \
	TIMES(odd37, Y2);                 \
	TIMES(odd15, Y3);                 \
	TIMES(odd1, Y9);                  \
	TIMES(odd3, Y11);                 \
	TIMES(odd5, Y13);                 \
	TIMES(odd7, Y15);                 \
	VPADDD       Y4, Y2, Y2;          \
	VPADDD       Y4, Y3, Y3;          \
	VPADDD       Y0, Y9, Y9;          \
	VPADDD       Y3, Y9, Y9;          \
	VPADDD       Y1, Y11, Y11;        \
	VPADDD       Y2, Y11, Y11;        \
	VPADDD       Y1, Y13, Y13;        \
	VPADDD       Y3, Y13, Y13;        \
	VPADDD       Y0, Y15, Y15;        \
	VPADDD       Y2, Y15, Y15;        \
	VPADDD       Y10, Y14, Y4;        \
	TIMES(even, Y4);                  \
	TIMES(even2, Y10);                \
	TIMES(even6, Y14);                \
	VPADDD       Y4, Y10, Y2;         \
	VPADDD       Y4, Y14, Y3;         \
	VPBROADCASTD bias<>(SB), Y7;      \
	VPSLLD       $const_dctBits, Y8, Y8;   \
	VPSLLD       $const_dctBits, Y12, Y12; \
	VPADDD       Y7, Y8, Y8;          \
	BUTTERFLY(Y8, Y12, Y0, Y1);       \
	BUTTERFLY(Y0, Y2, Y8, Y14);       \
	BUTTERFLY(Y1, Y3, Y10, Y12);      \
	OUTPUTS(Y8, Y9, shift, Y0, Y7);   \
	OUTPUTS(Y10, Y11, shift, Y1, Y6); \
	OUTPUTS(Y12, Y13, shift, Y2, Y5); \
	OUTPUTS(Y14, Y15, shift, Y3, Y4)

// TURN transposes the 4×4 longs in each half of four vectors.
#define TURN(a, b, c, d) \
	VPUNPCKLDQ  b, a, Y8;   \
	VPUNPCKHDQ  b, a, Y9;   \
	VPUNPCKLDQ  d, c, Y10;  \
	VPUNPCKHDQ  d, c, Y11;  \
	VPUNPCKLQDQ Y10, Y8, a; \
	VPUNPCKHQDQ Y10, Y8, b; \
	VPUNPCKLQDQ Y11, Y9, c; \
	VPUNPCKHQDQ Y11, Y9, d

#define JOIN_HALVES(a, b, lows, highs) \
	VPERM2I128 $0x20, b, a, lows; \
	VPERM2I128 $0x31, b, a, highs

// TO_BYTES clamps four vectors, and leaves in a the four bytes of each lane side
// by side. Y15 holds turnBytes.
#define TO_BYTES(a, b, c, d) \
	VPACKSSDW b, a, a; \
	VPACKSSDW d, c, c; \
	VPACKUSWB c, a, a; \
	VPSHUFB   Y15, a, a

#define TAKE_ROW(row, y) \
	VMOVDQU (32*row)(SI), y; \
	VMOVDQU Y0, (32*row)(SI)

#define PUT_TWO_ROWS(x) \
	VMOVQ   x, (DI);       \
	VMOVHPS x, (DI)(DX*1); \
	LEAQ    (DI)(DX*2), DI

// func inverseDCTAVX2(dst *uint8, stride int, block *[64]int32)
TEXT ·inverseDCTAVX2(SB), NOSPLIT, $0-24
	MOVQ  dst+0(FP), DI
	MOVQ  stride+8(FP), DX
	MOVQ  block+16(FP), SI
	VPXOR Y0, Y0, Y0
	TAKE_ROW(0, Y8)
	TAKE_ROW(1, Y9)
	TAKE_ROW(2, Y10)
	TAKE_ROW(3, Y11)
	TAKE_ROW(4, Y12)
	TAKE_ROW(5, Y13)
	TAKE_ROW(6, Y14)
	TAKE_ROW(7, Y15)
	TRANSFORM(columnBias, const_columnShift)
	TURN(Y0, Y1, Y2, Y3)
	TURN(Y4, Y5, Y6, Y7)
	JOIN_HALVES(Y0, Y4, Y8, Y12)
	JOIN_HALVES(Y1, Y5, Y9, Y13)
	JOIN_HALVES(Y2, Y6, Y10, Y14)
	JOIN_HALVES(Y3, Y7, Y11, Y15)
	TRANSFORM(rowBias, const_rowShift)

	// Now a vector is a column, and a lane is a row.
	VBROADCASTI128 turnBytes<>(SB), Y15
	TO_BYTES(Y0, Y1, Y2, Y3)
	TO_BYTES(Y4, Y5, Y6, Y7)
	VPUNPCKHDQ     Y4, Y0, Y1
	VPUNPCKLDQ     Y4, Y0, Y0
	VEXTRACTI128   $1, Y0, X2
	VEXTRACTI128   $1, Y1, X3
	PUT_TWO_ROWS(X0)
	PUT_TWO_ROWS(X1)
	PUT_TWO_ROWS(X2)
	PUT_TWO_ROWS(X3)
	VZEROUPPER
	RET

#define TRIPLE(y) \
	VPADDW y, y, Y3; \
	VPADDW Y3, y, y

#define COLUMNS(offset, y) \
	VPMOVZXBW offset(SI), y;  \
	VPMOVZXBW offset(BX), Y4; \
	TRIPLE(y);                \
	VPADDW    Y4, y, y

#define BLEND(bias, y) \
	VPADDW Y1, y, y;   \
	VPADDW bias, y, y; \
	VPSRLW $4, y, y

// A word of the result is a left sample and a right one.
//
// func doubleRowAVX2(dst, near, far *uint8, vectors int, leftBias, rightBias uint16)
TEXT ·doubleRowAVX2(SB), NOSPLIT, $0-36
	MOVQ         dst+0(FP), DI
	MOVQ         near+8(FP), SI
	MOVQ         far+16(FP), BX
	MOVQ         vectors+24(FP), CX
	VPBROADCASTW leftBias+32(FP), Y5
	VPBROADCASTW rightBias+34(FP), Y6

next:
	COLUMNS(-1, Y0)
	COLUMNS(0, Y1)
	COLUMNS(1, Y2)
	TRIPLE(Y1)
	BLEND(Y5, Y0)
	BLEND(Y6, Y2)
	VPSLLW  $8, Y2, Y2
	VPOR    Y2, Y0, Y0
	VMOVDQU Y0, (DI)
	ADDQ    $16, SI
	ADDQ    $16, BX
	ADDQ    $32, DI
	DECQ    CX
	JNZ     next
	VZEROUPPER
	RET

#define PLUS_LUMA(y) \
	VPADDD Y4, y, y; \
	VPSRAD $16, y, y

// func fromYCbCrAVX2(dst, y, cb, cr *uint8, eights int)
TEXT ·fromYCbCrAVX2(SB), NOSPLIT, $0-40
	MOVQ           dst+0(FP), DI
	MOVQ           y+8(FP), SI
	MOVQ           cb+16(FP), BX
	MOVQ           cr+24(FP), DX
	MOVQ           eights+32(FP), CX
	VPBROADCASTD   midGrey<>(SB), Y8
	VPBROADCASTD   half<>(SB), Y9 // which also clamps to an alpha of 255
	VPBROADCASTD   redPerCr<>(SB), Y10
	VPBROADCASTD   greenPerCr<>(SB), Y11
	VPBROADCASTD   greenPerCb<>(SB), Y12
	VPBROADCASTD   bluePerCb<>(SB), Y13
	VBROADCASTI128 turnBytes<>(SB), Y15
	XORL           AX, AX

next:
	VPMOVZXBD (SI)(AX*8), Y4
	VPMOVZXBD (BX)(AX*8), Y2
	VPMOVZXBD (DX)(AX*8), Y0
	VPSLLD    $16, Y4, Y4
	VPADDD    Y9, Y4, Y4
	VPSUBD    Y8, Y2, Y2
	VPSUBD    Y8, Y0, Y0
	VPMULLD   Y11, Y0, Y1
	VPMULLD   Y12, Y2, Y3
	VPADDD    Y3, Y1, Y1
	VPMULLD   Y10, Y0, Y0
	VPMULLD   Y13, Y2, Y2
	PLUS_LUMA(Y0)
	PLUS_LUMA(Y1)
	PLUS_LUMA(Y2)
	TO_BYTES(Y0, Y1, Y2, Y9)
	VMOVDQU   Y0, (DI)
	ADDQ      $32, DI
	INCQ      AX
	CMPQ      AX, CX
	JNE       next
	VZEROUPPER
	RET
