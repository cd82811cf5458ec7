package tiff

import (
	"bufio"
	"encoding/binary"
	"io"
)

// bitReader reads codes that are packed from the highest bit of a byte down.
type bitReader struct {
	src   *bufio.Reader
	input []byte // taken from src, and not yet in bits
	bits  uint64 // the next one is the highest
	count int    // of bits; negative once the input has run out
	err   error  // of src
}

// peek returns the next bits, at least 16 of them, with zeros after the end.
func (r *bitReader) peek() uint64 {
	if r.count < 16 {
		r.refill()
	}
	return r.bits
}

func (r *bitReader) skip(n int) { r.bits, r.count = r.bits<<(n&63), r.count-n }

func (r *bitReader) refill() {
	if len(r.input) >= 4 {
		r.bits |= uint64(binary.BigEndian.Uint32(r.input)) << (32 - r.count)
		r.input, r.count = r.input[4:], r.count+32
		return
	}
	for r.count < 16 && r.err == nil {
		if len(r.input) > 0 {
			r.bits |= uint64(r.input[0]) << (56 - r.count)
			r.input, r.count = r.input[1:], r.count+8
		} else if _, r.err = r.src.Peek(1); r.err == nil {
			r.input, _ = r.src.Peek(r.src.Buffered())
			r.src.Discard(len(r.input))
		} else if r.err == io.EOF {
			r.err = io.ErrUnexpectedEOF
		}
	}
}
