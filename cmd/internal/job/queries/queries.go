// Package queries reads lists of point-to-point queries: MovingAI scenarios, and
// tables as people and spreadsheets save them.
package queries

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gridflood/gridflood/internal/charset"
)

// List is the content of a file.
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

// Parse reads a file of either kind, which it tells from the content. An error
// names the line, but not the file.
func Parse(data []byte) (*List, error) {
	text := strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u2212", "-").Replace(string(charset.Decode(data)))
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("it holds zero bytes, so it is no text; save it as CSV in UTF-8")
	}
	text = strings.TrimRight(text, "\x1a")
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
