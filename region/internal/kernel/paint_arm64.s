//go:build !purego

#include "textflag.h"

// For each eight cells, it loads the labels from the first cell's run on, and looks
// up each byte of the output in those. The lookup gives 0 past the table's end, which
// blanks the cells that are not set. A word that is empty or inside a run is plain stores.
//
// func paintRunsVector(dst, labels *uint32, cells, starts *uint64, words int) (rank int)
TEXT ·paintRunsVector(SB), NOSPLIT, $0-48
	MOVD  dst+0(FP), R0
	MOVD  labels+8(FP), R1
	MOVD  cells+16(FP), R2
	MOVD  starts+24(FP), R3
	MOVD  words+32(FP), R4
	MOVD  $·paintTables(SB), R5 // rank
	ADD   $2048, R5, R6         // keep
	VMOVQ $0x0101010100000000, $0x0303030302020202, V16 // the cell of each output byte
	VMOVQ $0x0505050504040404, $0x0707070706060606, V17
	VMOVQ $0x0302010003020100, $0x0302010003020100, V18 // its place in a label
	VMOVI $0x80, V19.B16

word:
	MOVD.P 8(R2), R7
	MOVD.P 8(R3), R8
	ADD    $1, R7, R9
	ORR    R9>>1, R8, R9
	CBZ    R9, plain
	MOVD   $8, R9

eight:
	AND    $255, R7, R10
	AND    $255, R8, R11
	MOVD   (R5)(R11<<3), R12
	FMOVD  (R6)(R10<<3), F1
	AND    $1, R8, R11
	ADD    R11<<2, R1
	VLD1   (R1), [V2.B16, V3.B16]
	LSL    $2, R12
	ADD    R12>>56, R1
	FMOVD  R12, F0
	VBIF   V1.B16, V19.B16, V0.B16
	VTBL   V16.B16, [V0.B16], V4.B16
	VTBL   V17.B16, [V0.B16], V5.B16
	VORR   V18.B16, V4.B16, V4.B16
	VORR   V18.B16, V5.B16, V5.B16
	VTBL   V4.B16, [V2.B16, V3.B16], V4.B16
	VTBL   V5.B16, [V2.B16, V3.B16], V5.B16
	VST1.P [V4.B16, V5.B16], 32(R0)
	LSR    $8, R7
	LSR    $8, R8
	SUB    $1, R9
	CBNZ   R9, eight
	B      next

plain:
	MOVWU  (R1), R9
	AND    R7, R9
	VDUP   R9, V0.S4
	VDUP   R9, V1.S4
	VDUP   R9, V2.S4
	VDUP   R9, V3.S4
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)

next:
	SUB  $1, R4
	CBNZ R4, word
	MOVD labels+8(FP), R9
	SUB  R9, R1
	LSR  $2, R1
	MOVD R1, rank+40(FP)
	RET
