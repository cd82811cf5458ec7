// Package lzw decodes the LZW of TIFF.
//
// Every string in the table has been written since the last Clear, so the reader
// keeps that text, and a code is one copy within it. The libraries rebuild each
// string a byte at a time, which is slow on long runs.
package lzw

import (
	"encoding/binary"
	"io"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

// MaxRatio is the most bytes that one byte of LZW can stand for.
const MaxRatio = 4096

const (
	widestCode = 12
	tableSize  = 1 << widestCode
	// full is the next code once the table has no more room.
	full = tableSize + 1
	// textStart leaves room for the literals, which are strings like any other.
	textStart = 256
	// textSlack holds the longest string, and what a wide copy writes beyond it.
	textSlack = tableSize + 16
	// stepBytes is about the most that is decoded at a time.
	stepBytes = 64 << 10
	inBytes   = 32 << 10
)

// Dialect is one of the ways to write codes.
type Dialect uint8

const (
	// TIFF6 packs codes from the highest bit down, and widens them one code early.
	TIFF6 Dialect = iota
	// OldTIFF packs them as a GIF does.
	OldTIFF
)

// The codes that follow the literals.
const (
	clearCode = 256 + iota
	endCode
	firstCode
)

// Reader decompresses one stream after another. The zero value is ready for Reset.
type Reader struct {
	dialect Dialect
	src     io.Reader
	srcErr  error
	// in has room for a whole word to be loaded at its last byte.
	in            [inBytes + 4]byte
	taken, filled int // of in, in bits

	text          []byte
	read, written int   // of text
	stop          error // that follows the text
	next          int   // the code that the next string gets
	strings       [full + 1]struct{ start, length uint32 }
}

// Reset starts on the stream in src, and may read beyond its end.
func (r *Reader) Reset(src io.Reader, d Dialect) {
	if r.text == nil {
		r.text = make([]byte, textStart)
	}
	for i := range clearCode {
		r.text[i] = byte(i)
		r.strings[i].start, r.strings[i].length = uint32(i), 1
	}
	r.dialect, r.src, r.srcErr, r.stop = d, src, nil, nil
	r.taken, r.filled, r.read, r.written, r.next = 0, 0, 0, 0, firstCode
}

// Read gives io.EOF after the End code, and io.ErrUnexpectedEOF if src ends first.
func (r *Reader) Read(p []byte) (int, error) {
	for r.read == r.written && len(p) > 0 {
		if r.stop != nil {
			return 0, r.stop
		}
		r.dropUnusedText()
		limit := r.written + min(len(p), stepBytes)
		if missing := limit + textSlack - len(r.text); missing > 0 {
			r.text = slices.Grow(r.text, missing+len(r.text))[:2*len(r.text)+missing]
		}
		r.decode(limit)
	}
	n := copy(p, r.text[r.read:r.written])
	r.read += n
	return n, nil
}

// dropUnusedText keeps memory bounded, also if a full table is never cleared.
func (r *Reader) dropUnusedText() {
	switch r.next {
	case firstCode:
		r.written = textStart
	case full:
		last := r.strings[tableSize-1]
		r.written = int(last.start + last.length)
	}
	r.read = r.written
}

// decode goes on until the text reaches limit, the codes widen, the table is
// cleared or the input runs out.
func (r *Reader) decode(limit int) {
	early := 0
	if r.dialect == TIFF6 {
		early = 1
	}
	width := min(bits.Len(uint(r.next-1+early)), widestCode)
	if !r.refill(width) {
		return
	}
	codes := (r.filled - r.taken) / width
	if width < widestCode {
		codes = min(codes, 1<<width+1-early-r.next)
	}
	switch code := r.expand(limit, r.taken+codes*width, width); code {
	case -1:
	case clearCode:
		r.next = firstCode
	case endCode:
		r.stop = io.EOF
	default:
		r.stop = zlib.Corrupt("the LZW data is corrupt")
	}
}

// expand writes the strings of the codes before the bit end, up to about limit.
// It returns -1, or the code that it stopped at for having no string.
func (r *Reader) expand(limit, end, width int) int {
	text, at, next, taken := r.text, r.written, r.next, r.taken
	mask, other := uint32(1)<<width-1, -1
	for at < limit && taken < end {
		word := binary.LittleEndian.Uint32(r.in[taken>>3&(inBytes-1):])
		shift := taken & 7
		if r.dialect == TIFF6 {
			word, shift = bits.ReverseBytes32(word), 32-width-shift
		}
		code := int(word >> (shift & 31) & mask)
		taken += width
		if code >= next || code&^1 == clearCode {
			other = code
			break
		}
		start, length := int(r.strings[code].start), int(r.strings[code].length)
		if length <= 16 {
			*(*[16]byte)(text[at : at+16]) = *(*[16]byte)(text[start : start+16])
		} else {
			copy(text[at:at+length], text[start:])
		}
		if code == next-1 { // the newest string ends with the byte that it starts with
			text[at+length-1] = text[start]
		}
		// The next string is this one and whatever byte comes to follow it.
		r.strings[next].start, r.strings[next].length = uint32(at), uint32(length+1)
		at, next = at+length, min(next+1, full)
	}
	r.written, r.next, r.taken = at, next, taken
	return other
}

// refill reports whether a code of that width is at hand, and otherwise stops.
func (r *Reader) refill(width int) bool {
	for r.filled-r.taken < width {
		if r.srcErr != nil {
			if r.stop = r.srcErr; r.stop == io.EOF {
				r.stop = io.ErrUnexpectedEOF
			}
			return false
		}
		kept := copy(r.in[:], r.in[r.taken/8:r.filled/8])
		n, err := r.src.Read(r.in[kept:inBytes])
		r.taken, r.filled, r.srcErr = r.taken%8, 8*(kept+n), err
	}
	return true
}
