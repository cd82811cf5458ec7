package text

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// maxExact is the size from which a float64 skips whole numbers.
const maxExact = 1 << 53

// empty is the value of an empty cell: a NaN that can be told from a written one.
var empty = math.Float64frombits(emptyBits)

const emptyBits = 0x7ff8_0000_0000_e000

// Numbers reads the lines of a table of numbers.
type Numbers struct {
	// Separator is ' ' for any run of spaces and tabs. Decimal is '.' or ','.
	Separator, Decimal byte
	// Values are those of the last line. A missing cell is NaN.
	Values []float64
	// long are the integers of the last line that Values cannot hold exactly.
	long []longInteger
	// doubtful is a cell, such as 1,234, that the other decimal mark reads
	// otherwise, and settled is set once a cell can be read in only one way.
	doubtful string
	settled  bool
}

type longInteger struct {
	column   int
	bits     uint64
	negative bool
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// Parse reads a line into n.Values. If a cell is no number it returns that
// cell, and Values has those before it.
func (n *Numbers) Parse(line []byte) (word []byte) {
	n.Values, n.long = n.Values[:0], n.long[:0]
	if n.Separator == spaces {
		if line = trimEnd(line); len(line) == 0 {
			return nil
		}
	}
	for more := true; more; {
		if line, more = n.parsePlain(line); !more {
			break
		}
		var cell []byte
		cell, line, more = cutCell(line, n.Separator)
		v, ok := n.parseCell(cell)
		if !ok {
			return cell
		}
		n.Values = append(n.Values, v)
	}
	return nil
}

// parsePlain is the fast path. It reads cells such as 12 and -3.25, and returns
// the line from the first that is anything else. A quotient of two exact floats
// is rounded correctly, so up to 15 digits need no more care.
func (n *Numbers) parsePlain(line []byte) (rest []byte, more bool) {
	values, separator := n.Values, n.Separator
	for i := 0; ; i++ {
		start := i
		for i < len(line) && line[i] == ' ' {
			i++
		}
		negative := i < len(line) && line[i] == '-'
		if negative {
			i++
		}
		first, whole := i, int64(0)
		for ; i < len(line) && line[i]-'0' <= 9; i++ {
			whole = whole*10 + int64(line[i]-'0')
		}
		digits, decimals := i-first, 0
		if i < len(line) && line[i] != separator && line[i] == n.Decimal && digits > 0 {
			mark := i
			for i++; i < len(line) && line[i]-'0' <= 9; i++ {
				whole = whole*10 + int64(line[i]-'0')
			}
			if decimals = i - mark - 1; decimals == 0 || !n.settled {
				digits = len(powersOfTen)
			}
		}
		if digits == 0 || digits+decimals >= len(powersOfTen) || i < len(line) && line[i] != separator {
			n.Values = values
			return line[start:], true
		}
		if negative {
			whole = -whole
		}
		v := float64(whole)
		if decimals > 0 {
			v /= powersOfTen[decimals]
		}
		if values = append(values, v); i == len(line) {
			n.Values = values
			return nil, false
		}
	}
}

func (n *Numbers) parseCell(cell []byte) (float64, bool) {
	if len(cell) == 0 {
		return empty, true
	}
	v, ok := parseNumber(cell, n.Decimal)
	if !ok {
		return 0, false
	}
	if !n.settled && bytes.ContainsAny(cell, ".,") {
		if _, n.settled = parseNumber(cell, otherMark(n.Decimal)); n.settled && n.doubtful == "" {
			n.doubtful = string(cell)
		}
		n.settled = !n.settled
	}
	if math.Abs(v) >= maxExact {
		if signed, err := strconv.ParseInt(string(cell), 10, 64); err == nil {
			n.long = append(n.long, longInteger{len(n.Values), uint64(signed), signed < 0})
		} else if unsigned, err := strconv.ParseUint(string(cell), 10, 64); err == nil {
			n.long = append(n.long, longInteger{len(n.Values), unsigned, false})
		}
	}
	return v, true
}

func otherMark(decimal byte) byte { return '.' + ',' - decimal }

func isMissingWord(cell string) bool {
	switch cell {
	case "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "-nan", "-NaN", "null", "NULL", "nodata":
		return true
	}
	return false
}

// grouped matches the whole part of a number with marks between its thousands.
var grouped = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([,'\x{a0}\x{202f}]\d{3})+(\.\d+)?$`),
	',': regexp.MustCompile(`^[-+]?[1-9]\d{0,2}([.'\x{a0}\x{202f}]\d{3})+(,\d+)?$`),
}

// parseNumber reads any spelling of a number. A missing one is NaN.
func parseNumber(cell []byte, decimal byte) (float64, bool) {
	if len(cell) == 0 {
		return 0, false
	}
	text := unsafe.String(&cell[0], len(cell))
	if isMissingWord(text) {
		return math.NaN(), true
	}
	switch text {
	case "None", "na", "--", "-nan(ind)", "1.#QNAN", "-1.#IND":
		return math.NaN(), true
	case "true", "True", "TRUE":
		return 1, true
	case "false", "False", "FALSE":
		return 0, true
	}
	isPlain := true
	for _, b := range cell {
		switch {
		case b-'0' <= 9:
		case b == 'x' || b == 'X' || b == '_':
			return 0, false // Go's own spellings
		case b == otherMark(decimal) || b == '\'' || b >= 0x80:
			isPlain = false
		}
	}
	if !isPlain {
		text = strings.Replace(text, "\u2212", "-", 1)
		if grouped[decimal].MatchString(text) {
			text = strings.Map(func(r rune) rune {
				if r == rune(otherMark(decimal)) || r == '\'' || r >= 0x80 {
					return -1
				}
				return r
			}, text)
		} else if strings.IndexByte(text, otherMark(decimal)) >= 0 {
			return 0, false
		}
	}
	if decimal == ',' {
		text = strings.Replace(text, ",", ".", 1)
	}
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil
}

// ParseNumber reads a number with either decimal mark.
func ParseNumber(cell string) (float64, bool) {
	if v, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil && !strings.ContainsAny(cell, "xX_") {
		return v, true
	}
	if v, ok := parseNumber([]byte(cell), '.'); ok {
		return v, true
	}
	return parseNumber([]byte(cell), ',')
}

// Extent is what a scan learns of the numbers of a map.
type Extent struct {
	Least, Greatest float64
	// Fractions is set by any number but a whole one that a float64 holds exactly.
	Fractions, Missing bool
	started            bool
}

// Add takes in some values. It passes over empty cells.
func (e *Extent) Add(values []float64) {
	for _, v := range values {
		if v >= e.Least && v <= e.Greatest && e.started && (e.Fractions || v == float64(int64(v))) {
			continue
		}
		switch {
		case v != v:
			e.Missing = e.Missing || math.Float64bits(v) != emptyBits
			continue
		case !e.started:
			e.Least, e.Greatest, e.started = v, v, true
		}
		e.Least, e.Greatest = min(e.Least, v), max(e.Greatest, v)
		e.Fractions = e.Fractions || v != math.Trunc(v) || math.Abs(v) >= maxExact
	}
}

// Type returns the narrowest type that holds the numbers exactly.
func (e *Extent) Type() raster.Type {
	const exactInFloat32 = 1 << 24
	switch {
	case e.Fractions, e.Missing && max(-e.Least, e.Greatest) > exactInFloat32:
		return raster.Float64
	case e.Missing:
		return raster.Float32
	}
	return raster.Narrowest(e.Least, e.Greatest)
}
