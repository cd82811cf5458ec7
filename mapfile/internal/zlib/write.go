package zlib

import (
	"bytes"
	"encoding/binary"

	"github.com/klauspost/compress/flate"

	"github.com/gridflood/gridflood/mapfile/internal/kernel"
)

// Header starts a stream.
const Header = "\x78\x01"

// level is the quickest. Level 4 saves a tenth to a fifth of a map's bytes, and
// makes a run that writes one a quarter to a half slower.
const level = 1

// Writer compresses pieces of data, each on its own. The zero value is ready, and
// takes about a megabyte once it is used.
type Writer struct{ deflate *flate.Writer }

// AppendStream appends data to dst as a whole stream.
func (w *Writer) AppendStream(dst, data []byte) []byte {
	return AppendEnd(w.AppendPiece(append(dst, Header...), data), kernel.Adler32(1, data))
}

// AppendEnd appends an empty last block, and the checksum of all the pieces.
func AppendEnd(dst []byte, sum uint32) []byte {
	return binary.BigEndian.AppendUint32(append(dst, 3, 0), sum)
}

// AppendPiece appends data to dst as Deflate blocks that end on a byte. Any
// number of pieces between Header and AppendEnd make a stream.
func (w *Writer) AppendPiece(dst, data []byte) []byte {
	// Nothing here can fail: the level is valid, and a buffer takes every write.
	if w.deflate == nil {
		w.deflate, _ = flate.NewWriter(nil, level)
	}
	out := bytes.NewBuffer(dst)
	w.deflate.Reset(out)
	w.deflate.Write(data)
	w.deflate.Flush()
	return out.Bytes()
}
