package zlib

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/internal/simd"
)

// Header starts a stream.
const Header = "\x78\x01"

const (
	shortestMatch = 4
	longestMatch  = 258
	hashBits      = 13
	// blockTokens is about how many tokens share a set of codes.
	blockTokens = 1 << 16
	// lookBytes bounds a match, and so the tokens that one step adds.
	lookBytes = 1 << 20
)

// Shape gives the bytes in a cell and in a row of the data to compress.
type Shape struct{ Cell, Row int }

// Writer compresses pieces of a map, each on its own. The zero value is ready.
//
// A cell of a map is most often the one to its left or the one above it. So those
// two matches are tried first, and a table of recent text only if both fail.
type Writer struct {
	block
	recent [1 << hashBits]uint32 // where four bytes with that hash were last seen
}

// AppendStream appends data to dst as a whole stream.
func (w *Writer) AppendStream(dst, data []byte, s Shape) []byte {
	return AppendEnd(w.AppendPiece(append(dst, Header...), data, s), simd.Adler32(1, data))
}

// AppendEnd appends an empty last block, and the checksum of all the pieces.
func AppendEnd(dst []byte, sum uint32) []byte {
	return binary.BigEndian.AppendUint32(append(dst, 3, 0), sum)
}

// AppendPiece appends data to dst as Deflate blocks that end on a byte. Any
// number of pieces between Header and AppendEnd make a stream.
func (w *Writer) AppendPiece(dst, data []byte, s Shape) []byte {
	clear(w.recent[:])
	out := bitWriter{bytes: dst}
	for at := 0; at < len(data); {
		at = w.tokenise(data[:min(len(data), at+lookBytes)], at, s)
		w.write(&out)
	}
	// An empty uncompressed block pads to a byte.
	out.put(0, 3)
	out.put(0, -out.count&7)
	return append(out.bytes, 0, 0, 0xff, 0xff)
}

// tokenise fills the block from data[at:], and returns where it stopped.
func (w *Writer) tokenise(data []byte, at int, s Shape) int {
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }
	for misses := 0; at < len(data) && len(w.tokens) < blockTokens; {
		if at >= s.Cell && at+shortestMatch <= len(data) {
			near, far, here := s.Cell, s.Row, word(at)
			if far > min(at, window) {
				far = near
			}
			found := here == word(at-near) || here == word(at-far)
			if !found {
				slot := &w.recent[here*0x9e3779b1>>(32-hashBits)]
				back := uint32(at) - *slot
				*slot, near, far = uint32(at), int(back), int(back)
				found = back-1 < window && near <= at && here == word(at-near)
			}
			if found {
				length, farLength := simd.Matches(data, at, near, far)
				if farLength > length {
					length, near = farLength, far
				}
				at, misses = at+w.addMatch(length, near), 0
				continue
			}
		}
		// Look less often where nothing repeats.
		end := min(at+1+min(misses>>5, 32), len(data))
		for _, literal := range data[at:end] {
			w.tokens = append(w.tokens, token(literal)|noDistance<<distanceShift)
			w.lengthCounts[literal]++
		}
		at, misses = end, misses+1
	}
	return at
}

// token is a symbol of lengths in 9 bits, its extra bits in 5, a symbol of
// distances in 5, and its extra bits in 13.
type token uint32

const (
	lengthExtraShift   = 9
	distanceShift      = 14
	distanceExtraShift = 19
	// noDistance is the unused symbol, and takes no bits.
	noDistance = 30
)

// lengthTokens gives the first half of the token for each length.
var lengthTokens = func() (tokens [longestMatch + 1]token) {
	for symbol := 257; symbol <= 285; symbol++ {
		least := lengthEntries[symbol] >> 16
		for extra := range tokens[least:] {
			tokens[int(least)+extra] = token(symbol | extra<<lengthExtraShift)
		}
	}
	return tokens
}()

type block struct {
	tokens         []token
	lengthCounts   [286]uint32
	distanceCounts [30]uint32
}

// addMatch returns how much of the match it took: all but perhaps a few bytes.
func (b *block) addMatch(length, distance int) (taken int) {
	extraBits := max(bits.Len(uint(distance-1))-2, 0)
	symbol := 2*extraBits + (distance-1)>>extraBits
	half := token(symbol<<distanceShift | (distance-1)&(1<<extraBits-1)<<distanceExtraShift)
	for length-taken >= shortestMatch {
		part := min(length-taken, longestMatch)
		b.tokens = append(b.tokens, lengthTokens[part]|half)
		b.lengthCounts[lengthTokens[part]%(1<<lengthExtraShift)]++
		b.distanceCounts[symbol]++
		taken += part
	}
	return taken
}

// write writes the block with codes made for it, and empties it.
func (b *block) write(out *bitWriter) {
	const endOfBlock = 256
	b.tokens = append(b.tokens, endOfBlock|noDistance<<distanceShift)
	b.lengthCounts[endOfBlock]++
	lengths, distances := huffman(b.lengthCounts[:], longestCode), huffman(b.distanceCounts[:], longestCode)
	out.putCodes(lengths, distances)

	// Each entry has the code, its length, and the length with the extra bits.
	var table [512 + 32]struct {
		bits          uint16
		length, total uint8
	}
	fill := func(at int, codes []code, entries []uint32) {
		for i, c := range codes {
			table[at+i].bits, table[at+i].length, table[at+i].total = c.bits, c.length, c.length+uint8(entries[i])
		}
	}
	fill(0, lengths, lengthEntries[:])
	fill(512, distances, distanceEntries[:])
	at, pending, count := len(out.bytes), out.pending, uint8(out.count)
	bytes := slices.Grow(out.bytes, 6*len(b.tokens)+8)
	bytes = bytes[:cap(bytes)]
	for _, t := range b.tokens {
		l, d := &table[t%512], &table[512+t>>distanceShift%32]
		first := uint64(l.bits) | uint64(t>>lengthExtraShift%32)<<(l.length&63)
		second := uint64(d.bits) | uint64(t>>distanceExtraShift)<<(d.length&63)
		pending |= (first | second<<(l.total&63)) << (count & 63)
		count += l.total + d.total
		binary.LittleEndian.PutUint64(bytes[at:], pending)
		at, pending, count = at+int(count/8), pending>>(count&56), count%8
	}
	out.bytes, out.pending, out.count = bytes[:at], pending, int(count)
	*b = block{tokens: b.tokens[:0]}
}
