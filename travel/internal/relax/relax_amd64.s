//go:build !purego

#include "textflag.h"

// Throughout, DI is distance, SI is enter, AX is from and BX is leave. CX has
// the lengths, and DX those to the west.
// Offsets are in bytes. A row's cells lie from 32 to 288.

#define FOURS(do) do(32); do(64); do(96); do(128); do(160); do(192); do(224); do(256)

// STEP sets out to the cost of four steps, from the cells at i into those at x.
#define STEP(i, x, length, out) \
	VMOVUPD (i)(BX), out      \
	VADDPD  (x)(SI), out, out \
	VMULPD  length, out, out

#define OFFER(i, x, length, out) \
	STEP(i, x, length, out) \
	VADDPD (i)(AX), out, out

// LOWER stores the lesser of the offers and the distances at x, and gathers in
// Y7 the bits that changed. The minimum keeps its first operand against a NaN.
#define LOWER(x, offers) \
	VMOVUPD (x)(DI), Y2        \
	VMINPD  Y2, offers, offers \
	VMOVUPD offers, (x)(DI)    \
	VPXOR   offers, Y2, Y2     \
	VPOR    Y2, Y7, Y7

#define STRAIGHT(x) OFFER(x, x, (x)(CX), Y0); LOWER(x, Y0)

// func relaxStraightAVX2(distance, enter, from, leave, length *Row) bool
TEXT ·relaxStraightAVX2(SB), NOSPLIT, $0-41
	MOVQ         distance+0(FP), DI
	MOVQ         enter+8(FP), SI
	MOVQ         from+16(FP), AX
	MOVQ         leave+24(FP), BX
	MOVQ         length+32(FP), CX
	VPXOR        Y7, Y7, Y7
	FOURS(STRAIGHT)
	VPTEST       Y7, Y7
	SETNE        ret+40(FP)
	VZEROUPPER
	RET

#define DIAGONAL(x) \
	OFFER(x-8, x, (x)(CX), Y0)   \
	OFFER(x+8, x, (x+8)(DX), Y1) \
	VMINPD (x)(DI), Y1, Y1       \
	VMINPD Y1, Y0, Y0            \
	LOWER(x, Y0)

// func relaxDiagonalAVX2(distance, enter, from, leave, east, west *Row) bool
TEXT ·relaxDiagonalAVX2(SB), NOSPLIT, $0-49
	MOVQ   distance+0(FP), DI
	MOVQ   enter+8(FP), SI
	MOVQ   from+16(FP), AX
	MOVQ   leave+24(FP), BX
	MOVQ   east+32(FP), CX
	MOVQ   west+40(FP), DX
	VPXOR  Y7, Y7, Y7
	FOURS(DIAGONAL)
	VPTEST Y7, Y7
	SETNE  ret+48(FP)
	VZEROUPPER
	RET

// PRICE keeps on the stack the costs of the steps into four cells from the left
// and from the right, and gathers in Y7 whether any of them lowers a distance.
#define PRICE(x) \
	STEP(x-8, x, (x)(CX), Y0)   \
	STEP(x+8, x, (x+8)(DX), Y1) \
	VMOVUPD Y0, (x-32)(R8)      \
	VMOVUPD Y1, (x+224)(R8)     \
	VADDPD  (x-8)(DI), Y0, Y0   \
	VADDPD  (x+8)(DI), Y1, Y1   \
	VMINPD  Y0, Y1, Y0          \
	VCMPPD  $1, (x)(DI), Y0, Y0 \
	VPOR    Y0, Y7, Y7

// CARRY takes the distance in X0 one cell to the right, and that in X1 one to
// the left. Each is a chain of sums, so the two hide each other's latency.
#define CARRY(i) \
	VADDSD (i)(R8), X0, X0     \
	VADDSD (504-(i))(R8), X1, X1 \
	VMINSD (32+i)(DI), X0, X0  \
	VMINSD (280-(i))(DI), X1, X1 \
	VMOVSD X0, (32+i)(DI)      \
	VMOVSD X1, (280-(i))(DI)

#define CARRY4(x) CARRY(x-32); CARRY(x-24); CARRY(x-16); CARRY(x-8)

// func relaxAlongAVX2(distance, enter, leave, east, west *Row) bool
TEXT ·relaxAlongAVX2(SB), NOSPLIT, $544-41
	MOVQ         distance+0(FP), DI
	MOVQ         enter+8(FP), SI
	MOVQ         leave+16(FP), BX
	MOVQ         east+24(FP), CX
	MOVQ         west+32(FP), DX
	LEAQ         31(SP), R8
	ANDQ         $-32, R8
	VPXOR        Y7, Y7, Y7
	FOURS(PRICE)
	VPTEST       Y7, Y7
	SETNE        ret+40(FP)
	JEQ          settled
	VMOVSD       24(DI), X0
	VMOVSD       288(DI), X1
	FOURS(CARRY4)

