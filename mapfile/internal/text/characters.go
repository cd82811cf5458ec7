package text

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// characters reads a map in which each character is a cell.
type characters struct {
	symbols
	// ascii has 1 more than the index of each ASCII character that has come.
	ascii [256]int32
	// blankIsRow is set if an empty line within the map is a row of floor.
	blankIsRow bool
	space      int
	width      int
}

// extreme is the most of something that a line has had, and that line.
type extreme struct{ size, line int }

func (e *extreme) raise(size, line int) {
	if e.line == 0 || size > e.size {
		*e = extreme{size, line}
	}
}

func (e *extreme) lower(size, line int) {
	if e.line == 0 || size < e.size {
		*e = extreme{size, line}
	}
}

// blankRun is some lines in a row that hold the same number of spaces and nothing else.
type blankRun struct{ size, lines int }

// lineShapes is the lengths and margins of the lines of a drawing.
type lineShapes struct {
	first, last int // lines that are not blank
	rows        int
	// longest and shortest leave out trailing spaces, and the padded ones do not.
	longest, shortest, longestPadded, shortestPadded extreme
	indented                                         int
	// above and below touch the drawing, and gap is the shortest blank line within it.
	above, below blankRun
	gap, pending extreme
}

func (o *lineShapes) addBlank(size, line int) {
	switch {
	case o.first == 0 && size == o.above.size:
		o.above.lines++
	case o.first == 0:
		o.above = blankRun{size, 1}
	case line == o.last+1 || size == o.below.size && line == o.last+1+o.below.lines:
		o.below = blankRun{size, line - o.last}
	}
	if o.first != 0 {
		o.pending.lower(size, line)
	}
}

func (o *lineShapes) add(cells, trailing, line int) {
	if o.first == 0 {
		o.first = line
	}
	if o.pending.line != 0 {
		o.gap.lower(o.pending.size, o.pending.line)
	}
	o.last, o.below, o.pending = line, blankRun{}, extreme{}
	o.rows++
	o.longest.raise(cells, line)
	o.shortest.lower(cells, line)
	o.longestPadded.raise(cells+trailing, line)
	o.shortestPadded.lower(cells+trailing, line)
}

func (c *characters) scan(r *reader) error {
	var o lineShapes
	err := r.eachLine(func(line []byte) error {
		drawn := trimEnd(line)
		if len(drawn) == 0 {
			o.addBlank(len(line), r.line)
			return nil
		}
		cells, err := c.learn(r, drawn)
		if err != nil {
			return r.badCell(cells, err)
		}
		if drawn[0] == ' ' {
			o.indented++
		}
		o.add(cells, len(line)-len(drawn), r.line)
		return nil
	})
	if err != nil || o.rows == 0 {
		return err
	}
	if err := c.measure(r, &o); err != nil {
		return err
	}
	skip := r.layout.skipColumns
	h := &r.header
	h.Width, h.Kind, h.Type, h.Symbols, h.Layout = max(0, c.width-skip), raster.Characters, c.sampleType(), c.list, &raster.Layout{}
	if r.form != "characters" && !slices.ContainsFunc(c.list, func(s string) bool { return len(s) > 1 || s[0]-'0' > 9 }) {
		h.Kind, h.Symbols = raster.Numbers, nil
		for digit := range int32(10) {
			c.ascii['0'+digit] = digit + 1
		}
	}
	return nil
}

// measure settles which lines are rows, and how wide they are.
func (c *characters) measure(r *reader, o *lineShapes) error {
	_, spaceIsFloor := c.index[" "]
	spaceIsFloor = spaceIsFloor || r.form == "characters"
	c.width, r.firstLine = o.longest.size, o.first
	if o.shortestPadded.size < c.width && !spaceIsFloor {
		return r.ragged(o.shortest, o.longest, o.first)
	}
	// Trailing spaces are cells only if they are one side of a margin, or a size line counts them.
	if padded := o.longestPadded.size; padded == o.shortestPadded.size && (o.indented == o.rows || r.layout.claims(padded) && !r.layout.claims(c.width)) {
		c.width = padded
	}
	c.blankIsRow = spaceIsFloor || o.gap.line != 0 && o.gap.size == c.width
	r.header.Height = o.rows
	if c.blankIsRow {
		r.header.Height = o.last - o.first + 1
	} else if o.gap.line != 0 {
		r.note("%s is empty, and is skipped", r.place(o.gap.line))
	}
	if spaceIsFloor && o.above.size == c.width {
		r.firstLine -= o.above.lines
		r.header.Height += o.above.lines
	}
	if spaceIsFloor && o.below.size == c.width {
		r.header.Height += o.below.lines
	}
	var err error
	if c.blankIsRow || o.shortest.size < c.width {
		c.space, err = c.add([]byte(" "))
	}
	return err
}

// learn adds the characters of a line to the symbols, and counts them.
func (c *characters) learn(r *reader, line []byte) (cells int, err error) {
	for len(line) > 0 {
		known := c.knownPrefix(line)
		if cells, line = cells+known, line[known:]; len(line) == 0 {
			break
		}
		if line[0] == '\t' {
			return cells, fmt.Errorf("a tab in a map of characters has no certain width; use spaces, or say %s", r.hint("Separator", "tab"))
		}
		size := firstCharacter(line)
		index, err := c.add(line[:size])
		if err != nil {
			return cells, err
		}
		if size == 1 {
			c.ascii[line[0]] = int32(index) + 1
		}
		cells, line = cells+1, line[size:]
	}
	return cells, nil
}

// knownPrefix counts the known ASCII characters that line starts with.
func (c *characters) knownPrefix(line []byte) int {
	for i, b := range line {
		if c.ascii[b] == 0 {
			if b >= utf8.RuneSelf {
				return max(0, i-1) // It may be an accent on the one before.
			}
			return i
		}
	}
	return len(line)
}

func (c *characters) readRow(r *reader, line []byte, row raster.Band) (bool, error) {
	if line = trimEnd(line); len(line) == 0 && !c.blankIsRow {
		return false, nil
	}
	for skip := r.layout.skipColumns; skip > 0 && len(line) > 0; skip-- {
		line = line[firstCharacter(line):]
	}
	x := 0
	if row.Type == raster.Uint8 && len(line) <= row.Width && c.translate(row.Bytes, line) {
		x, line = len(line), nil
	}
	for ; len(line) > 0; x++ {
		size := firstCharacter(line)
		index, ok := c.index[string(line[:size])]
		if !ok || x == row.Width || r.header.Kind == raster.Numbers {
			return false, errChanged
		}
		setIndex(row, x, index)
		line = line[size:]
	}
	for ; x < row.Width; x++ {
		setIndex(row, x, c.space)
	}
	return true, nil
}

// translate is the fast path, and fails unless line is all known ASCII.
func (c *characters) translate(dst, line []byte) bool {
	dst = dst[:len(line)]
	var all int32
	for i, b := range line {
		index := c.ascii[b] - 1
		dst[i] = uint8(index)
		all |= index
	}
	return all >= 0
}
