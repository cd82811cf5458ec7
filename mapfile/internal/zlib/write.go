package zlib

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/simd"
)

// Header starts a stream.
const Header = "\x78\x01"

const (
	shortestMatch = 4
	longestMatch  = 258
	hashBits      = 13
	longestSkip   = 64
	// blockTokens is about how many tokens share a set of codes.
	blockTokens = 1 << 16
)

// Shape gives the bytes in a cell and in a row of the data to compress.
type Shape struct{ Cell, Row int }

// Writer compresses pieces of a map, each on its own. The zero value is ready.
//
// A cell of a map is most often the one to its left or the one above it. So those
// two matches are tried first, and a table of recent text only if both fail.
type Writer struct {
	block
	left, above breaks
	recent      [1 << hashBits]uint32 // where four bytes with that hash were last seen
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
	if s.Row > window {
		s.Row = s.Cell
	}
	w.left.find(data, s.Cell)
	w.above.find(data, s.Row)
	out := bitWriter{bytes: dst}
	for at := 0; at < len(data); {
		at = w.tokenise(data, at, s)
		w.write(&out)
	}
	// An empty uncompressed block pads to a byte.
	out.put(0, 3)
	out.put(0, -out.count&7)
	return append(out.bytes, 0, 0, 0xff, 0xff)
}

// breaks has a bit for each byte, which is set where a match at some distance
// cannot go on. The length of a match is then a count of zeros.
type breaks []byte

func (b *breaks) find(data []byte, distance int) {
	first, end := min((distance+7)/8, len(data)/8), len(data)/8
	*b = mem.Resize(*b, end+8)
	for i := range first {
		(*b)[i] = 0xff
	}
	if first < end {
		simd.Differ((*b)[first:], data[8*first:], data[8*first-distance:])
	}
	binary.LittleEndian.PutUint64((*b)[end:], math.MaxUint64)
}

// sureBits is the most that glance can tell.
const sureBits = 56

func (b breaks) glance(at int) int {
	return bits.TrailingZeros64(binary.LittleEndian.Uint64(b[at>>3:])>>(at&7) | 1<<sureBits)
}

// length returns that of a match that is known to last sureBits.
func (b breaks) length(at int) int {
	for i := (at + sureBits) >> 3; ; i += 8 {
		if word := binary.LittleEndian.Uint64(b[i:]); word != 0 {
			return 8*i + bits.TrailingZeros64(word) - at
		}
	}
}

// tokenise fills the block from data[at:], and returns where it stopped.
func (w *Writer) tokenise(data []byte, at int, s Shape) int {
	left, above := w.left, w.above
	fromLeft, fromAbove := distanceToken(s.Cell), distanceToken(s.Row)
	for misses := 0; at < len(data) && len(w.tokens) < blockTokens; {
		length, other := left.glance(at), above.glance(at)
		if max(length, other) == sureBits {
			if length == sureBits {
				length = left.length(at)
			}
			if other == sureBits {
				other = above.length(at)
			}
		}
		from := fromLeft
		if other > length {
			length, from = other, fromAbove
		}
		if length < shortestMatch {
			length, from = w.recall(data, at)
		}
		if length >= shortestMatch {
			for ; length > longestMatch; at, length = at+longestMatch, length-longestMatch {
				w.addMatch(longestMatch, from)
			}
			if length >= shortestMatch {
				w.addMatch(length, from)
				at += length
			}
			misses = 0
			continue
		}
		// Look less often where nothing repeats.
		end := min(at+min(s.Cell, 2)+min(misses>>3, longestSkip), len(data))
		w.addLiterals(data[at:end])
		at, misses = end, misses+1
	}
	return at
}

// recall returns the match with the last place where these four bytes were sought.
func (w *Writer) recall(data []byte, at int) (length int, from token) {
	if at+8 > len(data) {
		return 0, 0
	}
	slot := &w.recent[binary.LittleEndian.Uint32(data[at:])*0x9e3779b1>>(32-hashBits)]
	back := uint32(at) - *slot
	if *slot = uint32(at); back-1 >= window {
		return 0, 0
	}
	here, there := data[at:], data[at-int(back):]
	for ; length+8 <= len(here); length += 8 {
		if differ := binary.LittleEndian.Uint64(here[length:]) ^ binary.LittleEndian.Uint64(there[length:]); differ != 0 {
			length += bits.TrailingZeros64(differ) / 8
			break
		}
	}
	return length, distanceToken(int(back))
}
