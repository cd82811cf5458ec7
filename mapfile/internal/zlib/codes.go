package zlib

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/internal/simd"
)

const longestCode = 15

// smallOrder is the order in which a block gives the small code, in which the
// lengths of its other codes are written.
var smallOrder = [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// fixedLengths are those of the 288 and 32 codes of a block that brings none.
var fixedLengths = slices.Concat(bytes.Repeat([]byte{8}, 144), bytes.Repeat([]byte{9}, 112),
	bytes.Repeat([]byte{7}, 24), bytes.Repeat([]byte{8}, 8), bytes.Repeat([]byte{5}, 32))

// The entries of each alphabet's symbols, lacking the length of their codes.
var lengthEntries, distanceEntries = func() (lengths [288]uint32, distances [32]uint32) {
	for literal := range uint32(256) {
		lengths[literal] = simd.EntryLiteral | literal<<16
	}
	// After the first few symbols, every group has one extra bit more.
	ranges := func(entries []uint32, least, group int) {
		for i := range entries {
			extra := max(i/group-1, 0)
			entries[i], least = uint32(least<<16|extra), least+1<<extra
		}
	}
	ranges(lengths[257:285], 3, 4)
	ranges(distances[:30], 1, 2)
	lengths[256], lengths[285] = simd.EntryEnd, 258<<16
	lengths[286], lengths[287], distances[30], distances[31] = simd.EntryInvalid, simd.EntryInvalid, simd.EntryInvalid, simd.EntryInvalid
	return lengths, distances
}()

// readCodes reads the lengths of a block's codes, which are coded themselves.
func (r *Reader) readCodes() error {
	const rootBits = 7
	first, second, small := 257+int(r.take(5)), 1+int(r.take(5)), 4+int(r.take(4))
	var smallLengths [19]uint8
	for _, symbol := range smallOrder[:small] {
		smallLengths[symbol] = uint8(r.take(3))
	}
	var table [1 << rootBits]uint32
	if first > 286 || second > 30 || !buildTable(table[:], rootBits, smallLengths[:], lengthEntries[:]) {
		return errCorrupt
	}
	var all [286 + 30]uint8
	lengths := all[:first+second]
	for i := 0; i < len(lengths); {
		entry := table[r.peek()%(1<<rootBits)]
		r.take(int(entry & 15))
		length, times := uint8(entry>>16), 1
		switch {
		case entry == simd.EntryInvalid || length == 16 && i == 0:
			return errCorrupt
		case length == 16:
			length, times = lengths[i-1], 3+int(r.take(2))
		case length == 17:
			length, times = 0, 3+int(r.take(3))
		case length == 18:
			length, times = 0, 11+int(r.take(7))
		}
		if i+times > len(lengths) {
			return errCorrupt
		}
		for end := i + times; i < end; i++ {
			lengths[i] = length
		}
	}
	return r.useCodes(lengths, first)
}

func (r *Reader) useCodes(lengths []uint8, first int) error {
	if !buildTable(r.Lengths[:], simd.LengthRootBits, lengths[:first], lengthEntries[:]) ||
		!buildTable(r.Distances[:], simd.DistanceRootBits, lengths[first:], distanceEntries[:]) {
		return errCorrupt
	}
	return nil
}

// buildTable fills the table of the canonical code with these lengths. It reports
// whether they make a code: one that uses every pattern of bits, or has no symbol,
// or one of one bit. So a subtable has two symbols or more, which bounds their number.
func buildTable(table []uint32, rootBits int, lengths []uint8, entries []uint32) bool {
	var counts, starts [longestCode + 2]int
	for _, length := range lengths {
		counts[length&longestCode]++
	}
	used, longest := 0, 0
	for length := 1; length <= longestCode; length++ {
		used, starts[length+1] = used+counts[length]<<(longestCode-length), starts[length]+counts[length]
		if counts[length] > 0 {
			longest = length
		}
	}
	if full := 1 << longestCode; used > full || used < full && longest > 1 {
		return false
	}
	var sorted [288]uint16
	for symbol, length := range lengths {
		if length != 0 {
			sorted[starts[length]] = uint16(symbol)
			starts[length]++
		}
	}

	// Codes arrive lowest bit first, so they index the table reversed. The root
	// doubles for each length, which repeats the entries of the shorter codes.
	table[0] = simd.EntryInvalid
	symbols, code := sorted[:], uint16(0) // code is aligned to the left
	for length := 1; length <= rootBits; length++ {
		copy(table[1<<(length-1):], table[:1<<(length-1)])
		for _, symbol := range symbols[:counts[length]] {
			table[bits.Reverse16(code)] = entries[symbol] + uint32(length)*0x101
			code += 1 << (16 - length)
		}
		symbols = symbols[counts[length]:]
	}
	subBits, free := longest-rootBits, 1<<rootBits
	for length := rootBits + 1; length <= longest; length++ {
		for _, symbol := range symbols[:counts[length]] {
			reversed := int(bits.Reverse16(code))
			if reversed>>rootBits == 0 {
				table[reversed] = simd.EntryLink | uint32(free<<16|subBits<<8|rootBits)
				free += 1 << subBits
			}
			for i := free - 1<<subBits + reversed>>rootBits; i < free; i += 1 << (length - rootBits) {
				table[i] = entries[symbol] + uint32(length-rootBits)*0x101
			}
			code += 1 << (16 - length)
		}
		symbols = symbols[counts[length]:]
	}
	return true
}
