package text

import (
	"bytes"
	"cmp"

	"github.com/gridflood/gridflood/mapfile/internal/raster"
)

// table is the shape of a table, whatever its cells hold.
type table struct {
	first, rows int
	// fewest and most count cells, and used leaves out the empty ones at a line's end.
	fewest, most, used extreme
	// firstEmpty is the leftmost column with an empty cell.
	firstEmpty extreme
	// emptyRows and blankLines have come since the last row with a cell.
	emptyRows, blankLines int
	emptyWithin           bool
	blankWithin, blanks   int
	skippedEmptyRows      bool
	blankIsRow            bool
}

// cellsOf returns a line without the columns that are skipped.
func (r *reader) cellsOf(line []byte) []byte {
	for range r.layout.skipColumns {
		if _, line, _ = cutCell(line, r.layout.separator); len(line) == 0 {
			break
		}
	}
	return line
}

func isBlankRow(line []byte, separator byte) bool {
	return isBlank(line) && (separator != '\t' || bytes.IndexByte(line, '\t') < 0)
}

// scan measures the table. count reads the cells of a line, and returns how many
// there are, how many up to the last that is not empty, and the first empty one or -1.
func (t *table) scan(r *reader, count func(line []byte) (cells, used, firstEmpty int, err error)) error {
	l := &r.layout
	err := r.eachLine(func(line []byte) error {
		switch {
		case isBlankRow(line, l.separator):
			if r.form == "json" {
				return r.broken("%s is empty", r.place(r.line))
			}
			t.blankLines++
			return nil
		case !l.keepEmptyRows && hasNoCells(line, l.separator):
			t.emptyRows++
			return nil
		}
		cells, used, firstEmpty, err := count(r.cellsOf(line))
		if err != nil {
			return err
		}
		t.add(r.line, cells, used, firstEmpty)
		return t.checkRagged(r)
	})
	if err != nil || t.rows == 0 {
		return err
	}
	h := &r.header
	h.Width, h.Height, r.firstLine = t.used.size, t.rows, t.first
	if l.keepEmptyColumns || l.columns == t.fewest.size || l.claims(t.fewest.size) && !l.claims(h.Width) {
		h.Width = t.fewest.size
	} else if t.fewest.size > h.Width {
		r.note("the empty cells that end every line are skipped; %s keeps them", r.hint("SkipColumns", l.skipColumns))
	}
	if t.skippedEmptyRows || t.emptyRows > 0 {
		r.note("rows of empty cells above or below the table are skipped; %s keeps them", r.hint("SkipRows", l.skipRows))
	}
	// In a table of one column, an empty cell is an empty line.
	if t.blankIsRow = t.most.size == 1 && l.separator != spaces; t.blankIsRow && t.blanks > 0 {
		h.Height, t.emptyWithin = h.Height+t.blanks, true
	} else if t.blanks > 0 {
		r.note("%s is empty, and is skipped", r.place(t.blankWithin))
	}
	h.Layout = &raster.Layout{Separator: l.written, CellWidth: l.cellWidth}
	return nil
}

func (t *table) add(line, cells, used, firstEmpty int) {
	if t.first == 0 {
		t.first, t.skippedEmptyRows = line, t.emptyRows > 0
	} else {
		t.rows += t.emptyRows
		t.emptyWithin = t.emptyWithin || t.emptyRows > 0
		if t.blankLines > 0 {
			t.blankWithin, t.blanks = cmp.Or(t.blankWithin, line-1), t.blanks+t.blankLines
		}
	}
	t.rows, t.emptyRows, t.blankLines = t.rows+1, 0, 0
	t.fewest.lower(cells, line)
	t.most.raise(cells, line)
	t.used.raise(used, line)
	if firstEmpty >= 0 {
		t.firstEmpty.lower(firstEmpty, line)
	}
}

func (t *table) checkRagged(r *reader) error {
	if t.fewest.size >= t.used.size {
		return nil
	}
	return r.ragged(t.fewest, t.used, t.first)
}

func (t *table) hasEmpty(width int) bool {
	return t.emptyWithin || t.firstEmpty.line != 0 && t.firstEmpty.size < width
}

func (t *table) isRow(r *reader, line []byte) bool {
	return t.blankIsRow || !isBlankRow(line, r.layout.separator)
}
