package tables

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Link joins two positions. Its numbers are finite.
type Link struct {
	Line     int // in a file, from 1
	From, To [2]float64
	Cost     float64
}

// ParseLinks reads a table like that of queries, with a fifth column for the costs, which
// are 1 where they are left out. unread has a heading's other columns, if none is the cost.
func ParseLinks(data []byte) (links []Link, unread []string, err error) {
	text, err := decode(data)
	if err != nil {
		return nil, nil, err
	}
	l, rows, line, first := pairLayout(text)
	costColumn := l.width
	if !l.named {
		if l.width++; len(first) > l.width {
			return nil, nil, fmt.Errorf("line %d has %d fields; keep four and a cost, or name the columns in a heading: x1, y1, x2, y2, cost", line, len(first)-l.columns[0])
		}
	} else if i := slices.IndexFunc(first, func(name string) bool { return strings.Contains(plainName(name), "cost") }); i >= 0 {
		costColumn = i
	} else {
		for i, name := range first {
			if isFilled(name) && !slices.Contains(l.columns, i) {
				unread = append(unread, name)
			}
		}
	}
	err = l.eachRow(rows, line, func(line int, fields []string) error {
		var n [4]float64
		cost, err := 1.0, l.numbers(n[:], fields, "x1", "y1", "x2", "y2")
		if field := fieldAt(fields, costColumn); err == nil && isFilled(field) {
			cost, err = numberIn(field, "the cost")
		}
		links = append(links, Link{line, [2]float64(n[:]), [2]float64(n[2:]), cost})
		return err
	})
	if err == nil && len(links) == 0 {
		err = errors.New("it holds no link; a line must have four numbers, and may have a cost: x1, y1, x2, y2, cost")
	}
	return links, unread, err
}
