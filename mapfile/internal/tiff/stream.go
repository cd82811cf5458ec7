package tiff

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/gridflood/gridflood/mapfile/internal/lzw"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
	"github.com/gridflood/gridflood/mapfile/internal/zlib"
)

// largestZstdWindow is that of zstd's highest level.
const largestZstdWindow = 128 << 20

// zstdWindow goes by the first block, since one writer made them all.
func (p *page) zstdWindow(data io.ReaderAt) float64 {
	i := slices.IndexFunc(p.sizes[:p.across*p.down], func(size uint64) bool { return size > 0 })
	if p.compression != zstdCoded || i < 0 {
		return 0
	}
	var head [zstd.HeaderMaxSize]byte
	var frame zstd.Header
	if n, _ := data.ReadAt(head[:], int64(p.offsets[i])); frame.Decode(head[:n]) != nil {
		return 0
	}
	return min(float64(cmp.Or(frame.WindowSize, frame.FrameContentSize)), float64(p.blockHeight)*float64(p.rowBytes), largestZstdWindow)
}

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
	if r.compression == deflated {
		s.zlib.Reset(&s.stored)
		s.rows = &s.zlib
		return nil
	}
	if s.buffered == nil {
		s.buffered = bufio.NewReaderSize(nil, 32<<10)
	}
	s.buffered.Reset(&s.stored)
	switch r.compression {
	case packBits:
		s.rows = &packBitsReader{src: s.buffered}
	case lzwCoded:
		dialect := lzw.TIFF6
		// Before TIFF 6, codes were packed as in a GIF. The first is Clear.
		if head, _ := s.buffered.Peek(2); len(head) == 2 && head[0] == 0 && head[1]&1 == 1 {
			dialect = lzw.OldTIFF
		}
		if s.lzw == nil {
			s.lzw = new(lzw.Reader)
		}
		s.lzw.Reset(s.buffered, dialect)
		s.rows = s.lzw
	case jpegCoded:
		s.rows, err = r.jpeg.Open(s.buffered, r.blockWidth, r.planeChannels)
		return err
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
	if _, isZstd := s.rows.(*libraryReader); isZstd || s.rows == &s.zlib {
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
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return n, raster.Unsupported(name, "zstd with a window of more than %d MiB", largestZstdWindow>>20)
	}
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
