package text

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridflood/gridflood/internal/lazy"
)

// layout is how the cells lie in the text.
type layout struct {
	separator byte
	// decimal is 0 unless the user named it.
	decimal               byte
	skipRows, skipColumns int
	// columns is the number that a header row names, or 0.
	columns int
	// size has the numbers of a size line, which is the line sizeLine.
	size     []int
	sizeLine int

	keepEmptyRows, keepEmptyColumns bool
	fenced                          bool
	// guessed is set if the separator was neither named nor implied.
	guessed bool
	// written and cellWidth are the separator and the padding, to write them back.
	written   string
	cellWidth int
	// resembles is what a table looks like other than a map, if anything.
	resembles string
}

// claims reports whether the size line has the number n.
func (l *layout) claims(n int) bool { return slices.Contains(l.size, n) }

// ragged returns the error for two lines that differ in length.
func (r *reader) ragged(a, b extreme, firstLine int) error {
	if a.line < b.line {
		a, b = b, a
	}
	cells, advice := "cells", ""
	if a.size == 1 {
		cells = "cell"
	}
	switch l := &r.layout; {
	case r.form == "json":
	case l.guessed && l.separator == spaces:
		advice = fmt.Sprintf(" (%s reads spaces as cells)", r.hint("Separator", "none"))
	case l.separator == none && a.line > firstLine+1:
		advice = fmt.Sprintf(" (%s pads short rows with spaces)", r.options.Setting("Format", "characters"))
	case a.line == firstLine+1:
		advice = fmt.Sprintf(" (%s skips a heading)", r.hint("SkipRows", firstLine))
	}
	return r.broken("%s has %d %s, but %s has %d%s", r.place(a.line), a.size, cells, r.place(b.line), b.size, advice)
}

// sampleLine is a line from the start of the file that is not blank.
type sampleLine struct {
	number int
	text   string
	cells  []string // once the separator is known
}

func (r *reader) sample(skip int) (lines []sampleLine, err error) {
	const enoughLines, fewLines, enoughBytes = 100, 8, 64 << 10
	if err := r.restart(skip); err != nil {
		return nil, err
	}
	size := 0
	err = r.eachLine(func(line []byte) error {
		if !utf8.Valid(line) {
			return errNotUTF8
		}
		// The sample is kept, and its longest line has a buffer that grew by doubling.
		if size += len(line); size > enoughBytes {
			if err := r.options.Reserve(float64(size)+5*float64(len(line)), r.place(r.line)); err != nil {
				return err
			}
		}
		if !isBlank(line) {
			lines = append(lines, sampleLine{number: r.line, text: string(line)})
		}
		if len(lines) >= enoughLines || len(lines) >= fewLines && size > enoughBytes || len(lines) >= fewLines/2 && size > 8*enoughBytes {
			return io.EOF
		}
		return nil
	})
	if err == nil && len(lines) == 0 {
		err = errNoCells
	}
	return lines, err
}

var (
	fence         = lazy.Regexp("^```[a-z]*\\s*$")
	separatorLine = lazy.Regexp(`^"?sep=([\t -~])"?\s*$`)
)

func isFence(line string) bool { return fence().MatchString(line) }

var separatorNames = map[string]byte{"none": none, "space": spaces, "tab": '\t', `\t`: '\t', "comma": ',', "semicolon": ';'}

