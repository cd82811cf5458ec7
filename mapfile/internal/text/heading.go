package text

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gridflood/gridflood/internal/lazy"
)

var (
	sizePattern = lazy.Regexp(`^\s*(\d{1,9})(?:\s*[ \t,;x×]\s*(\d{1,9})(?:[ \t,;]+\d{1,9})?)?[\s,;]*$`)
	letterRun   = lazy.Regexp(`\pL{3,}`)
)

// sizeIn returns the one or two numbers of what may be a size line.
func sizeIn(line string) (size []int) {
	match := sizePattern().FindStringSubmatch(line)
	for i := 1; i < len(match) && match[i] != ""; i++ {
		n, _ := strconv.Atoi(match[i])
		size = append(size, n)
	}
	return size
}

// hasProse reports whether a line has a word: three letters or more, not all the same.
func hasProse(line string) bool {
	return slices.ContainsFunc(letterRun().FindAllString(line, 8), func(word string) bool {
		return len(slices.Compact([]rune(word))) > 1
	})
}

func (r *reader) skipHeading(l *layout, line sampleLine, what string) {
	l.skipRows = line.number
	r.note("line %d is skipped as %s: %s (%s says how many to skip)", line.number, what, excerpt(line.text), r.hint("SkipRows", ""))
}

func (r *reader) skipSizeLine(l *layout, line sampleLine) {
	l.size, l.sizeLine = sizeIn(line.text), line.number
	r.skipHeading(l, line, "the size")
}

// checkSizeLine compares a size line with the map, which may have been cut short.
func (r *reader) checkSizeLine() error {
	size, width, height := r.layout.size, r.header.Width, r.header.Height
	switch {
	case size == nil, len(size) == 1 && (size[0] == height || size[0] == width && r.layout.separator == none):
	case slices.Equal(size, []int{height, width}), slices.Equal(size, []int{width, height}):
	default:
		return r.broken("line %d is not as long as a row, and is not the size of the %d×%d map below it (%s skips it)",
			r.layout.sizeLine, width, height, r.hint("SkipRows", r.layout.sizeLine))
	}
	return nil
}

// skipComments skips the first lines if they start with "# " or "//" and have
// words that the map does not.
func (r *reader) skipComments(l *layout, lines []sampleLine) []sampleLine {
	isComment := func(line sampleLine) bool {
		return (strings.HasPrefix(line.text, "# ") || strings.HasPrefix(line.text, "//")) && hasProse(line.text) && !strings.HasSuffix(strings.TrimSpace(line.text), "#")
	}
	end := slices.IndexFunc(lines, func(line sampleLine) bool { return !isComment(line) })
	for ; end > 0; end, lines = end-1, lines[1:] {
		words := letterRun().FindAllString(lines[0].text, 8)
		recurring := countIf(words, func(word string) bool {
			return slices.ContainsFunc(lines[end:], func(line sampleLine) bool { return strings.Contains(line.text, word) })
		})
		if 2*recurring >= len(words) {
			break
		}
		r.skipHeading(l, lines[0], "a comment")
	}
	return lines
}

// findTitle skips a size line or a title above a drawing.
func (r *reader) findTitle(l *layout, lines []sampleLine) {
	if r.hints.SkipRows != nil {
		return
	}
	drawn := map[string]bool{}
	for _, line := range lines[len(lines)/2:] {
		for _, cell := range line.cells {
			drawn[cell] = true
		}
	}
	width := len(lines[len(lines)-1].cells)
	for i, line := range lines[:len(lines)-1] {
		strange, marks := 0, 0
		for _, cell := range line.cells {
			if cell != " " {
				marks++
			}
			if cell != " " && !drawn[cell] {
				strange++
			}
		}
		isOdd := len(line.cells) != width || slices.Contains(line.cells, " ") && !drawn[" "]
		switch size := sizeIn(line.text); {
		case len(size) == 1 && (line.text[0] == '0' || len(line.cells) == len(lines[i+1].cells) || isNumber(lines[i+1].text) && !sameLength(lines[i+1:])):
			return
		case size != nil && (isOdd || len(size) == 2 && strange == marks && line.cells[1] == " "):
			r.skipSizeLine(l, line)
		case hasProse(line.text) && 2*strange >= marks && isOdd:
			r.skipHeading(l, line, "a title")
		case hasProse(line.text) && 4*strange > 3*marks && marks > 3 && len(drawn) < 8:
			r.note("line %d is read as a row; if it is a title, say %s", line.number, r.hint("SkipRows", line.number))
			return
		default:
			return
		}
	}
}

