//go:build !purego

#include "textflag.h"

// For each byte of half a tile, its row: the byte of Visit.Cells that it obeys.
DATA visitRows<>+0(SB)/8, $0x0000000000000000
DATA visitRows<>+8(SB)/8, $0x0101010101010101
DATA visitRows<>+16(SB)/8, $0x0202020202020202
DATA visitRows<>+24(SB)/8, $0x0303030303030303
GLOBL visitRows<>(SB), RODATA|NOPTR, $32

// Each byte of the tile gets a copy of its row's bits and tests its own. The
// result blends the value into the tile, half a tile at a time.
//
// func paintBytesAVX2(tiles *byteTile, bases *int32, tileCount int, visits *Visit, visitCount int) (late int)
TEXT ·paintBytesAVX2(SB), NOSPLIT, $0-48
	MOVQ         tiles+0(FP), DI
	MOVQ         bases+8(FP), BX
	MOVQ         tileCount+16(FP), DX
	MOVQ         visits+24(FP), SI
	MOVQ         visitCount+32(FP), CX
	MOVQ         SI, R10                // where the next late visit goes
	VMOVDQU      visitRows<>(SB), Y4
	MOVQ         $0x8040201008040201, AX
	VMOVQ        AX, X5
	VPBROADCASTQ X5, Y5

visit:
	CMPQ       CX, $16
	JBE        fetched
	MOVL       264(SI), AX // the tile 16 visits ahead
	PREFETCHT0 (BX)(AX*4)
	SHLQ       $6, AX
	PREFETCHT0 (DI)(AX*1)

fetched:
	MOVL    8(SI), AX
	CMPQ    AX, DX
	JAE     outOfRange
	MOVL    12(SI), R8
	LEAL    -1(R8), R9
	CMPL    R9, (BX)(AX*4)
	CMOVLGT (BX)(AX*4), R9
	MOVL    R9, (BX)(AX*4)
	SUBL    R9, R8
	CMPL    R8, $255
	JA      tooLate

	SHLQ         $6, AX
	VMOVD        R8, X2
	VPBROADCASTB X2, Y2
	VPBROADCASTD (SI), Y0
	VPBROADCASTD 4(SI), Y1
	VPSHUFB      Y4, Y0, Y0
	VPSHUFB      Y4, Y1, Y1
	VPANDN       Y5, Y0, Y0
	VPANDN       Y5, Y1, Y1
	VPCMPEQB     Y5, Y0, Y0               // 255 in the bytes that stay
	VPCMPEQB     Y5, Y1, Y1
	VPBLENDVB    Y0, (DI)(AX*1), Y2, Y0
	VPBLENDVB    Y1, 32(DI)(AX*1), Y2, Y1
	VMOVDQU      Y0, (DI)(AX*1)
	VMOVDQU      Y1, 32(DI)(AX*1)

next:
	ADDQ $16, SI
	DECQ CX
	JNZ  visit
	SUBQ visits+24(FP), R10
	SHRQ $4, R10
	MOVQ R10, late+40(FP)
	VZEROUPPER
	RET

tooLate:
	VMOVDQU (SI), X0
	VMOVDQU X0, (R10)
	ADDQ    $16, R10
	JMP     next

outOfRange:
	MOVQ $-1, late+40(FP)
	VZEROUPPER
	RET

// Eight bytes widen to eight lanes. Comparing them with 0 gives the -1.
//
// func addTileRowAVX2(dst *int32, bytes *uint8, bases *int32, tiles int)
TEXT ·addTileRowAVX2(SB), NOSPLIT, $0-32
	MOVQ  dst+0(FP), DI
	MOVQ  bytes+8(FP), SI
	MOVQ  bases+16(FP), BX
	MOVQ  tiles+24(FP), CX
	VPXOR Y3, Y3, Y3

tile:
	VPMOVZXBD    (SI), Y0
	VPBROADCASTD (BX), Y1
	VPCMPEQD     Y3, Y0, Y2
	VPADDD       Y1, Y0, Y0
	VPOR         Y2, Y0, Y0
	VPADDD       (DI), Y0, Y0
	VMOVDQU      Y0, (DI)
	ADDQ         $32, DI
	ADDQ         $64, SI
	ADDQ         $4, BX
	DECQ         CX
	JNZ          tile
	VZEROUPPER
	RET
