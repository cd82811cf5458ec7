// Package zlib reads and writes the Deflate streams of PNG and TIFF.
//
// Deflate is most of the time that such a file takes. Reading runs on a kernel of
// ours, and writing knows where a map repeats itself.
package zlib

import (
	"encoding/binary"
	"io"
	"math/bits"

	"github.com/gridflood/gridflood/internal/simd"
)

// MaxRatio is the most bytes that one byte of Deflate can stand for.
const MaxRatio = 1032

const (
	// window is how far back a match can reach.
	window   = 32 << 10
	outBytes = window + 128<<10
	inBytes  = 32 << 10
	// lookahead is the input that decoding keeps in hand: more than a block's header.
	lookahead = 1 << 10
)

// Corrupt is the error for a stream that breaks the rules.
type Corrupt string

func (c Corrupt) Error() string { return string(c) }

const errCorrupt = Corrupt("the compressed data is corrupt")

// Reader decompresses one stream after another. The zero value is ready for Reset.
//
// The input is followed by zeros, so that nothing has to look for its end. A step
// that turns out to have used some of them is void.
type Reader struct {
	*simd.Inflater
	src    io.Reader
	srcErr error
	filled int // of In

	step   func(*Reader) error // what comes next in the stream
	last   bool                // the block is the stream's last
	stored int                 // the bytes left in an uncompressed block
	sum    uint32
	given  int   // of Out
	err    error // that follows Out
}

// Reset starts on the stream in src, and may read beyond its end.
func (r *Reader) Reset(src io.Reader) {
	f := r.Inflater
	if f == nil {
		f = &simd.Inflater{In: make([]byte, inBytes+lookahead), Out: make([]byte, outBytes+simd.InflateSlack)}
	}
	f.Bits, f.Count, f.Taken, f.Written = 0, 0, 0, 0
	*r = Reader{Inflater: f, src: src, step: (*Reader).header, sum: 1}
}

// Read gives io.EOF only once the checksum is verified.
func (r *Reader) Read(p []byte) (int, error) {
	for r.given == r.Written {
		if r.err != nil {
			return 0, r.err
		}
		r.advance()
	}
	n := copy(p, r.Out[r.given:r.Written])
	r.given += n
	return n, nil
}

func (r *Reader) advance() {
	if r.Written >= outBytes {
		r.Written = copy(r.Out, r.Out[r.Written-window:r.Written])
		r.given = r.Written
	}
	r.refill()
	r.err = r.step(r)
	if r.Taken*8-r.Count > r.filled*8 {
		if r.err = r.srcErr; r.err == io.EOF {
			r.err = io.ErrUnexpectedEOF
		}
	}
	if r.err != nil {
		r.Written = r.given
	}
	r.sum = simd.Adler32(r.sum, r.Out[r.given:r.Written])
}

func (r *Reader) refill() {
	if r.srcErr != nil || r.filled-r.Taken >= lookahead {
		return
	}
	r.unread()
	r.filled, r.Taken = copy(r.In, r.In[r.Taken:r.filled]), 0
	for r.filled < lookahead && r.srcErr == nil {
		var n int
		n, r.srcErr = r.src.Read(r.In[r.filled:inBytes])
		r.filled += n
	}
	if r.srcErr != nil {
		clear(r.In[r.filled:][:lookahead])
	}
}

// unread gives the whole bytes in Bits back to In.
func (r *Reader) unread() {
	r.Taken, r.Count = r.Taken-r.Count/8, r.Count%8
	r.Bits &= 1<<r.Count - 1
}

// peek returns the next 32 bits or more.
func (r *Reader) peek() uint64 {
	if r.Count < 32 {
		r.Bits |= uint64(binary.LittleEndian.Uint32(r.In[r.Taken:])) << (r.Count & 63)
		r.Taken, r.Count = r.Taken+4, r.Count+32
	}
	return r.Bits
}

func (r *Reader) take(n int) uint32 {
	v := r.peek() & (1<<(n&63) - 1)
	r.Bits, r.Count = r.Bits>>(n&63), r.Count-n
	return uint32(v)
}

func (r *Reader) header() error {
	method, flags := r.take(8), r.take(8)
	if method&0x8f != 8 || flags&0x20 != 0 || (method<<8|flags)%31 != 0 {
		return Corrupt("the compressed data has no zlib header")
	}
	r.step = (*Reader).startBlock
	return nil
}

func (r *Reader) startBlock() error {
	if r.last {
		if r.take(r.Count % 8); bits.ReverseBytes32(r.take(32)) != r.sum {
			return Corrupt("the checksum of the compressed data is wrong")
		}
		return io.EOF
	}
	r.last, r.step = r.take(1) == 1, (*Reader).symbols
	switch r.take(2) {
	case 0:
		r.take(r.Count % 8)
		if r.stored, r.step = int(r.take(16)), (*Reader).copyStored; int(r.take(16)) == r.stored^0xffff {
			return nil
		}
	case 1:
		return r.useCodes(fixedLengths, 288)
	case 2:
		return r.readCodes()
	}
	return errCorrupt
}

func (r *Reader) copyStored() error {
	r.unread()
	// With no input left, taking one of the zeros shows that the stream is cut.
	n := min(r.stored, max(r.filled-r.Taken, 1), outBytes-r.Written)
	copy(r.Out[r.Written:], r.In[r.Taken:][:n])
	if r.Taken, r.Written, r.stored = r.Taken+n, r.Written+n, r.stored-n; r.stored == 0 {
		r.step = (*Reader).startBlock
	}
	return nil
}

func (r *Reader) symbols() error {
	limit := r.filled - simd.InflateSlack
	if r.srcErr != nil {
		limit = r.filled + 8
	}
	switch r.Run(limit, outBytes) {
	case simd.AtFault:
		return errCorrupt
	case simd.AtEnd:
		r.step = (*Reader).startBlock
	}
	return nil
}

// Drain reads a decompressor to its end, which must come within spare bytes.
func Drain(r io.Reader, spare int64) error {
	_, err := io.CopyN(io.Discard, r, spare+1)
	if err == nil {
		return Corrupt("the compressed data holds more than the size allows")
	}
	if err == io.EOF {
		return nil
	}
	return err
}
