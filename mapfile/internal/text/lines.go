package text

import (
	"bytes"
	"fmt"
	"io"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Lines cuts text at LF, CRLF or CR.
type Lines struct {
	// Number is that of the line last given, from 1.
	Number int
	// Pieces lets a very long line come in pieces, each ending at a space.
	Pieces bool

	from    io.Reader
	options raster.Options
	buffer  []byte
	rest    []byte // the part of buffer that is still to give
	noLF    int    // so many bytes of rest hold no LF
	partial bool
	err     error
}

// NewLines returns the lines of from.
func NewLines(from io.Reader, o raster.Options) *Lines {
	return &Lines{from: from, options: o, buffer: make([]byte, 16<<10)}
}

// Next returns a line without its end, valid until the next call, or io.EOF.
func (l *Lines) Next() ([]byte, error) {
	const (
		pieceSize = 1 << 20
		dosEnd    = "\x1a"
	)
	for {
		if end, next := l.findEnd(); end >= 0 {
			return l.give(end, next, false), nil
		}
		switch {
		case l.err == io.EOF && len(l.rest) > 0 && string(l.rest) != dosEnd:
			return bytes.TrimSuffix(l.give(len(l.rest), len(l.rest), false), []byte(dosEnd)), nil
		case l.err != nil:
			return nil, l.err
		case l.Pieces && len(l.rest) >= pieceSize:
			if end := bytes.LastIndexAny(l.rest, " \t"); end > 0 {
				return l.give(end, end+1, true), nil
			}
		}
		l.fill()
	}
}

// findEnd returns where the first line ends and the next starts, or -1.
func (l *Lines) findEnd() (end, next int) {
	if i := bytes.IndexByte(l.rest[l.noLF:], '\n'); i >= 0 {
		l.noLF += i
	} else {
		l.noLF = len(l.rest)
	}
	hasLF := l.noLF < len(l.rest)
	cr := bytes.IndexByte(l.rest[:l.noLF], '\r')
	if cr < 0 {
		if hasLF {
			return l.noLF, l.noLF + 1
		}
		return -1, 0
	}
	// CR CR LF is one end: that of a file converted to CRLF twice.
	atLF := l.noLF-cr == 1 || l.noLF-cr == 2 && l.rest[cr+1] == '\r'
	switch {
	case atLF && hasLF:
		return cr, l.noLF + 1
	case atLF && l.err == nil:
		return -1, 0
	}
	return cr, cr + 1
}

func (l *Lines) give(end, next int, partial bool) []byte {
	line := l.rest[:end]
	if !l.partial {
		l.Number++
	}
	l.rest, l.noLF, l.partial = l.rest[next:], max(0, l.noLF-next), partial
	return line
}

func (l *Lines) fill() {
	if len(l.rest) > len(l.buffer)/2 {
		if l.err = l.options.Reserve(2*float64(len(l.buffer)), fmt.Sprint("line ", l.Number+1)); l.err != nil {
			return
		}
		l.buffer = make([]byte, 2*len(l.buffer))
	}
	n := copy(l.buffer, l.rest)
	for n < len(l.buffer) && l.err == nil {
		var more int
		more, l.err = l.from.Read(l.buffer[n:])
		n += more
	}
	l.rest = l.buffer[:n]
}
