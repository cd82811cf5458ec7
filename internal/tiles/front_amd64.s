//go:build !purego

#include "textflag.h"

// This is spreadFour's loop line by line. It uses no vectors: it gains by keeping
// everything in registers, and by moving the rare work out of the way.
//
// SI is the head and DI the tail, as pointers; R8 is the queue's start. AX holds
// the cells of the visit, BX its next key, and DX points to its tile.

// REACH is Tile.reach for the cells in CX, all left, of the tile at R9.
#define REACH(key, merge, done) \
	MOVL  8(R9), R10         \
	CMPQ  R10, room+32(FP)   \
	JAE   stop               \
	XORQ  CX, (R9)           \
	SHLQ  $4, R10            \
	CMPQ  key, 8(R8)(R10*1)  \
	JEQ   merge              \
	MOVQ  CX, (DI)           \
	MOVQ  key, 8(DI)         \
	MOVQ  DI, R10            \
	SUBQ  R8, R10            \
	SHRQ  $4, R10            \
	MOVL  R10, 8(R9)         \
	ADDQ  $16, DI            \
	JMP   done               \
merge:                       \
	ORQ   CX, (R8)(R10*1)    \
	JMP   done

// func spreadFourAVX2(tiles *Tile, tileCount, stride int, visits *Visit, room, head, tail, end int) (newHead, newTail int)
TEXT ·spreadFourAVX2(SB), NOSPLIT, $32-80
	MOVQ visits+24(FP), R8
	MOVQ head+40(FP), SI
	MOVQ tail+48(FP), DI
	SHLQ $4, SI
	SHLQ $4, DI
	ADDQ R8, SI
	ADDQ R8, DI
	MOVQ end+56(FP), AX
	SHLQ $4, AX
	ADDQ R8, AX
	MOVQ AX, lastHead-8(SP)
	MOVQ room+32(FP), AX
	SHLQ $4, AX
	LEAQ -144(R8)(AX*1), AX
	MOVQ AX, lastTail-16(SP)
	MOVQ stride+16(FP), R12
	MOVQ tileCount+8(FP), AX
	SUBQ R12, AX
	SUBQ R12, AX
	SHLQ $4, AX
	MOVQ AX, inner-24(SP)
	MOVQ $0x100000000, AX
	MOVQ AX, step-32(SP)
	SHLQ $4, R12                    // a row of tiles, in bytes
	MOVQ R12, R13
	NEGQ R13
	MOVQ $0x0101010101010101, R14   // the west column
	MOVQ $0x8080808080808080, R15   // the east column
	JMP  test

	PCALIGN $32

visit:
	MOVQ  (SI), AX
	MOVQ  8(SI), BX
	MOVL  BX, DX
	ADDQ  step-32(SP), BX
	SHLQ  $4, DX
	LEAQ  (DX)(R13*1), CX
	CMPQ  CX, inner-24(SP)
	JAE   stop
	ADDQ  tiles+0(FP), DX

	ANDNQ AX, R15, CX
	ANDNQ AX, R14, R9
	SHRQ  $1, R9
	ADDQ  CX, CX
	ORQ   R9, CX
	MOVQ  AX, R9
	MOVQ  AX, R10
	SHLQ  $8, R9
	SHRQ  $8, R10
	ORQ   R9, R10
	ORQ   R10, CX
	ANDQ  (DX), CX
	JZ    east
	MOVQ  DX, R9
	REACH(BX, mergeOwn, east)

east:
	RORXQ $7, AX, CX
	ANDQ  R14, CX
	ANDQ  16(DX), CX
	JNZ   reachEast

west:
	RORXQ $57, AX, CX
	ANDQ  R15, CX
	ANDQ  -16(DX), CX
	JNZ   reachWest

south:
	MOVQ AX, CX
	SHRQ $56, CX
	ANDQ (DX)(R12*1), CX
	JNZ  reachSouth

north:
	SHLQ $56, AX
	ANDQ (DX)(R13*1), AX
	JNZ  reachNorth

next:
	ADDQ $16, SI

test:
	CMPQ SI, DI
	JAE  stop
	CMPQ SI, lastHead-8(SP)
	JAE  stop
	CMPQ DI, lastTail-16(SP)
	JBE  visit

stop:
	SUBQ R8, SI
	SUBQ R8, DI
	SHRQ $4, SI
	SHRQ $4, DI
	MOVQ SI, newHead+64(FP)
	MOVQ DI, newTail+72(FP)
	RET

reachEast:
	LEAQ 16(DX), R9
	LEAQ 1(BX), R11
	REACH(R11, mergeEast, west)

reachWest:
	LEAQ -16(DX), R9
	LEAQ -1(BX), R11
	REACH(R11, mergeWest, south)

reachSouth:
	LEAQ (DX)(R12*1), R9
	MOVQ BX, R11
	ADDQ stride+16(FP), R11
	REACH(R11, mergeSouth, north)

reachNorth:
	MOVQ AX, CX
	LEAQ (DX)(R13*1), R9
	MOVQ BX, R11
	SUBQ stride+16(FP), R11
	REACH(R11, mergeNorth, next)
