// Package tables reads small tables as people and spreadsheets save them: queries
// for routes (MovingAI scenarios too), points, links, and costs by value.
package tables

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// List is the content of a file of queries.
type List struct {
	Queries []Query
	// Scenario is set for a MovingAI file. Its positions are always in cells.
	Scenario bool
	// Width and Height are those of a scenario's map.
	Width, Height int
}

// Query asks for a route. Its numbers are finite.
type Query struct {
	Line     int // in the file, from 1
	From, To [2]float64
	// Length is what a scenario gives as the best.
	Length float64
}

// ParseQueries reads a file of either kind, which it tells from the content. An error
// names the line, but not the file.
func ParseQueries(data []byte) (*List, error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	parse := parseTable
	if first, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); isVersion(first) {
		parse = parseScenario
	}
	list, err := parse(text)
	if err == nil && len(list.Queries) == 0 {
		return nil, errors.New("it holds no query; a line must have four numbers: from x, from y, to x, to y")
	}
	return list, err
}

func parseTable(text string) (*List, error) {
	l, rows, line, fields := pairLayout(text)
	if !l.named && len(fields) > l.width {
		return nil, fmt.Errorf("line %d has %d fields; keep four, or name the columns in a heading: from_x, from_y, to_x, to_y", line, len(fields)-l.columns[0])
	}
	return l.queries(rows, line)
}

// pairLayout passes over titles and comments to the first line that is a heading or a
// pair of positions, which settles the layout. It returns the text of the rows, with the
// number of its first line, and the fields of that heading or pair.
func pairLayout(text string) (l layout, rows string, line int, fields []string) {
	for line = 1; text != ""; line++ {
		first, rest, _ := strings.Cut(text, "\n")
		separator, fields := split(strings.TrimPrefix(first, "# "), 4) // NumPy writes its heading as a comment.
		if columns, ok := namedColumns(fields); ok {
			return layout{separator, columns[:], len(fields), true}, rest, line + 1, fields
		}
		if !isComment(first) && len(numberColumns(fields)) >= 2 {
			skip := slices.IndexFunc(fields, isFilled)
			return layout{separator, []int{skip, skip + 1, skip + 2, skip + 3}, skip + 4, false}, text, line, fields
		}
		text = rest
	}
	return layout{separator: ','}, "", line, nil
}

func (l layout) queries(text string, firstLine int) (*List, error) {
	list := new(List)
	err := l.eachRow(text, firstLine, func(line int, fields []string) error {
		var n [4]float64
		err := l.numbers(n[:], fields, "from x", "from y", "to x", "to y")
		list.Queries = append(list.Queries, Query{Line: line, From: [2]float64(n[:]), To: [2]float64(n[2:])})
		return err
	})
	if err != nil {
		return nil, err
	}
	return list, nil
}

func isVersion(line string) bool {
	words := strings.Fields(line)
	return len(words) == 2 && strings.EqualFold(words[0], "version")
}

// parseScenario reads lines of bucket, map, width, height, x, y, x, y and length.
// It counts fields from the right, since the map's name may hold spaces.
func parseScenario(text string) (*List, error) {
	list, line := &List{Scenario: true}, 0
	for row := range strings.Lines(text) {
		line++
		fields := strings.Fields(row)
		if len(fields) == 0 || isVersion(row) {
			continue
		}
		if len(fields) < 9 {
			return nil, fmt.Errorf("line %d has %d fields, but a scenario has 9: bucket, map, width, height, x, y, x, y, length", line, len(fields))
		}
		var n [7]float64
		for i, field := range fields[len(fields)-len(n):] {
			var ok bool
			if n[i], ok = number(field); !ok || n[i] < 0 || i < 6 && (n[i] != math.Floor(n[i]) || n[i] > math.MaxInt32) {
				what := [...]string{"width", "height", "start's x", "start's y", "goal's x", "goal's y", "length"}[i]
				return nil, fmt.Errorf("line %d: %.40q cannot be the %s", line, field, what)
			}
		}
		width, height := int(n[0]), int(n[1])
		if len(list.Queries) > 0 && (width != list.Width || height != list.Height) {
			return nil, fmt.Errorf("line %d is for a map of %d×%d, but those before it are for one of %d×%d", line, width, height, list.Width, list.Height)
		}
		list.Width, list.Height = width, height
		list.Queries = append(list.Queries, Query{line, [2]float64(n[2:]), [2]float64(n[4:]), n[6]})
	}
	return list, nil
}

// number reads a finite decimal number.
func number(field string) (float64, bool) {
	field = strings.TrimSpace(field)
	n, err := strconv.ParseFloat(field, 64)
	return n, err == nil && strings.Trim(field, "0123456789+-.eE") == "" && !strings.ContainsAny(field, "xX_")
}
