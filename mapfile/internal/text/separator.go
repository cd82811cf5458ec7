package text

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// trial is what a separator makes of some lines.
type trial struct {
	separator byte
	lines     int
	// parted counts the lines with several cells, and even is set if all have as many.
	parted int
	even   bool
	// Of the cells that are not empty: how many are numbers, and how many names.
	cells, numbers, names int
	// long counts the cells of more than one character.
	long     int
	distinct map[string]bool
}

func try(lines []sampleLine, separator byte) trial {
	const enoughCells, enoughBytes = 256, 4096 // of each line, and of each cell
	t := trial{separator: separator, lines: len(lines), even: true, distinct: map[string]bool{}}
	first := 0
	for i, line := range lines {
		cells := 0
		for rest, more := bytesOf(line.text), true; more; cells++ {
			var cell []byte
			if cell, rest, more = cutCell(rest, separator); len(cell) > 0 && cells < enoughCells {
				t.add(string(cell[:min(len(cell), enoughBytes)]))
			}
		}
		if i == 0 {
			first = cells
		}
		if t.even = t.even && cells == first; cells > 1 {
			t.parted++
		}
	}
	return t
}

func (t *trial) add(cell string) {
	t.cells++
	t.distinct[cell] = true
	if isNumber(cell) {
		t.numbers++
	} else if isName(cell) || t.separator != spaces && isName(strings.ReplaceAll(cell, " ", "_")) {
		t.names++
	}
	if firstCharacter([]byte(cell)) < len(cell) {
		t.long++
	}
}

// isNumber is strict about a comma at either end, which is rather a separator.
func isNumber(cell string) bool {
	_, ok := ParseNumber(cell)
	return ok && cell[0] != ',' && cell[len(cell)-1] != ','
}

// share returns the part of the cells that make sense.
func (t *trial) share() float64 { return float64(t.numbers+t.names) / float64(max(1, t.cells)) }

func (t *trial) isNumeric() bool { return t.numbers > t.cells/2 }

// guessSeparator tells a table from a drawing. It goes by the later lines of the
// sample, since the first may be headings.
func (r *reader) guessSeparator(lines []sampleLine, isTable bool, decimal byte) byte {
	all := lines
	lines = lines[len(lines)/2:]
	var best *trial
	for _, separator := range []byte{'\t', ';', ',', '|', spaces} {
		if separator == ',' && decimal == ',' && !strings.Contains(lines[0].text, `"`) {
			continue
		}
		t := try(lines, separator)
		if t.parted == 0 || !isTable && !r.isPlausible(&t, all) {
			continue
		}
		if best == nil || t.share() > best.share() && (t.separator != spaces || t.isNumeric()) {
			best = &t
		}
	}
	switch {
	case best != nil && best.separator == spaces && isTable && best.numbers == 0 && !best.even:
		return ','
	case best != nil:
		r.noteDoubts(best, all, isTable)
		return best.separator
	case isTable && decimal == ',':
		return ';'
	case isTable:
		return ','
	case isColumnOfNumbers(lines) && (isNumber(strings.TrimSpace(all[0].text)) || len(all[0].text) != len(lines[0].text)):
		return spaces
	}
	for _, name := range []string{"comma", "semicolon", "space"} {
		t := try(all, separatorNames[name])
		if t.even && t.parted > 1 && t.cells >= 3*t.lines && len(t.distinct) > 1 && (name != "space" || !slices.ContainsFunc(all, hasWideGap)) {
			r.note("each character is read as a cell; if it is a table, say %s", r.hint("Separator", name))
			break
		}
	}
	return none
}

func sameLength(lines []sampleLine) bool {
	length := func(line sampleLine) int { return utf8.RuneCountInString(strings.TrimRight(line.text, " \t")) }
	return !slices.ContainsFunc(lines, func(line sampleLine) bool { return length(line) != length(lines[0]) })
}

