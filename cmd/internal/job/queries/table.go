package queries

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// layout says where a table keeps from x, from y, to x and to y.
type layout struct {
	separator rune
	columns   [4]int
	width     int // the number of columns in use
}

// parseTable passes over titles and comments to the first line that is a heading
// or a query, which settles the layout.
func parseTable(text string) (*List, error) {
	for line := 1; text != ""; line++ {
		first, rest, _ := strings.Cut(text, "\n")
		separator, fields := split(strings.TrimPrefix(first, "# ")) // NumPy writes its heading as a comment.
		if columns, ok := namedColumns(fields); ok {
			return layout{separator, columns, len(fields)}.read(rest, line+1)
		}
		if !isComment(first) && countNumbers(fields) >= 2 {
			skip := slices.IndexFunc(fields, isFilled)
			if count := len(fields) - skip; count > 4 {
				return nil, fmt.Errorf("line %d has %d fields; keep four, or name the columns in a heading: from_x, from_y, to_x, to_y", line, count)
			}
			return layout{separator, [4]int{skip, skip + 1, skip + 2, skip + 3}, skip + 4}.read(text, line)
		}
		text = rest
	}
	return new(List), nil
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

func countNumbers(fields []string) (count int) {
	for _, field := range fields {
		if _, ok := number(strings.Replace(field, ",", ".", 1)); ok {
			count++
		}
	}
	return count
}

// split parts a line by the first separator that gives four fields, or else by
// that which gives the most.
func split(line string) (separator rune, fields []string) {
	for _, candidate := range "\t;|, " {
		found, _ := newReader(line, candidate).Read() // A line of no fields is a title.
		if found = trimmed(found); len(found) > len(fields) {
			separator, fields = candidate, found
		}
		if len(fields) >= 4 {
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

// read takes the queries from text, which starts at that line of the file.
func (l layout) read(text string, firstLine int) (*List, error) {
	list, r := new(List), newReader(withoutComments(text), l.separator)
	for {
		fields, err := r.Read()
		if err == io.EOF {
			return list, nil
		} else if e, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("line %d: %w", firstLine-1+e.StartLine, e.Err)
		} else if err != nil {
			return nil, err
		}
		line, _ := r.FieldPos(0)
		if fields = trimmed(fields); len(fields) == 0 {
			continue
		}
		q, err := l.query(fields)
		if q.Line = firstLine - 1 + line; err != nil {
			return nil, fmt.Errorf("line %d: %w", q.Line, err)
		}
		list.Queries = append(list.Queries, q)
	}
}

func (l layout) query(fields []string) (Query, error) {
	if len(fields) > l.width {
		return Query{}, fmt.Errorf("it has %d fields, but the table has %d columns", len(fields), l.width)
	}
	var n [4]float64
	for i, name := range [4]string{"from x", "from y", "to x", "to y"} {
		if l.columns[i] >= len(fields) || !isFilled(fields[l.columns[i]]) {
			return Query{}, fmt.Errorf("%s is missing", name)
		}
		field := strings.TrimSpace(fields[l.columns[i]])
		if maybeThousands(field) {
			return Query{}, fmt.Errorf("%s, %q, has a comma for either decimals or thousands; write a decimal point, and no mark for thousands", name, field)
		}
		var ok bool
		if n[i], ok = number(strings.Replace(field, ",", ".", 1)); !ok {
			return Query{}, fmt.Errorf("%s, %.40q, is not a number", name, field)
		}
	}
	return Query{From: [2]float64(n[:]), To: [2]float64(n[2:])}, nil
}

// maybeThousands reports whether a field is like 1,024.
func maybeThousands(field string) bool {
	whole, rest, _ := strings.Cut(strings.TrimLeft(field, "+-"), ",")
	return len(rest) == 3 && len(whole) >= 1 && len(whole) <= 3 && whole[0] != '0' && strings.Trim(whole+rest, "0123456789") == ""
}
