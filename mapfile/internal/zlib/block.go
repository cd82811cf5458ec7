package zlib

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// token holds a literal, or 256 plus a length less three, in 9 bits; a symbol of
// distances in 5; and from bit 16 the extra bits of the distance.
type token uint32

const (
	heads         = 512
	lengthHead    = 256 - 3
	distanceShift = 9
	extraShift    = 16
	endOfBlock    = 256
	// noDistance is a symbol that Deflate does not use, and takes no bits.
	noDistance = 30
)

// headSymbols gives the symbol for the first 9 bits of a token.
var headSymbols = func() (symbols [heads]uint16) {
	for literal := range uint16(256) {
		symbols[literal] = literal
	}
	for symbol := uint16(endOfBlock + 1); symbol <= 285; symbol++ {
		for head := lengthHead + lengthEntries[symbol]>>16; head < heads; head++ {
			symbols[head] = symbol
		}
	}
	return symbols
}()

// distanceToken returns the part of a token that gives a distance.
func distanceToken(distance int) token {
	extraBits := max(bits.Len(uint(distance-1))-2, 0) & 31
	symbol := 2*extraBits + (distance-1)>>extraBits
	return token(symbol<<distanceShift | (distance-1)&(1<<extraBits-1)<<extraShift)
}

// block gathers the tokens that will share their codes.
type block struct {
	tokens         []token
	headCounts     [heads]uint32
	distanceCounts [32]uint32
}

func (b *block) addMatch(length int, distance token) {
	b.tokens = append(b.tokens, token(lengthHead+length)|distance)
	b.headCounts[uint(lengthHead+length)%heads]++
	b.distanceCounts[distance>>distanceShift%32]++
}

func (b *block) addLiterals(literals []byte) {
	tokens := b.tokens
	for _, literal := range literals {
		tokens = append(tokens, token(literal)|noDistance<<distanceShift)
		b.headCounts[literal]++
	}
	b.tokens = tokens
}

// tokenCodes has, for each part of a token, its bits and their count.
// The extra bits of a distance are to follow the length of its code.
type tokenCodes struct {
	heads     [heads]struct{ bits, count uint32 }
	distances [32]struct{ bits, length, count, _ uint32 }
}

// write writes the block with codes made for it, and empties it.
func (b *block) write(out *bitWriter) {
	counts := [286]uint32{endOfBlock: 1}
	for head, count := range b.headCounts {
		counts[headSymbols[head]] += count
	}
	lengths, distances := huffman(counts[:], longestCode), huffman(b.distanceCounts[:noDistance], longestCode)
	var codes tokenCodes
	for head, symbol := range headSymbols {
		c, entry, part := lengths[symbol], lengthEntries[symbol], &codes.heads[head]
		if part.bits, part.count = uint32(c.bits), uint32(c.length)+entry&0xff; symbol > endOfBlock {
			part.bits |= (uint32(head-lengthHead) - entry>>16) << c.length
		}
	}
	for symbol, c := range distances {
		part := &codes.distances[symbol]
		part.bits, part.length, part.count = uint32(c.bits), uint32(c.length), uint32(c.length)+distanceEntries[symbol]&0xff
	}
	out.putCodes(lengths, distances)
	out.putTokens(b.tokens, &codes)
	out.put(int(lengths[endOfBlock].bits), int(lengths[endOfBlock].length))
	*b = block{tokens: b.tokens[:0]}
}

// putTokens stores eight bytes after each token, which has at most 48 bits, and
// moves on by those that are whole.
func (w *bitWriter) putTokens(tokens []token, codes *tokenCodes) {
	at, pending, count := uint(len(w.bytes)), w.pending, uint32(w.count)
	bytes := slices.Grow(w.bytes, 6*len(tokens)+8)
	bytes = bytes[:cap(bytes):cap(bytes)]
	for _, t := range tokens {
		head, distance := &codes.heads[t%heads], &codes.distances[t>>distanceShift%32]
		pending |= (uint64(head.bits) | uint64(distance.bits|uint32(t>>extraShift)<<(distance.length&31))<<(head.count&63)) << (count & 63)
		count += head.count + distance.count
		binary.LittleEndian.PutUint64(bytes[at:at+8:at+8], pending)
		at, pending, count = at+uint(count/8), pending>>(count&56), count%8
	}
	w.bytes, w.pending, w.count = bytes[:at], pending, int(count)
}
