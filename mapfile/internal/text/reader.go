// Package text reads and writes maps as people type and export them: drawn in
// characters or digits, as tables of numbers or words, and as JSON rows.
//
// A sample of the first lines settles the separator and the headings. A scan of
// the whole text then finds the size and the type, and every fault. The rows are
// read in a second pass.
package text

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// Hints are the user's answers to what would otherwise be guessed.
type Hints struct {
	Separator, Encoding, Decimal      string
	SkipRows, SkipColumns, SkipFooter *int
}

// Formats returns the forms of text. The last, "text", accepts any file.
func Formats(hints Hints) []*raster.Format {
	form := func(name string, create func(io.WriteSeeker, *raster.Header, raster.Options) (raster.Writer, error), extensions ...string) *raster.Format {
		return &raster.Format{
			Name: name, Extensions: extensions, Create: create,
			Sniff: func(head []byte) bool {
				return name == "text" || name == "json" && looksLikeJSON(head) && hints.Separator == ""
			},
			Open: func(src *raster.Source, o raster.Options) (raster.Reader, error) { return open(src, name, hints, o) },
		}
	}
	return []*raster.Format{
		form("csv", createTable(","), ".csv"),
		form("tsv", createTable("\t"), ".tsv"),
		form("json", createJSON, ".json"),
		form("characters", nil),
		form("words", nil),
		form("text", Create, ".txt"),
	}
}

// IsTableName reports whether a file's name says that its cells are separated.
func IsTableName(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".csv" || extension == ".tsv"
}

// lineSource gives lines, or the rows of JSON in the form of lines.
type lineSource interface{ Next() ([]byte, error) }

// body is one way to read the cells: as characters, numbers or words.
type body interface {
	// scan reads every line, and fills in the reader's header and firstLine.
	scan(r *reader) error
	// readRow reads a line into a row, and returns false if the line is no row.
	readRow(r *reader, line []byte, row raster.Band) (bool, error)
}

type reader struct {
	src      *raster.Source
	options  raster.Options
	form     string
	hints    Hints
	encoding encoding.Encoding
	// notes are the warnings of the present attempt.
	notes []string

	layout    layout
	body      body
	header    raster.Header
	firstLine int
	// lastLine is where the text is taken to end, unless it is 0.
	lastLine int
	// sampled and tail are the first and the last lines, to tell a footer by.
	sampled []sampleLine
	tail    tail

	lines lineSource
	line  int // the number of the line last read
}

func open(src *raster.Source, form string, hints Hints, o raster.Options) (_ raster.Reader, err error) {
	r := &reader{src: src, options: o, form: form, hints: hints}
	if hints.Encoding != "" {
		if r.encoding, err = encodingNamed(hints.Encoding); err != nil {
			return nil, err
		}
	}
	err = r.scan()
	if errors.Is(err, errNotUTF8) && r.encoding == nil {
		r.encoding, r.notes = charmap.Windows1252, nil
		r.note("the text is not UTF-8, and is read as Windows-1252; %s names another", r.hint("Encoding", ""))
		err = r.scan()
	}
	if errors.Is(err, errNotUTF8) {
		return nil, fmt.Errorf("%w; name its encoding with %s", err, r.hint("Encoding", ""))
	} else if err != nil {
		return nil, err
	}
	for _, note := range r.notes {
		o.Warn("%s", note)
	}
	return r, r.Rewind()
}

func (r *reader) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

// hint names a field of Hints, and a value for it, for a message.
func (r *reader) hint(field string, value any) string {
	return r.options.Setting("Text."+field, fmt.Sprint(value))
}

func (r *reader) scan() (err error) {
	if err := r.dropFooter(); err != nil {
		return err
	}
	if r.layout, err = r.guessLayout(); err != nil {
		return err
	}
	switch {
	case r.layout.separator == none:
		err = r.scanAs(new(characters))
	case r.form == "words":
		err = r.scanAs(new(words))
	default:
		err = r.scanTable()
	}
	if err == nil {
		err = r.checkSizeLine()
	}
	err = r.checkFooter(err)
	r.sampled = nil
	return err
}

func (r *reader) scanAs(b body) error {
	r.body, r.header = b, raster.Header{}
	if err := r.restart(r.layout.skipRows); err != nil {
		return err
	}
	if err := b.scan(r); err != nil {
		return err
	}
	if r.header.Width == 0 || r.header.Height == 0 {
		return errNoCells
	}
	return nil
}

var errNoCells = errors.New("the file has no cells")

func (r *reader) decoded() (*bufio.Reader, error) {
	stream, err := r.src.Again()
	if err != nil {
		return nil, err
	}
	return Decode(stream, r.encoding)
}

// restart goes to the start of the text, and skips some lines.
func (r *reader) restart(skip int) error {
	stream, err := r.decoded()
	if err != nil {
		return err
	}
	if r.line, r.tail.count = 0, 0; r.form == "json" {
		r.lines = &jsonRows{from: stream, options: r.options}
	} else if earlier, ok := r.lines.(*Lines); ok {
		// The buffer has grown to the longest line, and need not do so again.
		r.lines = &Lines{from: stream, options: r.options, buffer: earlier.buffer}
	} else {
		r.lines = NewLines(stream, r.options)
	}
	for r.line < skip {
		if _, err := r.next(); err == io.EOF {
			return errNoCells
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) next() ([]byte, error) {
	if r.lastLine > 0 && r.line >= r.lastLine {
		return nil, io.EOF
	}
	line, err := r.lines.Next()
	r.line++
	if r.layout.fenced && isFence(string(line[:min(len(line), 20)])) && r.line > r.layout.skipRows {
		return nil, nil
	}
	if r.sampled != nil && !isBlank(line) {
		r.tail.add(r.line, line)
	}
	return line, err
}

// eachLine visits the lines that are left.
func (r *reader) eachLine(visit func(line []byte) error) error {
	for {
		line, err := r.next()
		if err == nil {
			err = visit(line)
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// place names a line for a message.
func (r *reader) place(line int) string {
	if r.form == "json" {
		return fmt.Sprint("row ", line)
	}
	return fmt.Sprint("line ", line)
}

func (r *reader) broken(cause string, args ...any) error {
	if r.form == "json" {
		return raster.Broken("JSON", cause, args...)
	}
	return raster.Broken("text map", cause, args...)
}

// badCell returns the error for a cell of the present line; column counts from 0.
func (r *reader) badCell(column int, err error) error {
	if err == errNotUTF8 {
		return err
	}
	return r.broken("%s, column %d: %v", r.place(r.line), column+1, err)
}

var errChanged = errors.New("the file changed while it was being read")

func (r *reader) Header() *raster.Header { return &r.header }

// FormatName returns the form that the text turned out to have.
func (r *reader) FormatName() string {
	switch separator := r.layout.separator; {
	case r.form == "json":
		return r.form
	case separator == '\t':
		return "tsv"
	case separator == ',' || separator == ';':
		return "csv"
	}
	return "text"
}

func (r *reader) Rewind() error { return r.restart(r.firstLine - 1) }

func (r *reader) ReadRows(dst raster.Band) error {
	for y := 0; y < dst.Rows; {
		line, err := r.next()
		if err == io.EOF {
			return errChanged
		} else if err != nil {
			return err
		}
		isRow, err := r.body.readRow(r, line, dst.Slice(y, y+1))
		if err != nil {
			return err
		}
		if isRow {
			y++
		}
	}
	return nil
}
