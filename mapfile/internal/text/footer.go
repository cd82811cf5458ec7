package text

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridflood/gridflood/internal/lazy"
	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// A legend or a line of totals below a map is only pointed out. Skipping it on a
// guess could drop the map's last wall.

// mostFooterLines is how far up from the end a footer is looked for.
const mostFooterLines = 8

var totalLabel = lazy.Regexp(`^(?i)\W{0,8}((grand )?totals?|sum|all|mean|average)\b`)

// tail has the start of each of the last lines that are not blank.
type tail struct {
	lines [mostFooterLines]struct {
		number int
		start  []byte
	}
	count int
}

func (t *tail) add(number int, line []byte) {
	const kept = 256
	last := &t.lines[t.count%len(t.lines)]
	last.number, last.start = number, append(last.start[:0], line[:min(len(line), kept)]...)
	t.count++
}

// back returns the line that has so many below it.
func (t *tail) back(below int) sampleLine {
	line := t.lines[(t.count-1-below)%len(t.lines)]
	return sampleLine{number: line.number, text: strings.ToValidUTF8(string(line.start), "")}
}

// dropFooter makes the text end above the lines that the user skips.
func (r *reader) dropFooter() error {
	skip := r.hints.SkipFooter
	if r.lastLine = 0; skip == nil || *skip == 0 {
		return nil
	}
	if *skip < 0 {
		return errors.New("the lines to skip cannot be negative")
	}
	// The first pass counts the lines, and the second finds the last to keep.
	eachFilled := func(visit func()) error {
		if err := r.restart(0); err != nil {
			return err
		}
		return r.eachLine(func(line []byte) error {
			if !isBlank(line) && !isFence(string(line[:min(len(line), 20)])) {
				visit()
			}
			return nil
		})
	}
	left, last := -*skip, 0
	if err := eachFilled(func() { left++ }); err != nil {
		return err
	}
	if left <= 0 {
		return errNoCells
	}
	err := eachFilled(func() {
		if left--; left == 0 {
			last = r.line
		}
	})
	r.lastLine = last
	return err
}

// checkFooter follows a scan that ended with err. It adds a note, or advice to
// the error, if the last lines do not look like rows.
func (r *reader) checkFooter(err error) error {
	if r.hints.SkipFooter != nil || r.form == "json" || err != nil && !errors.Is(err, raster.ErrBroken) {
		return err
	}
	if err != nil && !r.endsSoon() {
		return err
	}
	lines := 0
	for lines < min(r.tail.count-1, mostFooterLines) && r.isFooter(r.tail.back(lines)) {
		lines++
	}
	if n, ok := r.body.(*numbers); ok && err == nil && lines == 0 && n.sums.endInTotals() {
		lines = 1
	}
	if lines == 0 {
		return err
	}
	first := r.tail.back(lines - 1)
	advice := fmt.Sprintf("if %s starts a footer, say %s", excerpt(first.text), r.hint("SkipFooter", lines))
	if err != nil {
		return fmt.Errorf("%w; %s", err, advice)
	}
	r.note("line %d is read as a row; %s", first.number, advice)
	return nil
}

// endsSoon reads on from a fault, and reports whether it lay in the last lines.
func (r *reader) endsSoon() bool {
	for range 2 * mostFooterLines {
		if _, err := r.next(); err != nil {
			return err == io.EOF
		}
	}
	return false
}

// isFooter compares a line with the rows of the sample above it.
func (r *reader) isFooter(line sampleLine) bool {
	var rows []string
	for _, row := range r.sampled {
		if row.number > r.layout.skipRows && row.number < line.number {
			rows = append(rows, row.text[:min(len(row.text), 1024)])
		}
	}
	if len(rows) < 2 {
		return false
	}
	if label := totalLabel().FindStringSubmatch(line.text); label != nil {
		return !strings.Contains(strings.Join(rows, "\n"), label[1])
	}
	// A footer may have several lines, so the map is told from the upper rows.
	above := strings.Join(rows[:max(2, len(rows)-mostFooterLines, (len(rows)+1)/2)], "\n")
	return isRemark(line.text, above) || isTerminator(line.text, rows)
}

// isRemark reports whether a line is mostly words that the text above lacks.
func isRemark(line, above string) bool {
	words := slices.DeleteFunc(letterRun().FindAllString(line, -1), func(word string) bool {
		return isNumber(word) || !hasProse(word) || strings.Contains(above, word)
	})
	marks := 0
	for _, c := range line {
		if !unicode.IsSpace(c) && c != ',' && c != ';' {
			marks++
		}
	}
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	if 2*utf8.RuneCountInString(strings.Join(words, "")) <= marks {
		return false
	}
	// A row of a drawing in letters spells new words, but has few new letters.
	strange := strings.Map(func(c rune) rune {
		if strings.ContainsRune(above, c) {
			return -1
		}
		return c
	}, strings.Join(words, ""))
	if !hasProse(strange) {
		return false
	}
	// Where every row has words of its own, so may the last.
	known := slices.DeleteFunc(letterRun().FindAllString(above, 256), func(word string) bool { return !hasProse(word) })
	return 2*len(slices.Compact(slices.Sorted(slices.Values(known)))) <= len(known)
}

// isTerminator reports whether a line is like "0 0" or "; 12" below a drawing
// that has no digits.
func isTerminator(line string, rows []string) bool {
	const digits = "0123456789"
	return strings.ContainsAny(line, digits) && strings.Trim(line, digits+"; \t") == "" &&
		utf8.RuneCountInString(line) != utf8.RuneCountInString(rows[len(rows)-1]) &&
		!slices.ContainsFunc(rows, func(row string) bool { return strings.ContainsAny(row, digits) })
}

// columnSums tells whether the last row of a table is the sum of the others, by
// its first columns.
type columnSums struct {
	columns [16]struct {
		above, last float64
		terms       int // cells above that are not 0
	}
	rows int
}

func (s *columnSums) add(row []float64) {
	s.rows++
	for i, v := range row[:min(len(row), len(s.columns))] {
		c := &s.columns[i]
		if c.last != 0 && c.last == c.last {
			c.above, c.terms = c.above+c.last, c.terms+1
		}
		c.last = v
	}
}

func (s *columnSums) endInTotals() bool {
	sums := 0
	for _, c := range s.columns {
		switch {
		case math.Abs(c.last-c.above) > 1e-6*math.Abs(c.above):
			return false
		case c.terms > 1 && c.last == c.last:
			sums++
		}
	}
	return sums > 1 && s.rows > 3
}
