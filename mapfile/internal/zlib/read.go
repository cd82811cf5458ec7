// Package zlib reads and writes the zlib streams of PNG and TIFF.
//
// Deflate itself is klauspost/compress's. The wrapper around it is ours, so that
// a stream can be written in pieces on several cores, and checked by a vector sum.
package zlib

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/gridflood/gridflood/mapfile/internal/kernel"
)

// MaxRatio is the most bytes that one byte of Deflate can stand for.
const MaxRatio = 1032

// Corrupt is the error for a stream that breaks the rules.
type Corrupt string

func (c Corrupt) Error() string { return string(c) }

// Reader decompresses one stream after another. The zero value is ready for Reset.
type Reader struct {
	src     *bufio.Reader
	inflate io.Reader
	sum     uint32
	err     error
}

// Reset starts on the stream in src, and may read beyond its end.
func (r *Reader) Reset(src io.Reader) {
	if r.src == nil {
		r.src = bufio.NewReaderSize(nil, 32<<10)
		r.inflate = flate.NewReader(r.src)
	}
	r.src.Reset(src)
	r.sum, r.err = 1, r.readHeader()
}

func (r *Reader) readHeader() error {
	head, err := r.next(len(Header))
	if err != nil {
		return err
	}
	if head[0]&0x8f != 8 || head[1]&0x20 != 0 || binary.BigEndian.Uint16(head)%31 != 0 {
		return Corrupt("the compressed data has no zlib header")
	}
	return r.inflate.(flate.Resetter).Reset(r.src, nil)
}

// Read gives io.EOF only once the checksum is verified.
func (r *Reader) Read(p []byte) (n int, _ error) {
	if r.err != nil {
		return 0, r.err
	}
	n, r.err = r.inflate.Read(p)
	r.sum = kernel.Adler32(r.sum, p[:n])
	if r.err == io.EOF {
		r.err = r.readEnd()
	} else if _, ok := errors.AsType[flate.CorruptInputError](r.err); ok {
		r.err = Corrupt("the compressed data is corrupt")
	}
	if n > 0 {
		return n, nil
	}
	return 0, r.err
}

func (r *Reader) readEnd() error {
	sum, err := r.next(4)
	if err != nil {
		return err
	}
	if binary.BigEndian.Uint32(sum) != r.sum {
		return Corrupt("the checksum of the compressed data is wrong")
	}
	return io.EOF
}

// next returns the n bytes that must follow.
func (r *Reader) next(n int) ([]byte, error) {
	data, err := r.src.Peek(n)
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	r.src.Discard(len(data))
	return data, err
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
