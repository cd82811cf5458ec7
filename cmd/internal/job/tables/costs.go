package tables

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Cost is a row of a table of costs.
type Cost struct {
	Line  int // from 1
	Value string
	// Cost is from 0 up, and +Inf closes the cells.
	Cost float64
}

// ParseCosts reads rows of a value and its cost. A heading can pick them from more columns.
func ParseCosts(data []byte) (costs []Cost, err error) {
	text, err := decode(data)
	if err != nil {
		return nil, err
	}
	l, text, firstLine, err := costLayout(text)
	if err != nil {
		return nil, err
	}
	err = l.eachRow(text, firstLine, func(line int, fields []string) error {
		row := Cost{Line: line, Value: strings.TrimSpace(fieldAt(fields, l.columns[0])), Cost: math.Inf(1)}
		if row.Value == "" {
			return errors.New("the value is missing")
		}
		if field := fieldAt(fields, l.columns[1]); !closes(field) {
			if row.Cost, err = numberIn(field, "the cost"); err != nil {
				return err
			} else if row.Cost < 0 {
				return fmt.Errorf("the cost, %s, is negative; an empty one closes the cells", strings.TrimSpace(field))
			}
		}
		costs = append(costs, row)
		return nil
	})
	return costs, err
}

func closes(cost string) bool {
	return slices.Contains([]string{"", "inf", "+inf", "infinity", "∞", "nan", "na"}, strings.ToLower(strings.TrimSpace(cost)))
}

// costLayout takes the layout from a heading, or from the first line that has a cost.
func costLayout(text string) (l layout, rows string, firstLine int, err error) {
	rows, firstLine = text, 1
	for line := 1; text != ""; line++ {
		first, rest, _ := strings.Cut(text, "\n")
		separator, fields := split(strings.TrimPrefix(first, "# "), 2)
		value := columnNamed(fields, "value", "code", "class", "id", "category", "landcover", "cover")
		cost := columnNamed(fields, "cost", "friction", "resistance", "impedance", "weight")
		skip := slices.IndexFunc(fields, isFilled)
		switch numbers := numberColumns(fields); {
		case value >= 0 && cost >= 0:
			return layout{separator, []int{value, cost}, len(fields), true}, rest, line + 1, nil
		case isComment(first) || len(fields)-skip < 2 || skip < 0:
		case len(fields)-skip == 2 && (slices.Contains(numbers, skip+1) || closes(fields[skip+1])):
			return layout{separator, []int{skip, skip + 1}, skip + 2, false}, rows, firstLine, nil
		case len(numbers) >= 2:
			return l, "", 0, fmt.Errorf("line %d has %d fields; keep two, or name the columns in a heading: value, cost", line, len(fields)-skip)
		default: // a title, or a heading in other words
			rows, firstLine = rest, line+1
		}
		text = rest
	}
	return l, "", 0, errors.New("it holds no cost; a line must have a value and its cost")
}

// columnNamed returns the column of the first of names that a heading has, or -1.
func columnNamed(heading []string, names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(heading, func(field string) bool { return plainName(field) == name }); i >= 0 {
			return i
		}
	}
	return -1
}

// Number reads a value of the table as a finite number, if it is one.
func (c Cost) Number() (float64, bool) { return number(strings.Replace(c.Value, ",", ".", 1)) }
