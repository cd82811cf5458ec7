//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// This is runGo with the next entry looked up before it is needed, so that the
// load overlaps the top-up and the copy. A match is copied 32 bytes at a time,
// past its end; one that repeats fewer than 16 bytes is a shuffle of them.

#define entry AX
#define state BX
#define before CX // bits, as they were before the entry was consumed
#define in SI
#define out DI
#define inEnd R8
#define outEnd R9
#define outStart R10
#define bits R11
#define count R12 // only the low byte means anything
#define length R13
#define distance R14

#define TOP_UP \
	SHLXQ count, (in), DX; \
	ORQ   DX, bits;        \
	MOVL  count, DX;       \
	NOTL  DX;              \
	ANDL  $56, DX;         \
	SHRL  $3, DX;          \
	ADDQ  DX, in;          \
	ORL   $56, count

#define LOOK_UP(table, rootBits) \
	MOVL bits, entry;               \
	ANDL $((1<<rootBits)-1), entry; \
	MOVL table(state)(entry*4), entry

#define FOLLOW_LINK(table) \
	MOVL  entry, DX;    \
	SHRL  $8, DX;       \
	ANDL  $15, DX;      \
	BZHIL DX, bits, DX; \
	SHRL  $16, entry;   \
	ADDL  DX, entry;    \
	MOVL  table(state)(entry*4), entry

#define CONSUME \
	MOVQ  bits, before;      \
	SHRXQ entry, bits, bits; \
	SUBL  entry, count

#define VALUE(result) \
	BZHIQ entry, before, before; \
	RORXL $8, entry, DX;         \
	SHRXQ DX, before, result;    \
	SHRL  $16, entry;            \
	ADDQ  entry, result

#define PUT_LITERAL \
	SHRL $16, entry; \
	MOVB AL, (out);  \
	INCQ out;        \
	LOOK_UP(Inflater_Lengths, const_LengthRootBits)

// func inflateAVX2(f *Inflater, inLimit, outLimit int) Stop
TEXT ·inflateAVX2(SB), NOSPLIT, $0-32
	MOVQ f+0(FP), state
	MOVQ Inflater_In(state), in
	MOVQ inLimit+8(FP), inEnd
	ADDQ in, inEnd
	ADDQ Inflater_Taken(state), in
	MOVQ Inflater_Out(state), outStart
	MOVQ outLimit+16(FP), outEnd
	ADDQ outStart, outEnd
	MOVQ Inflater_Written(state), out
	ADDQ outStart, out
	MOVQ Inflater_Bits(state), bits
	MOVQ Inflater_Count(state), count
	TOP_UP
	LOOK_UP(Inflater_Lengths, const_LengthRootBits)
	JMP  symbol

	// Of 56 bits, two literals take 22 and a length 20, which leaves a root's worth.
	PCALIGN $32

next:
	CMPQ in, inEnd
	JHI  limit
	CMPQ out, outEnd
	JHI  limit

symbol:
	CONSUME
	TESTL entry, entry
	JPL   match
	PUT_LITERAL
	CONSUME
	TESTL entry, entry
	JPL   match
	PUT_LITERAL
	CONSUME
	TESTL entry, entry
	JPL   match

lastLiteral:
	PUT_LITERAL
	TOP_UP
	JMP next

match:
	TESTL $const_entryRare, entry
	JNZ   rareLength

haveLength:
	VALUE(length)
	LOOK_UP(Inflater_Distances, const_DistanceRootBits)
	TOP_UP
	TESTL $const_entryRare, entry
	JNZ   rareDistance

haveDistance:
	CONSUME
	VALUE(distance)
	LOOK_UP(Inflater_Lengths, const_LengthRootBits)
	TOP_UP
	MOVQ out, DX
	MOVQ out, CX
	ADDQ length, out
	SUBQ distance, CX
	CMPQ CX, outStart
	JLT  fault
	CMPQ distance, $32
	JCS  near

far:
	VMOVDQU (CX), Y0
	VMOVDQU Y0, (DX)
	ADDQ    $32, CX
	ADDQ    $32, DX
	CMPQ    DX, out
	JCS     far
	JMP     next

near:
	CMPQ           distance, $16
	JCC            halves
	LEAQ           ·repeats(SB), length
	SHLQ           $6, distance
	VBROADCASTI128 (CX), Y0
	VPSHUFB        (length)(distance*1), Y0, Y0
	MOVBLZX        32(length)(distance*1), CX

repeat:
	VMOVDQU Y0, (DX)
	ADDQ    CX, DX
	CMPQ    DX, out
	JCS     repeat
	JMP     next

halves:
	VMOVDQU (CX), X0
	VMOVDQU X0, (DX)
	ADDQ    $16, CX
	ADDQ    $16, DX
	CMPQ    DX, out
	JCS     halves
	JMP     next

rareLength:
	BTL   $14, entry
	JCC   endOrFault
	FOLLOW_LINK(Inflater_Lengths)
	CONSUME
	TESTL entry, entry
	JMI   lastLiteral
	TESTL $const_entryRare, entry
	JZ    haveLength

endOrFault:
	BTL  $13, entry
	JCC  fault
	MOVQ $const_AtEnd, AX
	JMP  done

rareDistance:
	BTL   $14, entry
	JCC   fault
	CONSUME
	FOLLOW_LINK(Inflater_Distances)
	TESTL $const_entryRare, entry
	JZ    haveDistance

fault:
	MOVQ $const_AtFault, AX
	JMP  done

limit:
	MOVQ $const_AtLimit, AX

done:
	MOVQ AX, ret+24(FP)
	MOVQ bits, Inflater_Bits(state)
	ANDL $63, count
	MOVQ count, Inflater_Count(state)
	SUBQ Inflater_In(state), in
	MOVQ in, Inflater_Taken(state)
	SUBQ outStart, out
	MOVQ out, Inflater_Written(state)
	VZEROUPPER
	RET
