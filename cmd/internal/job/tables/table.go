package tables

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gridflood/gridflood/internal/charset"
)

// layout says where a table keeps the columns that are wanted.
type layout struct {
	separator rune
	columns   []int
	width     int  // the number of columns in use
	named     bool // whether a heading said so
}

// decode returns text whose lines end in \n.
func decode(data []byte) (string, error) {
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u2212", "-").Replace(string(charset.Decode(data)))
	if strings.ContainsRune(text, 0) {
		return "", errors.New("it holds zero bytes, so it is no text; save it as CSV in UTF-8")
	}
	return strings.TrimRight(text, "\x1a"), nil
}

// isComment does not take a row that starts with a spreadsheet's #N/A for a
// comment, which would drop a query and shift all later results.
func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "#" || strings.HasPrefix(line, "# ")
}

// withoutComments empties the comments, so that lines keep their numbers.
func withoutComments(text string) string {
	var kept strings.Builder
	for line := range strings.Lines(text) {
		if isComment(line) {
			line = "\n"
		}
		kept.WriteString(line)
	}
	return kept.String()
}

func isFilled(field string) bool { return strings.TrimSpace(field) != "" }

func numberColumns(fields []string) (columns []int) {
	for i, field := range fields {
		if _, ok := number(strings.Replace(field, ",", ".", 1)); ok {
			columns = append(columns, i)
		}
	}
	return columns
}

// split parts a line by the first separator that gives so many fields, or else by
// that which gives the most.
func split(line string, wanted int) (separator rune, fields []string) {
	for _, candidate := range "\t;|, " {
		found, _ := newReader(line, candidate).Read() // A line of no fields is a title.
		if found = trimmed(found); len(found) > len(fields) {
			separator, fields = candidate, found
		}
		if len(fields) >= wanted {
			break
		}
	}
	return separator, fields
}

func newReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// trimmed drops the empty fields at the end.
func trimmed(fields []string) []string {
	for len(fields) > 0 && !isFilled(fields[len(fields)-1]) {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// eachRow visits the rows of text, which starts at that line of the file.
func (l layout) eachRow(text string, firstLine int, visit func(line int, fields []string) error) error {
	r := newReader(withoutComments(text), l.separator)
	for {
		fields, err := r.Read()
		if err == io.EOF {
			return nil
		} else if e, ok := errors.AsType[*csv.ParseError](err); ok {
			return fmt.Errorf("line %d: %w", firstLine-1+e.StartLine, e.Err)
		} else if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		line += firstLine - 1
		if fields = trimmed(fields); len(fields) > l.width {
			err = fmt.Errorf("it has %d fields, but the table has %d columns", len(fields), l.width)
		} else if len(fields) > 0 {
			err = visit(line, fields)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
	}
}

func fieldAt(fields []string, column int) string {
	if column < len(fields) {
		return fields[column]
	}
	return ""
}

// numbers reads the wanted columns of a row, which have those names.
func (l layout) numbers(dst []float64, fields []string, names ...string) (err error) {
	for i := 0; i < len(dst) && err == nil; i++ {
		dst[i], err = numberIn(fieldAt(fields, l.columns[i]), names[i])
	}
	return err
}

func numberIn(field, name string) (float64, error) {
	field = strings.TrimSpace(field)
	n, ok := number(strings.Replace(field, ",", ".", 1))
	switch {
	case field == "":
		return 0, fmt.Errorf("%s is missing", name)
	case maybeThousands(field):
		return 0, fmt.Errorf("%s, %q, has a comma for either decimals or thousands; write a decimal point, and no mark for thousands", name, field)
	case !ok:
		return 0, fmt.Errorf("%s, %.40q, is not a number", name, field)
	}
	return n, nil
}

// maybeThousands reports whether a field is like 1,024.
func maybeThousands(field string) bool {
	whole, rest, _ := strings.Cut(strings.TrimLeft(field, "+-"), ",")
	return len(rest) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && strings.Trim(whole+rest, "0123456789") == ""
}
