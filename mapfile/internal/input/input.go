// Package input turns a file or a pipe, compressed or not, into a source that a
// format can read once, twice or at random.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

const (
	bufferSize = 64 << 10
	// spoolBudget is the most of a pipe that is kept in memory.
	spoolBudget = 32 << 20
)

// Input is the bytes of one map.
type Input struct {
	name      string
	maxMemory int64
	file      *io.SectionReader // nil for a pipe
	pipe      *spool
	// keep is set if the pipe will be read again.
	keep bool

	compression string
	stream      *bufio.Reader
	zstd        *zstd.Decoder
	inflated    *spool // for random access to compressed input
}

// New returns the input that r gives from where it stands.
func New(r io.Reader, name string, maxMemory int64) *Input {
	name, _ = SplitCompression(name)
	in := &Input{name: name, maxMemory: maxMemory, file: section(r)}
	if in.file == nil {
		in.pipe = in.newSpool(r)
	}
	return in
}

// SplitCompression takes .gz or .zst from a file's name, and returns "gzip",
// "zstd" or "".
func SplitCompression(name string) (rest, compression string) {
	extension := filepath.Ext(name)
	switch strings.ToLower(extension) {
	case ".gz":
		return strings.TrimSuffix(name, extension), "gzip"
	case ".zst", ".zstd":
		return strings.TrimSuffix(name, extension), "zstd"
	}
	return name, ""
}

// section returns the rest of r, or nil if r can only be read in order.
func section(r io.Reader) *io.SectionReader {
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			return nil
		}
	}
	random, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	start, err := random.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	end, err := random.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	return io.NewSectionReader(random, start, end-start)
}

func (in *Input) newSpool(r io.Reader) *spool {
	return &spool{pipe: r, budget: min(spoolBudget, in.maxMemory/8)}
}

// Source returns the input from its first byte. An earlier source is void.
func (in *Input) Source() (*raster.Source, error) {
	stream, err := in.restart()
	if err != nil {
		return nil, err
	}
	src := &raster.Source{Name: in.name, Stream: stream, Size: -1, Random: in.random}
	src.Again = func() (*bufio.Reader, error) {
		in.keep = true
		return in.restart()
	}
	if in.file != nil && in.compression == "" {
		src.Size = in.file.Size()
	}
	return src, nil
}

// Keep makes a pipe be kept, for Source to be called again. It does nothing
// after Release.
func (in *Input) Keep() { in.keep = true }

// Release stops keeping a pipe, unless that has been asked for.
func (in *Input) Release() {
	if in.pipe != nil && !in.keep {
		in.pipe.released = true
	}
}

func (in *Input) restart() (*bufio.Reader, error) {
	var raw io.Reader
	switch {
	case in.file != nil:
		raw = io.NewSectionReader(in.file, 0, in.file.Size())
	case in.pipe.released:
		return nil, errors.New("a pipe cannot be read again, unless Keep is called before its first row")
	default:
		raw = &replay{spool: in.pipe}
	}
	in.stream = bufio.NewReaderSize(raw, bufferSize)
	head, err := in.stream.Peek(4)
	if err != nil && err != io.EOF {
		return nil, err
	}
	in.compression = compressionOf(head)
	if in.compression != "" {
		inflater, err := in.inflate(in.stream)
		if err != nil {
			return nil, inflateError(in.compression, err)
		}
		in.stream = bufio.NewReaderSize(namedInflater{inflater, in.compression}, bufferSize)
	}
	return in.stream, nil
}

func compressionOf(head []byte) string {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return "gzip"
	case string(head) == "\x28\xb5\x2f\xfd",
		len(head) == 4 && head[0]&0xf0 == 0x50 && string(head[1:]) == "\x2a\x4d\x18": // pzstd's opening frame
		return "zstd"
	}
	return ""
}

func (in *Input) inflate(r io.Reader) (_ io.Reader, err error) {
	if in.compression == "gzip" {
		return gzip.NewReader(r)
	}
	if in.zstd != nil {
		return in.zstd, in.zstd.Reset(r)
	}
	// With no goroutine reading ahead, the spool needs no lock.
	const usualWindow = 8 << 20
	in.zstd, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(min(max(in.maxMemory, usualWindow), 1<<31))))
	return in.zstd, err
}

// namedInflater says in its errors that the fault lies in the compression.
type namedInflater struct {
	io.Reader
	compression string
}

func (r namedInflater) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && err != io.EOF {
		err = inflateError(r.compression, err)
	}
	return n, err
}

func inflateError(compression string, err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return raster.Broken(compression, "the file is cut short")
	case errors.Is(err, zstd.ErrWindowSizeExceeded):
		return raster.Unsupported(compression, "a window larger than the memory limit")
	}
	if _, ok := errors.AsType[*os.PathError](err); ok {
		return err
	}
	return raster.Broken(compression, "%s", strings.TrimPrefix(err.Error(), "gzip: "))
}

func (in *Input) random() (*io.SectionReader, error) {
	switch {
	case in.compression != "":
		if in.inflated == nil {
			stream, err := in.restart()
			if err != nil {
				return nil, err
			}
			in.inflated = in.newSpool(stream)
		}
		return in.inflated.all()
	case in.file != nil:
		return io.NewSectionReader(in.file, 0, in.file.Size()), nil
	}
	in.keep = true
	return in.pipe.all()
}

// Verify reads the rest of compressed input, since its checksum comes last.
func (in *Input) Verify() error {
	if in.compression == "" || in.inflated != nil {
		return nil
	}
	_, err := in.stream.WriteTo(io.Discard)
	return err
}

// Close frees what was kept. It does not close the reader given to New.
func (in *Input) Close() {
	if in.zstd != nil {
		in.zstd.Close()
	}
	in.pipe.close()
	in.inflated.close()
}
