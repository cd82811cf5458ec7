package pixel

import (
	"bufio"
	"cmp"
	"errors"
	"image"
	"io"

	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// chunkBytes is about how much is read at a time: it stays in the cache.
const chunkBytes = 256 << 10

// Input is a file or a pipe whose header is being read.
type Input struct {
	*bufio.Reader
	// File is nil for a pipe.
	File *io.SectionReader
}

// NewInput starts to read src. A pipe becomes a file only if random is set.
func NewInput(src *raster.Source, random bool) (*Input, error) {
	if src.Size < 0 && !random {
		return &Input{Reader: src.Stream}, nil
	}
	file, err := src.Random()
	if err != nil {
		return nil, err
	}
	file = io.NewSectionReader(file, 0, file.Size())
	return &Input{bufio.NewReader(file), file}, nil
}

// Offset returns how many bytes of a file have been consumed.
func (in *Input) Offset() int64 {
	at, _ := in.File.Seek(0, io.SeekCurrent) // cannot fail
	return at - int64(in.Buffered())
}

// Skip passes over so many bytes.
func (in *Input) Skip(bytes int64) error {
	if in.File == nil {
		_, err := io.CopyN(io.Discard, in, bytes)
		return err
	}
	if bytes > in.File.Size()-in.Offset() {
		return io.ErrUnexpectedEOF
	}
	_, err := in.File.Seek(in.Offset()+bytes, io.SeekStart)
	in.Reset(in.File)
	return err
}

// Need returns an error if a file has fewer bytes left than the map needs.
func (in *Input) Need(format string, width, height int, bytes float64) error {
	if in.File == nil {
		return nil
	}
	if left := in.File.Size() - in.Offset(); bytes > float64(left) {
		return raster.Broken(format, "cut short: %d×%d cells need at least %.0f bytes, and %d are left", width, height, bytes, left)
	}
	return nil
}

// Cut turns the end of the input into the error for a file that is cut short at
// some place, and returns any other error as it is.
func Cut(err error, format, place string, args ...any) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return raster.Broken(format, "cut short in "+place, args...)
	}
	return err
}

// Rows describes uncompressed rows that follow a header.
type Rows struct {
	Format        string
	Layout        Layout
	Width, Height int
	// Padding is the number of bytes after each row.
	Padding int
	// BottomUp needs a file.
	BottomUp bool
}

// Open returns the reader of the rows, which start where in stands. That of a
// file works in parallel, and can crop.
func (rows Rows) Open(in *Input, o raster.Options) (raster.Reader, error) {
	stride := rows.Layout.RowBytes(rows.Width) + int64(rows.Padding)
	if err := in.Need(rows.Format, rows.Width, rows.Height, float64(stride)*float64(rows.Height)); err != nil {
		return nil, err
	}
	decoder, header, err := NewDecoder(rows.Layout, rows.Width, rows.Height, o)
	if err != nil {
		return nil, err
	}
	r := &rawReader{Rows: rows, in: in, header: header, stride: int(stride), workers: []rawWorker{{decoder: decoder}}}
	if in.File == nil {
		return r, nil
	}
	r.start = in.Offset()
	for len(r.workers) < parallel.Workers(o.Workers) && o.Reserve(4*float64(stride)*float64(len(r.workers)), "") == nil {
		r.workers = append(r.workers, rawWorker{decoder: decoder})
	}
	return rawFile{r}, nil
}

type rawReader struct {
	Rows
	in      *Input
	header  *raster.Header
	start   int64
	stride  int
	next    image.Point // the first cell of the next band
	workers []rawWorker
}

type rawWorker struct {
	decoder Decoder
	stored  []byte
}

type rawFile struct{ *rawReader }

func (r rawFile) Crop(window image.Rectangle) { r.next = window.Min }

func (r *rawReader) Header() *raster.Header { return r.header }

func (r *rawReader) ReadRows(dst raster.Band) error {
	if len(dst.Bytes) == 0 {
		return nil
	}
	// Workers take long runs of rows, so that they seldom wait for the same fresh page.
	parts := min(len(r.workers), dst.Rows, 1+len(dst.Bytes)/(4*chunkBytes))
	step := max(1, chunkBytes/r.stride)
	errs := make([]error, parts)
	parallel.For(parts, parts, func(worker, part int) {
		from, to := parallel.Split(dst.Rows, parts, part)
		for y := from; y < to && errs[part] == nil; y += step {
			errs[part] = r.read(&r.workers[worker], dst.Slice(y, min(y+step, to)), r.next.Y+y)
		}
	})
	r.next.Y += dst.Rows
	return cmp.Or(errs...)
}

// read fills dst with the rows from top on.
func (r *rawReader) read(w *rawWorker, dst raster.Band, top int) error {
	stored := dst.Bytes
	if !w.decoder.InPlace() || r.BottomUp || r.Padding != 0 || dst.Width != r.Width {
		w.stored = mem.Resize(w.stored, dst.Rows*r.stride)
		stored = w.stored
	}
	first := top
	if r.BottomUp {
		first = r.Height - top - dst.Rows
	}
	var got int
	var err error
	if r.in.File != nil {
		got, err = r.in.File.ReadAt(stored, r.start+int64(first)*int64(r.stride))
	} else {
		got, err = io.ReadFull(r.in, stored)
	}
	if got < len(stored) {
		return Cut(err, r.Format, "row %d of %d", first+got/r.stride, r.Height)
	}
	// Short rows with nothing between them are decoded as one, since a call for each
	// would take longer than its cells.
	const manyRows = 1 << 12
	if dst.Rows >= manyRows && !r.BottomUp && dst.Width*r.Layout.Channels*r.Layout.Bits == 8*r.stride {
		if err := w.decoder.Decode(&dst, 0, dst.Rows*dst.Width, stored); err != nil {
			return raster.Broken(r.Format, "rows %d to %d: %v", top, top+dst.Rows-1, err)
		}
		return nil
	}
	for y := range dst.Rows {
		at := y
		if r.BottomUp {
			at = dst.Rows - 1 - y
		}
		if err := w.decoder.DecodeFrom(&dst, y*dst.Width, dst.Width, stored[at*r.stride:], r.next.X); err != nil {
			return raster.Broken(r.Format, "row %d: %v", top+y, err)
		}
	}
	return nil
}
