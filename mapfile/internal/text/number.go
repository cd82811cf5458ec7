package text

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/text/width"

	"github.com/gridflood/gridflood/internal/lazy"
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
	// marks has a bit for each byte of the line that is no digit.
	marks []uint64
	// long are the integers of the last line that Values cannot hold exactly.
	long []longInteger
	// firstEmpty is the first empty cell of the last line, or -1.
	firstEmpty int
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

// Parse reads a line into n.Values. If a cell is no number it returns that
// cell, and Values has those before it.
func (n *Numbers) Parse(line []byte) (word []byte) {
	n.Values, n.long, n.firstEmpty = n.Values[:0], n.long[:0], -1
	if n.Separator == spaces {
		if line = trimEnd(line); len(line) == 0 {
			return nil
		}
	}
	n.findMarks(line)
	for at := 0; ; {
		cell, rest, more := cutCell(line[n.parseDecimals(line, n.parseIntegers(line, at)):], n.Separator)
		v, ok := n.parseCell(cell)
		if !ok {
			return cell
		}
		if n.Values = append(n.Values, v); !more {
			return nil
		}
		at = len(line) - len(rest)
	}
}

// HasLongIntegers reports whether the last line had integers of 2^53 or more,
// which Values may hold rounded.
func (n *Numbers) HasLongIntegers() bool { return len(n.long) > 0 }

func (n *Numbers) parseCell(cell []byte) (float64, bool) {
	if len(cell) == 0 {
		if n.firstEmpty < 0 {
			n.firstEmpty = len(n.Values)
		}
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
		if magnitude, ok := wholeMagnitude(cell, n.Decimal); ok && float64(magnitude) == math.Abs(v) {
			if v > 0 {
				n.long = append(n.long, longInteger{len(n.Values), magnitude, false})
			} else if magnitude <= 1<<63 {
				n.long = append(n.long, longInteger{len(n.Values), -magnitude, true})
			}
		}
	}
	return v, true
}

// wholeMagnitude reads the digits of a number that has no exponent, and no decimals
// but zeros. It passes over the sign and the marks between thousands.
func wholeMagnitude(cell []byte, decimal byte) (uint64, bool) {
	whole, decimals, _ := bytes.Cut(cell, []byte{decimal})
	digits := slices.DeleteFunc(slices.Clone(whole), func(b byte) bool { return b-'0' > 9 })
	magnitude, err := strconv.ParseUint(string(digits), 10, 64)
	return magnitude, err == nil && len(bytes.Trim(decimals, "0")) == 0 && !bytes.ContainsAny(whole, "eE")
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
var grouped = map[byte]func() *regexp.Regexp{
	'.': lazy.Regexp(`^[-+]?[1-9]\d{0,2}([,'\x{a0}\x{202f}]\d{3})+(\.\d+)?$`),
	',': lazy.Regexp(`^[-+]?[1-9]\d{0,2}([.'\x{a0}\x{202f}]\d{3})+(,\d+)?$`),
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
		text = width.Fold.String(strings.Replace(text, "\u2212", "-", 1))
		if grouped[decimal]().MatchString(text) {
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
	// Least and Greatest bound the numbers, and 0.
	Least, Greatest float64
	// Fractions is set by any number but a whole one that a float64 holds exactly.
	Fractions, Missing bool
}

// Add takes in some values. It passes over empty cells.
func (e *Extent) Add(values []float64) {
	if e.Fractions {
		return // Nothing more could change the type.
	}
	least, greatest := e.Least, e.Greatest
	for _, v := range values {
		switch {
		case v >= least && v <= greatest && v == float64(int64(v)):
		case v != v:
			e.Missing = e.Missing || !isEmpty(v)
		default:
			least, greatest = min(least, v), max(greatest, v)
			e.Fractions = e.Fractions || v != math.Trunc(v) || math.Abs(v) >= maxExact
		}
	}
	e.Least, e.Greatest = least, greatest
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
