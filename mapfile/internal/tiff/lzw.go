package tiff

import (
	"bufio"
	"io"
	"math/bits"
	"slices"
)

const (
	lzwClear = 256
	lzwEnd   = 257
	lzwFirst = 258
	// lzwCodes leaves some room for writers that clear a full table late.
	lzwCodes = 4096 + 1024
	// lzwSlack holds the longest string, and what a wide copy writes beyond it.
	lzwSlack = 4096 + 16
)

// lzwReader decodes TIFF's LZW. Every string in its table has been written since
// the last Clear, so it keeps that text, and a code is one copy within it. The
// libraries rebuild each string a byte at a time, which is slow on long runs.
type lzwReader struct {
	bitReader
	// text starts with the 256 bytes, so that they are strings like any other.
	text          []byte
	read, written int
	next          int   // the code that the next string gets
	stop          error // that follows the text
	strings       [lzwCodes]struct{ start, length uint32 }
}

func newLZWReader() *lzwReader {
	r := &lzwReader{text: make([]byte, 256)}
	for i := range r.text {
		r.text[i] = byte(i)
		r.strings[i].start, r.strings[i].length = uint32(i), 1
	}
	return r
}

func (r *lzwReader) reset(src *bufio.Reader) {
	r.bitReader, r.stop = bitReader{src: src}, nil
	r.read, r.written, r.next = 0, 0, lzwFirst
}

func (r *lzwReader) Read(p []byte) (int, error) {
	for r.read == r.written {
		if r.stop != nil {
			return 0, r.stop
		}
		if r.next == lzwFirst {
			r.read, r.written = 256, 256
		}
		r.decode(r.written + min(len(p), chunkBytes))
	}
	n := copy(p, r.text[r.read:r.written])
	r.read += n
	return n, nil
}

// decode goes on until the text reaches limit, or the table is cleared.
func (r *lzwReader) decode(limit int) {
	if missing := limit + lzwSlack - len(r.text); missing > 0 {
		r.text = slices.Grow(r.text, missing+len(r.text))[:2*len(r.text)+missing]
	}
	text, at, next := r.text, r.written, r.next
	for at < limit {
		width := min(bits.Len(uint(next)), 12)
		code := int(r.peek() >> ((64 - width) & 63))
		r.skip(width)
		if r.count < 0 || code >= next || uint(code-lzwClear) <= 1 || next == lzwCodes {
			switch {
			case r.count < 0:
				r.stop = r.err
			case code == lzwClear:
				next = lzwFirst
			case code == lzwEnd:
				r.stop = io.EOF
			default:
				r.stop = corrupt("the LZW data is corrupt")
			}
			break
		}
		start, length := int(r.strings[code].start), int(r.strings[code].length)
		if length <= 16 {
			*(*[16]byte)(text[at:]) = *(*[16]byte)(text[start:])
		} else {
			copy(text[at:at+length], text[start:])
		}
		if code == next-1 { // the newest string ends with the byte that it starts with
			text[at+length-1] = text[start]
		}
		// The next string is this one and whatever byte comes to follow it.
		r.strings[next].start, r.strings[next].length = uint32(at), uint32(length+1)
		at, next = at+length, next+1
	}
	r.written, r.next = at, next
}
