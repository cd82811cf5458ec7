package tiff

import (
	"bufio"
	"errors"
	"io"
	"math/bits"

	"github.com/klauspost/compress/lzw"
	"github.com/klauspost/compress/zstd"

	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

// largestZstdWindow is that of zstd's highest level.
const largestZstdWindow = 128 << 20

// stream decompresses one block after another, and reuses its decompressor.
type stream struct {
	// rows gives the block's bytes.
	rows io.Reader

	stored   extent
	buffered *bufio.Reader
	zlib     zlib.Reader
	lzw      *lzw.Reader
	zstd     *zstd.Decoder
	fax      faxReader
}

func (s *stream) start(r *reader, offset, size int64) (err error) {
	s.stored = extent{SectionReader: *io.NewSectionReader(r.data, offset, size), reversed: r.reversed}
	if size == 0 {
		s.rows = zeros{}
		return nil
	}
	if r.compression == uncompressed {
		s.rows = &s.stored
		return nil
	}
	if s.buffered == nil {
		s.buffered = bufio.NewReaderSize(nil, 32<<10)
	}
	s.buffered.Reset(&s.stored)
	switch r.compression {
	case deflated:
		s.rows = &s.zlib
		return s.zlib.Reset(s.buffered)
	case packBits:
		s.rows = &packBitsReader{src: s.buffered}
	case lzwCoded:
		if s.lzw == nil {
			s.lzw = new(lzw.Reader)
		}
		// Before TIFF 6, codes were packed from the lowest bit. The first is Clear.
		head, _ := s.buffered.Peek(2)
		order := lzw.MSB
		if len(head) == 2 && head[0] == 0 && head[1]&1 == 1 {
			order = lzw.LSB
		}
		s.lzw.Reset(s.buffered, order, 8)
		s.lzw.SetAldusCompatible(order == lzw.MSB)
		s.rows = &libraryReader{s.lzw, &s.stored}
	case zstdCoded:
		if s.zstd == nil {
			// With one decoder the library starts no goroutine, and needs no Close.
			s.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestZstdWindow))
			if err != nil {
				return err
			}
		}
		s.rows = &libraryReader{s.zstd, &s.stored}
		return s.zstd.Reset(s.buffered)
	default:
		s.fax.reset(s.buffered, r.page)
		s.rows = &s.fax
	}
	return nil
}

// finish verifies the checksum of a block that has one, at most spare bytes on.
func (s *stream) finish(spare int64) error {
	if s.rows == &s.zlib {
		return s.zlib.Finish(spare)
	}
	if _, present := s.rows.(*libraryReader); present && s.zstd != nil {
		return zlib.Drain(s.rows, spare)
	}
	return nil
}

// extent reads the stored bytes of a block.
type extent struct {
	io.SectionReader
	reversed bool
	err      error // the last
}

func (e *extent) Read(p []byte) (n int, _ error) {
	n, e.err = e.SectionReader.Read(p)
	if e.reversed {
		for i, b := range p[:n] {
			p[i] = bits.Reverse8(b)
		}
	}
	return n, e.err
}

// libraryReader tells a decompressor's own errors from those of the disk.
type libraryReader struct {
	decompressor io.Reader
	stored       *extent
}

func (r *libraryReader) Read(p []byte) (int, error) {
	n, err := r.decompressor.Read(p)
	if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF && !errors.Is(err, r.stored.err) {
		err = corrupt("the compressed data is corrupt: " + err.Error())
	}
	return n, err
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}

// packBitsReader decodes runs. Each starts with a signed byte n, and is n+1
// literal bytes, or one byte 1-n times.
type packBitsReader struct {
	src     *bufio.Reader
	left    int
	literal bool
	value   byte
}

func (r *packBitsReader) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		if r.left == 0 {
			err = r.startRun()
			continue
		}
		run := p[n:min(n+r.left, len(p))]
		if r.literal {
			var got int
			got, err = r.src.Read(run)
			run = run[:got]
		} else {
			for i := range run {
				run[i] = r.value
			}
		}
		n, r.left = n+len(run), r.left-len(run)
	}
	return n, err
}

func (r *packBitsReader) startRun() error {
	head, err := r.src.ReadByte()
	if err != nil || head == 128 {
		return err
	}
	if r.literal = head < 128; r.literal {
		r.left = int(head) + 1
	} else if r.value, err = r.src.ReadByte(); err == nil {
		r.left = 257 - int(head)
	}
	return err
}
