// Package words writes numbers, counts and users' text for messages and reports.
package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Exact writes a number with all its digits, for programs.
func Exact(x float64) string { return string(AppendExact(nil, x)) }

// AppendExact is [Exact] at the end of dst.
func AppendExact(dst []byte, x float64) []byte {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, 64)
}

// Rounded writes a number for people: two decimals, or four digits if that is more.
func Rounded(x float64) string {
	if math.Abs(x) >= 100 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', 2, 64), 64)
	} else {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 4, 64), 64)
	}
	return Exact(x)
}

// Counted writes "1 region" or "2 regions".
func Counted[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List writes "a, b or c".
func List(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// Printable escapes what would act on a terminal, or break a line.
func Printable(text string) string {
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		}
		text = text[size:]
	}
	return safe.String()
}

// Unit returns the short name of a mapfile.World's unit of length.
func Unit(name string) string {
	for _, unit := range [][2]string{
		{"metre", "m"}, {"foot", "ft"}, {"degree", "deg"}, {"kilometre", "km"}, {"centimetre", "cm"},
		{"millimetre", "mm"}, {"micrometre", "µm"}, {"nanometre", "nm"}, {"inch", "in"},
	} {
		if unit[0] == name {
			return unit[1]
		}
	}
	return "units"
}
