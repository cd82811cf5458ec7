package text

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// wordError stops the scan of a table as numbers.
type wordError struct {
	word         string
	line, column int
}

func (e *wordError) Error() string { return excerpt(e.word) + " is not a number" }

// scanTable reads the table as numbers with either decimal mark, or else as words.
func (r *reader) scanTable() error {
	decimal := cmp.Or(r.layout.decimal, '.')
	err := r.scanNumbers(decimal)
	word, ok := errors.AsType[*wordError](err)
	if !ok {
		return err
	}
	if _, isNumber := parseNumber([]byte(word.word), otherMark(decimal)); isNumber && r.layout.decimal == 0 {
		first := word
		err = r.scanNumbers(otherMark(decimal))
		if word, ok = errors.AsType[*wordError](err); !ok {
			return err
		}
		if _, isNumber := parseNumber([]byte(word.word), decimal); isNumber {
			return r.broken("%s has %s and %s has %s: their decimal marks differ", r.place(word.line), excerpt(word.word), r.place(first.line), excerpt(first.word))
		}
	}
	return r.scanAs(&words{firstWord: word})
}

func (r *reader) scanNumbers(decimal byte) error {
	n := &numbers{Numbers: Numbers{Separator: r.layout.separator, Decimal: decimal}}
	if err := r.scanAs(n); err != nil {
		return err
	}
	if n.settled || n.doubtful == "" || r.layout.decimal != 0 {
		return nil
	}
	// Every mark could stand between thousands.
	hasComma := strings.Contains(n.doubtful, ",")
	if hasComma && decimal == '.' && r.layout.separator != ',' {
		return r.scanNumbers(',')
	}
	if v, _ := parseNumber([]byte(n.doubtful), decimal); hasComma || r.layout.separator == ';' {
		r.note("%s is read as %v; %s reads it the other way", excerpt(n.doubtful), v, r.hint("Decimal", map[byte]string{'.': "comma", ',': "point"}[decimal]))
	}
	return nil
}

// numbers reads a table of numbers.
type numbers struct {
	table
	Numbers
	sums columnSums
}

func (n *numbers) scan(r *reader) error {
	var extent Extent
	var long longExtent
	err := n.table.scan(r, func(line []byte) (cells, used, firstEmpty int, err error) {
		if err := n.reserve(r, line); err != nil {
			return 0, 0, 0, err
		}
		if word := n.Parse(line); word != nil {
			return 0, 0, 0, &wordError{string(word), r.line, r.layout.skipColumns + len(n.Values)}
		}
		n.sums.add(n.Values)
		long.add(n.long, n.Values)
		extent.Add(n.Values)
		used = len(n.Values)
		for used > 0 && isEmpty(n.Values[used-1]) {
			used--
		}
		return len(n.Values), used, n.Numbers.firstEmpty, nil
	})
	if err != nil || n.rows == 0 {
		return err
	}
	h := &r.header
	extent.Missing = extent.Missing || n.hasEmpty(h.Width)
	h.Type, h.Layout.DecimalComma = extent.Type(), n.Decimal == ','
	switch negative := long.negative || extent.Least < 0; {
	case !long.any:
	case h.Type.IsFloat() || negative && long.unsigned:
		h.Type = raster.Float64
		r.note("integers beyond 2^53 are rounded, since no integer type holds all the cells")
	case negative:
		h.Type = raster.Int64
	default:
		h.Type = raster.Uint64
	}
	return nil
}

// reserve makes room for the numbers of a long line, beside the line itself.
func (n *numbers) reserve(r *reader, line []byte) error {
	if len(line) < 1<<16 {
		return nil
	}
	cells := 1 + bytes.Count(line, []byte{n.Separator})
	if err := r.options.Reserve(4*float64(len(line))+8*float64(cells), r.place(r.line)); err != nil {
		return err
	}
	n.Values = slices.Grow(n.Values[:0], cells+64) // parseIntegers writes 64 at a time.
	return nil
}

// longExtent tells which type the integers beyond a float64's reach need.
type longExtent struct{ any, negative, unsigned bool }

// add takes those integers out of values.
func (e *longExtent) add(long []longInteger, values []float64) {
	for _, n := range long {
		e.any, e.negative, e.unsigned = true, e.negative || n.negative, e.unsigned || !n.negative && n.bits > math.MaxInt64
		values[n.column] = 0
	}
}

func isEmpty(v float64) bool { return math.Float64bits(v) == emptyBits }

func (n *numbers) readRow(r *reader, line []byte, row raster.Band) (bool, error) {
	if !n.isRow(r, line) {
		return false, nil
	}
	if n.Parse(r.cellsOf(line)) != nil {
		return false, errChanged
	}
	for len(n.Values) < row.Width {
		n.Values = append(n.Values, math.NaN())
	}
	values := n.Values[:row.Width]
	if row.Type.IsFloat() && n.Numbers.firstEmpty >= 0 {
		for x, v := range values {
			if v != v {
				values[x] = math.NaN()
			}
		}
	}
	raster.FromFloats(row, values)
	for _, long := range n.long {
		if long.column < row.Width && (row.Type == raster.Int64 || row.Type == raster.Uint64) {
			raster.View[uint64](row)[long.column] = long.bits
		}
	}
	return true, nil
}
