package raster

import (
	"bufio"
	"bytes"
	"image"
	"io"
)

// Format is what a format package offers.
type Format struct {
	// Name is what --as takes and what info prints.
	Name string
	// Extensions choose the format of an output file. Each starts with a dot.
	Extensions []string
	// Sniff reports whether a file that starts with head is of this format.
	Sniff func(head []byte) bool
	// Open reads the header. It takes no memory in proportion to the height
	// unless Options.Reserve allows it, and refuses a file that is too short
	// for the size that it claims.
	Open func(src *Source, o Options) (Reader, error)
	// Caveat, if set, is a warning for every file. It waits until the cells have
	// been read, so that a broken file gets its error alone.
	Caveat string

	// Types lists what Create can store, narrowest first. Package mapfile
	// converts the samples to one of them, or says why it cannot.
	Types []Type
	// Create starts a file, and is nil if the format is only read.
	Create func(dst io.WriteSeeker, h *Header, o Options) (Writer, error)
}

// Reader gives a map's rows from the top.
type Reader interface {
	Header() *Header
	// ReadRows fills dst with the next dst.Rows rows, which the map must have.
	ReadRows(dst Band) error
}

// Cropper is a Reader that can read a part of a map without the rest.
type Cropper interface {
	// Crop makes ReadRows give only the window, which lies within the map. It
	// is called before the first row, and leaves the header as it is.
	Crop(window image.Rectangle)
}

// Rewinder is a Reader that can start again faster than it can be opened.
type Rewinder interface {
	Rewind() error
}

// Writer takes a map's rows from the top.
type Writer interface {
	// WriteRows neither changes nor keeps src.
	WriteRows(src Band) error
	// Close ends the file after its last row, and does not close dst.
	Close() error
}

// Source is a file or a pipe, already decompressed. A format uses Stream or
// Random, not both, though it may peek at Stream first.
type Source struct {
	Stream *bufio.Reader
	// Size is the number of bytes, or -1 for a pipe or a compressed file.
	Size int64
	// Random gives all the bytes, for reading from several goroutines. It
	// copies a pipe to memory or to a temporary file first.
	Random func() (*io.SectionReader, error)
	// Again gives a new Stream, from the first byte, in place of the old one.
	// It makes a pipe be copied, as Random does.
	Again func() (*bufio.Reader, error)
	// Name is the file's name without .gz or .zst, and may be empty.
	Name string
}

// SourceOf returns a source that reads data.
func SourceOf(data []byte) *Source {
	size := int64(len(data))
	return &Source{
		Stream: bufio.NewReader(bytes.NewReader(data)),
		Size:   size,
		Random: func() (*io.SectionReader, error) {
			return io.NewSectionReader(bytes.NewReader(data), 0, size), nil
		},
		Again: func() (*bufio.Reader, error) { return bufio.NewReader(bytes.NewReader(data)), nil },
	}
}

// Options are the user's choices. The zero value works.
type Options struct {
	// Band and Page count from 1. With 0 a format takes the first, or all the
	// bands of a colour picture.
	Band, Page int
	// MaxMemory is in bytes, and 0 sets no limit.
	MaxMemory int64
	// Workers is 0 for all cores.
	Workers int
	// Warnings, if set, receives each line meant for standard error.
	Warnings func(string)
	// Spell may be nil; see Setting.
	Spell func(field, value string) string
}
