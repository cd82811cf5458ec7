package text

import (
	"bufio"
	"encoding/json"
	"io"
	"strconv"

	"github.com/gridflood/gridflood/internal/charset"
	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// jsonStart allows what surrounds an array pasted from a program or a page: a
// code fence, comments, and "name =".
var jsonStart = lazy.Regexp("^\\s*(```[a-z]*\\s*)?(//[^\r\n]*[\r\n]\\s*)*(\\w+\\s*=\\s*)?" +
	`(\[)\s*((\[\s*)+([-\d"']|\.\d|(?i:true|false|null|none|nan|inf))|"|'[^']*'\s*[,\]]|-?[\d.]+\s*,|(\[\s*\]\s*)?\]\s*$)`)

func looksLikeJSON(head []byte) bool {
	head = charset.Decode(head)
	return jsonStart().Match(head) || jsonObject().Match(head)
}

var jsonObject = lazy.Regexp(`^\s*(\[\s*)?\{\s*"[^"]*"\s*:`)

// jsonRows gives each row of an array as a line: of cells with commas or, if the
// rows are strings, of characters. It also takes lists as Python and NumPy print them.
type jsonRows struct {
	from      *bufio.Reader
	options   raster.Options
	ofStrings bool
	started   bool
	ended     bool
	rows      int
	row       []byte
}

func (j *jsonRows) broken(cause string, args ...any) error {
	return raster.Broken("JSON", "row "+strconv.Itoa(j.rows+1)+": "+cause, args...)
}

func (j *jsonRows) readByte() (byte, error) {
	b, err := j.from.ReadByte()
	if err == io.EOF {
		err = j.broken("the file is cut short")
	}
	return b, err
}

func isJSONSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

// nextItem passes over spaces and, after an item, one comma.
func (j *jsonRows) nextItem(afterItem bool) (byte, error) {
	for {
		b, err := j.readByte()
		switch {
		case err != nil:
			return 0, err
		case b == ',' && afterItem:
			afterItem = false
		case b == ',':
			return 0, j.broken("a value is missing before a comma")
		case !isJSONSpace(b):
			return b, nil
		}
	}
}

func (j *jsonRows) start() error {
	head, _ := j.from.Peek(charset.HeadSize)
	match := jsonStart().FindSubmatchIndex(head)
	if match == nil {
		return raster.Unsupported("JSON", "a map is an array of rows, such as [[0,1],[1,0]] or [\"#.\",\".#\"]")
	}
	const bracket = 4
	j.started = true
	_, err := j.from.Discard(match[2*bracket+1])
	return err
}

func (j *jsonRows) Next() ([]byte, error) {
	if j.ended {
		return nil, j.end()
	}
	if !j.started {
		if err := j.start(); err != nil {
			return nil, err
		}
	}
	b, err := j.nextItem(j.rows > 0)
	isString := b == '"' || b == '\''
	if j.rows == 0 {
		j.ofStrings = isString
	}
	switch j.row = j.row[:0]; {
	case err != nil:
	case b == ']':
		j.ended = true
		return nil, j.end()
	case isString && j.ofStrings:
		j.row, err = j.readString(b)
	case b == '[' && !j.ofStrings:
		err = j.readCells()
	case j.rows == 0: // A flat array is one row.
		j.from.UnreadByte()
		j.ended, err = true, j.readCells()
	default:
		err = j.broken("%s cannot start a row here", excerpt([]byte{b}))
	}
	j.rows++
	return j.row, err
}

func (j *jsonRows) end() error {
	for {
		b, err := j.from.ReadByte()
		if err != nil {
			return err
		}
		if !isJSONSpace(b) && b != ';' && b != '`' {
			return raster.Broken("JSON", "more follows the array of rows")
		}
	}
}

func (j *jsonRows) readCells() error {
	for first := true; ; first = false {
		if !first {
			if err := j.copyNumbers(); err != nil {
				return err
			}
		}
		b, err := j.nextItem(!first)
		if err != nil || b == ']' {
			return err
		}
		if !first {
			j.row = append(j.row, ',')
		}
		switch b {
		case '[', '{':
			return raster.Unsupported("JSON", "row %d: a cell is a number or a string, not an array or an object", j.rows+1)
		case '"', '\'':
			var text []byte
			text, err = j.readString(b)
			j.row = appendQuoted(j.row, string(text))
		default:
			err = j.readBare(b)
		}
		if err != nil {
			return err
		}
	}
}

// copyNumbers is the fast path. It copies from the buffer as many of ",12" or
// ", 12" as come next, and stops before the last comma.
func (j *jsonRows) copyNumbers() error {
	text, _ := j.from.Peek(j.from.Buffered())
	end := 0
	for i := 0; i < len(text) && text[i] == ','; {
		end = i
		if i++; i < len(text) && text[i] == ' ' {
			i++
		}
		start := i
		for i < len(text) && text[i]-'-' <= '9'-'-' {
			i++
		}
		if i == start {
			break
		}
	}
	j.row = append(j.row, text[:end]...)
	j.from.Discard(end)
	return j.reserve(j.row)
}

func (j *jsonRows) reserve(text []byte) error {
	if len(text) < 1<<16 {
		return nil
	}
	return j.options.Reserve(2*float64(len(text)), "a row")
}

func (j *jsonRows) readBare(b byte) (err error) {
	for b != ',' && b != ']' && !isJSONSpace(b) {
		if b == '[' || b == '"' || b == '\'' {
			return j.broken("a comma is missing before %s", excerpt([]byte{b}))
		}
		if err := j.reserve(j.row); err != nil {
			return err
		}
		j.row = append(j.row, b)
		if b, err = j.readByte(); err != nil {
			return err
		}
	}
	return j.from.UnreadByte()
}

// readString reads up to the closing quote, and undoes escapes.
func (j *jsonRows) readString(quote byte) ([]byte, error) {
	text, escapes := []byte{'"'}, false
	for escaped := false; ; {
		b, err := j.readByte()
		if err == nil {
			err = j.reserve(text)
		}
		switch {
		case err != nil:
			return nil, err
		case b == quote && !escaped && !escapes:
			return text[1:], nil
		case b == quote && !escaped:
			var plain string
			if json.Unmarshal(append(text, '"'), &plain) != nil {
				return nil, j.broken("the string %s has a bad escape", excerpt(text[1:]))
			}
			return []byte(plain), nil
		}
		escaped = !escaped && b == '\\'
		text, escapes = append(text, b), escapes || escaped
	}
}
