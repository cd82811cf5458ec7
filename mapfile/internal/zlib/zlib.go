// Package zlib frames Deflate streams for PNG and TIFF. It differs from the
// library's in its checksum: on a map of classes, the usual Adler-32 loop takes
// longer than the compression.
package zlib

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/gridflood/gridflood/internal/simd"
)

// MaxRatio is the most bytes that one byte of Deflate can stand for.
const MaxRatio = 1032

// Header starts a stream.
const Header = "\x78\x01"

// Corrupt is the error for a stream that breaks the rules.
type Corrupt string

func (c Corrupt) Error() string { return string(c) }

// Reader decompresses one stream after another. The zero value is ready.
type Reader struct {
	src     *bufio.Reader
	inflate io.ReadCloser
	sum     uint32
}

// Reset starts on the stream in src.
func (r *Reader) Reset(src *bufio.Reader) error {
	head, err := src.Peek(2)
	if err != nil {
		return err
	}
	if head[0]&0x8f != 8 || head[1]&0x20 != 0 || binary.BigEndian.Uint16(head)%31 != 0 {
		return Corrupt("the compressed data has no zlib header")
	}
	src.Discard(2)
	r.src, r.sum = src, 1
	if r.inflate == nil {
		r.inflate = flate.NewReader(src)
		return nil
	}
	return r.inflate.(flate.Resetter).Reset(src, nil)
}

func (r *Reader) Read(p []byte) (int, error) {
	n, err := r.inflate.Read(p)
	r.sum = simd.Adler32(r.sum, p[:n])
	if err != nil {
		if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt {
			err = Corrupt("the compressed data is corrupt")
		}
	}
	return n, err
}

// Finish reads past at most spare more bytes to the end, and verifies the checksum.
func (r *Reader) Finish(spare int64) error {
	if err := Drain(r, spare); err != nil {
		return err
	}
	sum, err := r.src.Peek(4)
	if err == nil && binary.BigEndian.Uint32(sum) != r.sum {
		return Corrupt("the checksum of the compressed data is wrong")
	}
	return err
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

// Writer compresses pieces, each on its own. The zero value is ready.
type Writer struct{ deflate *flate.Writer }

const level = 2

// AppendPiece appends data to dst as Deflate blocks that end on a byte. Any
// number of pieces between Header and AppendEnd make a stream.
func (w *Writer) AppendPiece(dst, data []byte) []byte {
	// None of these calls can fail: the level is valid, and a buffer takes anything.
	out := bytes.NewBuffer(dst)
	if w.deflate == nil {
		w.deflate, _ = flate.NewWriter(out, level)
	} else {
		w.deflate.Reset(out)
	}
	w.deflate.Write(data)
	w.deflate.Flush()
	return out.Bytes()
}

// AppendEnd appends an empty last block, and the checksum of all the pieces.
func AppendEnd(dst []byte, sum uint32) []byte {
	return binary.BigEndian.AppendUint32(append(dst, 3, 0), sum)
}

// AppendStream appends data to dst as a whole stream.
func (w *Writer) AppendStream(dst, data []byte) []byte {
	return AppendEnd(w.AppendPiece(append(dst, Header...), data), simd.Adler32(1, data))
}