// hinted returns the layout as far as the user has given it.
func (h Hints) hinted() (l layout, err error) {
	var known bool
	if l.separator, known = separatorNames[h.Separator]; !known && h.Separator != "" {
		if len(h.Separator) > 1 || !strings.Contains("\t !#$%&*,/:;=@\\^_|~", h.Separator) {
			return l, fmt.Errorf("the separator is none, space, tab, comma, semicolon or one mark such as '|', not %q", h.Separator)
		}
		l.separator = h.Separator[0]
	}
	if l.decimal, known = map[string]byte{"": 0, "point": '.', ".": '.', "comma": ',', ",": ','}[h.Decimal]; !known {
		return l, fmt.Errorf("the decimal mark is point or comma, not %q", h.Decimal)
	}
	if h.SkipRows != nil {
		l.skipRows, l.keepEmptyRows = *h.SkipRows, true
	}
	if h.SkipColumns != nil {
		l.skipColumns, l.keepEmptyColumns = *h.SkipColumns, true
	}
	if l.skipRows < 0 || l.skipColumns < 0 {
		return l, errors.New("the rows and columns to skip cannot be negative")
	}
	return l, nil
}

func (r *reader) guessLayout() (layout, error) {
	r.layout = layout{}
	l, err := r.hints.hinted()
	if err != nil {
		return l, err
	}
	lines, err := r.sample(l.skipRows)
	if err != nil {
		return l, err
	}
	r.sampled = slices.Clone(lines)
	if r.form == "json" {
		l.separator, l.written, l.keepEmptyRows, l.keepEmptyColumns = ',', " ", true, true
		if r.lines.(*jsonRows).ofStrings {
			l.separator = none
		} else {
			splitAll(lines, l.separator)
			l.resembles = resemblance(lines, l.skipRows)
		}
		return l, nil
	}
	named := r.hints.Separator != ""
	if r.hints.SkipRows == nil && len(lines) > 1 && isFence(lines[0].text) && (lines[0].text != "```" || len(lines[1].text) != 3) {
		l.fenced, l.skipRows = true, lines[0].number
		lines = slices.DeleteFunc(lines, func(line sampleLine) bool { return isFence(line.text) })
	}
	if len(lines) > 1 && separatorLine().MatchString(lines[0].text) {
		if !named {
			l.separator, named = separatorLine().FindStringSubmatch(lines[0].text)[1][0], true
		}
		l.skipRows, lines = lines[0].number, lines[1:]
	}
	if len(lines) == 0 {
		return l, errNoCells
	}
	if r.hints.SkipRows == nil {
		lines = r.skipComments(&l, lines)
	}
	if !named && r.form != "characters" {
		isTable := r.form == "csv" || r.form == "tsv" || r.form == "words" || IsTableName(r.src.Name)
		l.separator, l.guessed = r.guessSeparator(lines, isTable, l.decimal), true
	}
	splitAll(lines, l.separator)
	if l.separator == none {
		r.findTitle(&l, lines)
	} else {
		r.findHeadings(&l, lines)
		l.keepSpacing(lines[len(lines)-1])
		l.resembles = resemblance(lines, l.skipRows)
	}
	return l, nil
}

func splitAll(lines []sampleLine, separator byte) {
	for i := range lines {
		lines[i].cells = split(lines[i].text, separator)
	}
}

// keepSpacing notes how a row is padded.
func (l *layout) keepSpacing(row sampleLine) {
	text, separator := strings.TrimRight(row.text, " "), string(l.separator)
	l.written = separator
	if len(row.cells) < 2 {
		return
	}
	width := (utf8.RuneCountInString(text)+1)/len(row.cells) - 1
	padded := make([]string, len(row.cells))
	for i, cell := range row.cells {
		padded[i] = fmt.Sprintf("%*s", min(width, 32), cell)
	}
	switch {
	case text == strings.Join(row.cells, separator):
	case text == strings.Join(row.cells, separator+" "):
		l.written += " "
	case text == strings.Join(padded, separator):
		l.cellWidth = width
	}
}

// isName reports whether a cell is one character, or a word that could name a
// kind of cell.
func isName(cell string) bool {
	if cell == "" || firstCharacter([]byte(cell)) == len(cell) {
		return true
	}
	first, _ := utf8.DecodeRuneInString(cell)
	return unicode.IsLetter(first) && !strings.ContainsFunc(cell, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) && r != '_' && r != '-'
	})
}
