package zlib

import (
	"bytes"
	"encoding/binary"

	"github.com/klauspost/compress/flate"

	"github.com/gridflood/gridflood/internal/simd"
)

// Header starts a stream.
const Header = "\x78\x01"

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
