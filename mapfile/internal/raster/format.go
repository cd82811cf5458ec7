package raster

import (
	"bufio"
	"bytes"
	"image"
	"io"
)

// Format is what a format package offers.
type Format struct {
	// Name is what mapfile.Options.Format takes.
	Name string
	// Extensions choose the format of an output file. Each starts with a dot.
	Extensions []string
	// Sniff reports whether a file that starts with head is of this format.
	Sniff func(head []byte) bool
	// Open reads the header. It takes no memory in proportion to the height
	// unless Options.Reserve allows it, and refuses a file that is too short
	// for the size that it claims.
	Open func(src *Source, o Options) (Reader, error)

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

// Masker is a Reader whose file may say apart from the cells which are missing.
type Masker interface {
	// Mask returns a map of the same size that is 0 for a missing cell, or nil.
	Mask() (Reader, error)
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
	// Volume asks for all the slices of one Time, which counts likewise.
	Volume bool
	Time   int
	// Layer names a part of a map that has Header.Layers, or is "" for the first.
	Layer string
	// MaxMemory is in bytes, and 0 sets no limit.
	MaxMemory int64
	// Held is the part of it that is in use already.
	Held int64
	// Workers is 0 for all cores.
	Workers int
	// Warnings, if set, receives each line meant for standard error.
	Warnings func(string)
	// Spell may be nil; see Setting.
	Spell func(field, value string) string
	// Beside is what the files beside the map say of its cells.
	Beside Beside
}

// Beside is what a format must know of a raster's companions.
type Beside struct {
	// Placed is set if they give it a place. Its samples are then codes, and not shades.
	Placed bool
	// Masked is set if they hold a mask, which overrules no-data values and alpha.
	Masked bool
	// NoData has the text of each band's no-data value, by the band's number.
	NoData map[int]string
}