settled:
	VZEROUPPER
	RET

// TIGHT shifts four more results into DX, and gathers in Y7 the level steps. An
// infinite distance is first made NaN, which fails every comparison.
#define TIGHT(x) \
	OFFER(x, x, (x)(CX), Y0)     \
	VMOVUPD   (x)(DI), Y1        \
	VSUBPD    Y1, Y1, Y2         \
	VADDPD    Y2, Y1, Y1         \
	VSUBPD    Y1, Y0, Y0         \
	VCMPPD    $2, Y6, Y0, Y0     \
	VCMPPD    $2, (x)(AX), Y1, Y1 \
	VPAND     Y0, Y1, Y1         \
	VPOR      Y1, Y7, Y7         \
	VMOVMSKPD Y0, R8             \
	SHLL      $4, DX             \
	ORL       R8, DX

// func markTightAVX2(marks *[Width]uint8, mark uint8, distance, enter, from, leave, length *[Width]float64, slack float64) bool
TEXT ·markTightAVX2(SB), NOSPLIT, $0-65
	MOVQ         distance+16(FP), DI
	MOVQ         enter+24(FP), SI
	MOVQ         from+32(FP), AX
	MOVQ         leave+40(FP), BX
	MOVQ         length+48(FP), CX
	VBROADCASTSD slack+56(FP), Y6
	VPXOR        Y7, Y7, Y7
	TIGHT(224); TIGHT(192); TIGHT(160); TIGHT(128); TIGHT(96); TIGHT(64); TIGHT(32); TIGHT(0)
	VPTEST       Y7, Y7
	SETNE        ret+64(FP)

	// Deposit each eight of the 32 bits in as many bytes, and multiply by the mark.
	MOVQ    marks+0(FP), DI
	MOVBLZX mark+8(FP), BX
	MOVQ    $0x0101010101010101, SI

#define DEPOSIT(x) PDEPQ SI, DX, AX; IMULQ BX, AX; ORQ AX, (x)(DI); SHRL $8, DX

	DEPOSIT(0); DEPOSIT(8); DEPOSIT(16); DEPOSIT(24)
	VZEROUPPER
	RET

// walkAVX2 does the operations of moves.WalkBy, in the same order.
//
// func walkAVX2(there, back, from, to *[Width]float64, doublings, best float64, constants *[10][4]float64)
TEXT ·walkAVX2(SB), NOSPLIT, $0-56
	MOVQ         there+0(FP), DI
	MOVQ         back+8(FP), SI
	MOVQ         from+16(FP), AX
	MOVQ         to+24(FP), BX
	VBROADCASTSD doublings+32(FP), Y8
	VBROADCASTSD best+40(FP), Y9
	MOVQ         constants+48(FP), DX
	VPCMPEQD     Y10, Y10, Y10
	VPSRLQ       $1, Y10, Y10 // all but the sign
	VMOVUPD      256(DX), Y11
	XORL         CX, CX

four:
	VMOVUPD   (BX)(CX*1), Y0
	VSUBPD    (AX)(CX*1), Y0, Y0 // rise
	VANDPD    Y10, Y0, Y1
	VMULPD    Y8, Y1, Y1
	VMINPD    (DX), Y1, Y1       // steep
	VADDPD    32(DX), Y1, Y2     // whole
	VSUBPD    32(DX), Y2, Y3
	VSUBPD    Y3, Y1, Y1
	VMULPD    64(DX), Y1, Y1     // r
	VMULPD    Y1, Y1, Y3         // z
	VMULPD    96(DX), Y3, Y4
	VADDPD    128(DX), Y4, Y4
	VMULPD    Y3, Y4, Y4
	VADDPD    160(DX), Y4, Y4    // even
	VADDPD    192(DX), Y3, Y5
	VMULPD    Y3, Y5, Y5
	VADDPD    224(DX), Y5, Y5
	VMULPD    Y1, Y5, Y5         // odd
	VADDPD    Y5, Y4, Y1
	VSUBPD    Y5, Y4, Y4
	VDIVPD    Y4, Y1, Y1
	VPSLLQ    $52, Y2, Y2
	VPADDQ    Y2, Y1, Y1         // e
	VDIVPD    Y1, Y11, Y3
	VMULPD    288(DX), Y1, Y2
	VMAXPD    Y3, Y2, Y2
	VMULPD    Y9, Y2, Y2         // down
	VMULPD    Y11, Y1, Y1
	VMULPD    Y9, Y1, Y1         // up
	VBLENDVPD Y0, Y2, Y1, Y3
	VBLENDVPD Y0, Y1, Y2, Y4
	VMOVUPD   Y3, (DI)(CX*1)
	VMOVUPD   Y4, (SI)(CX*1)
	ADDL      $32, CX
	CMPL      CX, $256
	JNE       four
	VZEROUPPER
	RET