// isPlausible reports whether a trial reads better as a table than as a drawing.
func (r *reader) isPlausible(t *trial, all []sampleLine) bool {
	if t.separator == '\t' {
		return t.parted > t.lines/2 && slices.ContainsFunc(all, func(line sampleLine) bool { return strings.Contains(strings.TrimSpace(line.text), "\t") })
	}
	if t.parted*2 < t.lines {
		return false
	}
	if t.isNumeric() && t.separator != '|' {
		return true
	}
	// A drawing may have any mark in it, but not the same number in every line.
	rows := withoutProse(all, t.separator)
	whole := try(rows, t.separator)
	switch {
	case isIndexed(all, t.separator):
		return true
	case whole.share() < 0.9:
		return false
	case t.separator == '|':
		return whole.even && len(whole.distinct) > 1 && !strings.HasPrefix(rows[0].text, "|") && whole.cells == len(rows)*len(split(rows[0].text, '|'))
	case t.separator != spaces:
		return whole.even || !sameLength(rows) && whole.parted*2 > whole.lines
	case !slices.ContainsFunc(rows, func(line sampleLine) bool { return !strings.HasPrefix(strings.TrimSpace(line.text), `"`) }):
		return whole.even
	case whole.long == 0 && !slices.ContainsFunc(rows, hasWideGap):
		return len(whole.distinct) > 1 || whole.even
	case whole.long == 0:
		return whole.even && len(whole.distinct) > 1 && isAligned(rows)
	}
	return whole.even || !hasStutter(&whole) && (2*whole.long > whole.cells || !sameLength(rows) && !slices.ContainsFunc(rows, hasWideGap))
}

// isIndexed reports whether the lines are a counting header over counted rows.
func isIndexed(lines []sampleLine, separator byte) bool {
	header := split(lines[0].text, separator)
	var index []string
	for _, line := range lines[1:] {
		cells := split(line.text, separator)
		if len(cells) != len(header)+1 {
			return false
		}
		index = append(index, cells[0])
	}
	return len(header) > 1 && counts(header) && counts(index)
}

// withoutProse leaves out the first lines if they could be a title or a size.
func withoutProse(lines []sampleLine, separator byte) []sampleLine {
	last := lines[len(lines)-1].text
	for most := (len(lines) + 1) / 2; most > 0 && len(lines) > 1; most-- {
		first := lines[0].text
		isOdd := len(split(first, separator)) != len(split(last, separator))
		isHeader := counts(split(first, separator)) && hasLetter(first)
		if !(isHeader || isOdd && sizeIn(first) != nil || hasProse(first) && (isOdd || !hasProse(last)) && (len(first) != len(last) || isOdd && strings.Contains(first, " "))) {
			break
		}
		lines = lines[1:]
	}
	return lines
}

func hasWideGap(line sampleLine) bool {
	return strings.Contains(strings.TrimRight(line.text, " "), "  ") || line.text[0] == ' '
}

// isAligned reports whether all lines have their cells at the same, evenly spaced places.
func isAligned(lines []sampleLine) bool {
	places := func(line sampleLine) (at []int) {
		for i, cell := range split(line.text, none) {
			if cell != " " {
				at = append(at, i)
			}
		}
		return at
	}
	first := places(lines[0])
	for i := 2; i < len(first); i++ {
		if first[i]-first[i-1] != first[1]-first[0] {
			return false
		}
	}
	return len(first) > 2 && !slices.ContainsFunc(lines, func(line sampleLine) bool { return !slices.Equal(places(line), first) })
}

// hasStutter reports whether a word is one letter repeated, as a wall is drawn.
func hasStutter(t *trial) bool {
	for cell := range t.distinct {
		if characters := split(cell, none); len(characters) > 1 && len(slices.Compact(characters)) == 1 {
			return true
		}
	}
	return false
}

func (r *reader) noteDoubts(t *trial, all []sampleLine, isTable bool) {
	if isTable || t.separator != spaces || !sameLength(all) {
		return
	}
	whole := try(all, spaces)
	hasLeadingZero := false
	for cell := range whole.distinct {
		hasLeadingZero = hasLeadingZero || len(cell) > 1 && cell[0] == '0' && cell[1]-'0' <= 9
	}
	if hasLeadingZero || whole.numbers == 0 && (len(whole.distinct) == 1 || hasStutter(&whole)) {
		r.note("spaces are read as separators; %s reads them as cells", r.hint("Separator", "none"))
	}
}

// isColumnOfNumbers reports whether each line is one number, and some is more than digits.
func isColumnOfNumbers(lines []sampleLine) bool {
	digitsAlone := true
	for _, line := range lines {
		cell := strings.TrimSpace(line.text)
		if cell == "" || !isNumber(cell) || cell == "--" || cell[0] == '.' || cell[len(cell)-1] == '.' {
			return false
		}
		digitsAlone = digitsAlone && strings.Trim(cell, "0123456789") == ""
	}
	return !digitsAlone
}