func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

func countIf(cells []string, test func(string) bool) (n int) {
	for _, cell := range cells {
		if test(cell) {
			n++
		}
	}
	return n
}

func isWord(cell string) bool { return cell != "" && !isNumber(cell) }

func hasLetter(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }

func allDiffer(cells []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
}

// counts reports whether cells count up from 0 or 1 after a common prefix, as
// 0 1 2 and V1 V2 V3 do.
func counts(cells []string) bool {
	if len(cells) > 0 && (cells[0] == "0.0" || cells[0] == "1.0") {
		whole := make([]string, len(cells))
		for i, cell := range cells {
			whole[i] = strings.TrimSuffix(cell, ".0")
		}
		cells = whole
	}
	if len(cells) == 0 || !strings.HasSuffix(cells[0], "0") && !strings.HasSuffix(cells[0], "1") {
		return false
	}
	last := len(cells[0]) - 1
	prefix, first := cells[0][:last], int(cells[0][last]-'0')
	if prefix != "" && !hasLetter(prefix) {
		return false
	}
	for i, cell := range cells {
		if cell != prefix+strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}

// headings looks at the sample of a table.
type headings struct {
	*reader
	l *layout
	// rows are the lines not yet skipped, and width is the usual number of cells.
	rows  []sampleLine
	width int
	// numeric is set if the later rows are numbers, but for their first cell.
	numeric bool
}

// findHeadings skips the titles, the size line, the header row and the index column of a table.
func (r *reader) findHeadings(l *layout, lines []sampleLine) {
	lines = slices.DeleteFunc(slices.Clone(lines), func(line sampleLine) bool { return len(withoutEmptyEnd(line.cells)) == 0 })
	if len(lines) == 0 {
		return
	}
	h := headings{reader: r, l: l, rows: lines}
	var widths []int
	words, cells := 0, 0
	for _, line := range lines[len(lines)/2:] {
		rest := line.cells[min(1, len(line.cells)-1):]
		rest = rest[:min(len(rest), 256)]
		widths, words, cells = append(widths, len(line.cells)), words+countIf(rest, isWord), cells+len(rest)
	}
	slices.Sort(widths)
	h.width, h.numeric = widths[len(widths)/2], words*20 <= cells

	var header []string
	if r.hints.SkipRows == nil {
		for len(h.rows) > 1 && h.skipTitle() {
			h.rows = h.rows[1:]
		}
		if len(h.rows) > 1 && h.isHeader() {
			header = h.rows[0].cells
			r.skipHeading(l, h.rows[0], "a header row")
			h.rows = h.rows[1:]
		}
	}
	if len(header) > 1 && totalLabel().MatchString(header[len(header)-1]) {
		r.note("the last column, %s, is read as cells; %s can leave it out", excerpt(header[len(header)-1]), r.options.Setting("Window", ""))
	}
	if r.hints.SkipColumns == nil && h.width > 1 && h.hasIndex(header) {
		l.skipColumns = 1
		r.note("the first column is skipped as an index (%s keeps it)", r.hint("SkipColumns", 0))
	}
	if len(header) == h.width && header[h.width-1] != "" {
		l.columns = h.width - l.skipColumns
	}
}

func firstCells(rows []sampleLine) (column []string) {
	for _, row := range rows {
		column = append(column, row.cells[0])
	}
	return column
}

// skipTitle skips the first row if it is a size, a title or a comment.
func (h *headings) skipTitle() bool {
	line := h.rows[0]
	cells, size := withoutEmptyEnd(line.cells), sizeIn(line.text)
	isOdd := len(line.cells) != h.width && len(cells) != len(withoutEmptyEnd(h.rows[len(h.rows)-1].cells))
	below := len(h.rows) - 1
	isSize := len(size) == 2 && (size[0] == below && size[1] == h.width || size[1] == below && size[0] == h.width)
	switch {
	case len(line.cells) == h.width-1 && counts(firstCells(h.rows[1:])) && !isSize && h.isHeader():
		return false
	case size != nil && isOdd && len(cells) <= 3, isSize && h.width > 2 && len(cells) == 2:
		h.skipSizeLine(h.l, line)
		return true
	case isSize && len(line.cells) == 2:
		h.note("line %d is read as a row; if it is the size, say %s", line.number, h.hint("SkipRows", line.number))
		return false
	case !hasLetter(line.text) || !isWord(line.cells[0]):
		return false
	case h.numeric && isOdd && (countIf(cells, isWord)*2 >= len(cells) || hasProse(line.cells[0]) && len(cells) <= 4):
	case h.numeric && hasProse(cells[0]) && isWord(cells[min(1, len(cells)-1)]) && countIf(cells, isNumber) > 0 && countIf(cells, isWord) > len(cells)/2 && allDiffer(cells):
	case h.numeric && len(cells) < h.width && len(cells) <= 2 && hasProse(cells[0]):
	case (isOdd || len(cells) == 1 && h.width > 2) && hasProse(line.text) && !h.recurs(cells[:1]):
	default:
		return false
	}
	h.skipHeading(h.l, line, "a title")
	return true
}

// recurs reports whether any of the cells comes again below the first row.
func (h *headings) recurs(cells []string) bool {
	set := map[string]bool{}
	for _, cell := range cells {
		set[cell] = cell != ""
	}
	return slices.ContainsFunc(h.rows[1:], func(row sampleLine) bool {
		return slices.ContainsFunc(row.cells, func(cell string) bool { return set[cell] })
	})
}

// isHeader reports whether the first row names the columns.
func (h *headings) isHeader() bool {
	line := h.rows[0]
	cells, index := withoutEmptyEnd(line.cells), firstCells(h.rows[1:])
	corner, names := cells[0], cells[1:]
	hasIndex := counts(index) || h.numeric && countIf(index, isWord) == len(index) && allDiffer(index)
	areNames := func(cells []string) bool {
		return len(cells) > 0 && countIf(cells, isWord) == len(cells) && countIf(cells, hasLetter) == len(cells) && allDiffer(cells)
	}
	doubt := ""
	switch {
	case len(line.cells) == h.width-1 && hasIndex:
		return counts(cells) || areNames(cells) && (h.numeric || !h.recurs(cells))
	case len(cells) > h.width || len(line.cells) < h.width && len(cells) < len(withoutEmptyEnd(h.rows[1].cells)):
		return false
	case h.numeric && areNames(cells), h.numeric && !isNumber(corner) && areNames(names):
		return true
	case !isNumber(corner) && counts(names) && hasIndex, corner == "" && counts(names) && len(names) > 2 && names[0] != "1" && len(index) > 1 && allDiffer(index):
		return true
	case corner == "" && areNames(names) && counts(index) && !h.recurs(names):
		return true
	case counts(cells) && len(cells) > 1 && !h.recurs(cells) && !h.numeric && (isWord(corner) || countIf(h.rows[1].cells, isNumber) == 0):
		return true
	case corner == "" && len(names) > 2 && (counts(names) || len(index) > 2 && isMonotonic(names) && isMonotonic(index)):
		doubt = " " + h.hint("SkipColumns", 1)
	case counts(cells) && (corner == "0" && len(cells) > 2 || len(cells) > 4):
	case areNames(cells) && len(cells) > 2 && len(h.rows) > 2 && !h.recurs(cells):
	default:
		return false
	}
	h.note("line %d is read as a row; if it is a heading, say %s", line.number, h.hint("SkipRows", line.number)+doubt)
	return false
}

func isMonotonic(cells []string) bool {
	var values []float64
	for _, cell := range cells {
		v, ok := ParseNumber(cell)
		if !ok || v != v {
			return false
		}
		values = append(values, v)
	}
	if values[0] > values[1] {
		slices.Reverse(values)
	}
	return slices.IsSorted(values) && allDiffer(cells)
}

// hasIndex reports whether the first column names the rows.
func (h *headings) hasIndex(header []string) bool {
	index := firstCells(h.rows)
	areLabels := h.numeric && countIf(index, isWord) == len(index) && countIf(index, hasLetter) == len(index) && allDiffer(index)
	switch {
	case header == nil && areLabels && len(index) > 1 && (counts(index) || countIf(index, hasProse) == len(index)):
		return true
	case header != nil && (header[0] == "" || len(header) == h.width-1 || areLabels):
		return true
	case header != nil && counts(index) && (counts(withoutEmptyEnd(header[1:])) || isIndexName(header[0])):
		return true
	case counts(index) && (index[0] == "0" && len(index) > 2 || len(index) > 4 || header != nil && len(index) > 1):
		h.note("the first column is read as cells; if it is an index, say %s", h.hint("SkipColumns", 1))
	}
	return false
}

func isIndexName(name string) bool {
	return slices.Contains([]string{"id", "index", "idx", "row", "#", "unnamed: 0"}, strings.ToLower(name))
}
