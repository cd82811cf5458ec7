package simd

import "encoding/binary"

// An entry of a decoding table has, from its lowest bit: 8 bits for the length
// of the code and its extra bits, 4 for the length of the code alone, flags, and
// from bit 16 the literal, or the least length or distance. A link has instead
// the bits of the root, the bits of a subtable, and where that starts.
const (
	EntryLiteral = 1 << 31
	EntryEnd     = entryRare | 1<<13
	EntryLink    = entryRare | 1<<14
	EntryInvalid = entryRare
	entryRare    = 1 << 15

	// The bits that index the root of each table.
	LengthRootBits   = 11
	DistanceRootBits = 8
)

// InflateSlack is how far beyond its limits Inflater.Run may read and write.
const InflateSlack = 320

// Inflater is the inner loop of Deflate: it decodes the symbols of one block.
type Inflater struct {
	// Bits holds Count bits of input, the next one lowest. Any bits above those
	// must be the ones that start at In[Taken].
	Bits    uint64
	Count   int
	Taken   int // of In
	Written int // of Out, all of which a match may repeat
	In, Out []byte
	// A link must point within its table.
	Lengths   [1<<LengthRootBits + 144<<(15-LengthRootBits)]uint32
	Distances [1<<DistanceRootBits + 16<<(15-DistanceRootBits)]uint32
}

// Stop says why Run returned.
type Stop int

const (
	AtLimit Stop = iota
	AtEnd
	AtFault
)

// Run decodes until the block ends, or Taken or Written has passed its limit.
func (f *Inflater) Run(inLimit, outLimit int) Stop {
	if f.Taken > inLimit || f.Written > outLimit {
		return AtLimit
	}
	_, _ = f.In[f.Taken:][inLimit-f.Taken+InflateSlack-1], f.Out[f.Written:][outLimit-f.Written+InflateSlack-1]
	if vector {
		return inflateAVX2(f, inLimit, outLimit)
	}
	return f.runGo(inLimit, outLimit)
}

func (f *Inflater) runGo(inLimit, outLimit int) Stop {
	bits, count, taken, written, out := f.Bits, uint32(f.Count), f.Taken, f.Written, f.Out
	stop := AtLimit
	for taken <= inLimit && written <= outLimit {
		// Top up to 56 bits or more, which is enough for a length and a distance.
		bits |= binary.LittleEndian.Uint64(f.In[taken:]) << (count & 63)
		taken, count = taken+int(63-count)>>3, count|56
		e := f.Lengths[bits%(1<<LengthRootBits)]
		if e&EntryLiteral != 0 {
			for e&EntryLiteral != 0 && count >= 2*LengthRootBits {
				out[written] = byte(e >> 16)
				bits, count, written = bits>>(e&63), count-e&63, written+1
				e = f.Lengths[bits%(1<<LengthRootBits)]
			}
			continue
		}
		if e&entryRare != 0 {
			if e&EntryLink == EntryLink {
				bits, count = bits>>LengthRootBits, count-LengthRootBits
				e = f.Lengths[e>>16+uint32(bits)&(1<<(e>>8&15)-1)]
			}
			if e&(EntryLiteral|entryRare) != 0 {
				if bits, count = bits>>(e&63), count-e&63; e&EntryLiteral != 0 {
					out[written] = byte(e >> 16)
					written++
					continue
				}
				if stop = AtFault; e&EntryEnd == EntryEnd {
					stop = AtEnd
				}
				break
			}
		}
		length := entryValue(e, bits)
		bits, count = bits>>(e&63), count-e&63
		if e = f.Distances[bits%(1<<DistanceRootBits)]; e&EntryLink == EntryLink {
			bits, count = bits>>DistanceRootBits, count-DistanceRootBits
			e = f.Distances[e>>16+uint32(bits)&(1<<(e>>8&15)-1)]
		}
		from := written - entryValue(e, bits)
		bits, count = bits>>(e&63), count-e&63
		if e&entryRare != 0 || from < 0 {
			stop = AtFault
			break
		}
		end := written + length
		if written-from >= 16 {
			for ; written < end; from, written = from+16, written+16 {
				*(*[16]byte)(out[written:]) = *(*[16]byte)(out[from:])
			}
		}
		for written < end {
			written += copy(out[written:end], out[from:written])
		}
		written = end
	}
	f.Bits, f.Count, f.Taken, f.Written = bits, int(count), taken, written
	return stop
}

func entryValue(e uint32, bits uint64) int {
	return int(e>>16) + int(bits&(1<<(e&63)-1)>>(e>>8&15))
}
