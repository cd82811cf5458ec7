package report

import (
	"cmp"
	"encoding/csv"
	"image"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/mapfile"
)

// A row is the fields of one line of a table, written as a format needs them.
type row struct {
	format Format
	fields []string
}

func (r *row) reset() *row {
	r.fields = r.fields[:0]
	return r
}

func (r *row) add(fields ...string) { r.fields = append(r.fields, fields...) }

func (r *row) wholes(numbers ...int64) {
	for _, n := range numbers {
		r.add(strconv.FormatInt(n, 10))
	}
}

func (r *row) numbers(numbers ...float64) {
	for _, x := range numbers {
		switch r.format {
		case Text:
			r.add(words.Rounded(x))
		case JSON:
			r.add(string(appendNumber(nil, "", x)))
		default:
			r.add(words.Exact(x))
		}
	}
}

// missing adds a field that has no value.
func (r *row) missing() {
	if r.format == JSON {
		r.add("null")
	} else {
		r.add("")
	}
}

// optional adds a number that may be missing.
func (r *row) optional(x *float64) {
	if x == nil {
		r.missing()
	} else {
		r.numbers(*x)
	}
}

func (r *row) truth(b bool) { r.add(strconv.FormatBool(b)) }

func (r *row) value(v mapfile.Value) {
	switch r.format {
	case Text:
		r.add(v.String())
	case JSON:
		r.add(string(appendJSON(nil, v)))
	default:
		r.add(csvText(v.Text))
	}
}

// cell adds x and y.
func (r *row) cell(p image.Point) { r.wholes(int64(p.X), int64(p.Y)) }

// centres adds x and y of each cell in the world, unless that is nil.
func (r *row) centres(world *mapfile.World, cells ...image.Point) {
	for i := 0; world != nil && i < len(cells); i++ {
		r.numbers(world.Centre(cells[i]))
	}
}

// withWorld returns headings, and the further ones only if there is a world.
func withWorld(world *mapfile.World, headings []string, further ...string) []string {
	if world == nil {
		return headings
	}
	return append(headings, further...)
}

// csvText keeps a spreadsheet from running text as a formula. A lone sign, as
// maps of characters have, is none.
func csvText(text string) string {
	if len(text) > 1 && strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		if _, err := strconv.ParseFloat(text, 64); err != nil {
			return "'" + text
		}
	}
	return text
}

// A csvTable is written a row at a time.
type csvTable struct {
	row
	w       *csv.Writer
	result  *job.Result
	leading int // fields that every row starts with
}

// csv starts a table about a result.
func (p *Printer) csv(result *job.Result, headings ...string) *csvTable {
	t := &csvTable{row: row{format: CSV}, w: csv.NewWriter(p.Out), result: result}
	if p.leadingColumns != nil {
		for _, name := range sheetHeadings {
			for slices.Contains(headings, name) { // A count has taken it.
				name = "map_" + name
			}
			t.add(name)
		}
	}
	for _, heading := range headings {
		t.add(csvText(heading))
	}
	if !p.continues {
		_ = t.w.Write(t.fields) // An error comes again.
	}
	t.leading = len(p.leadingColumns)
	t.reset().add(p.leadingColumns...)
	return t
}

// endRow writes the fields that have been added. csv.Writer adds no buffer to a
// bufio.Writer, so nothing is left to flush.
func (t *csvTable) endRow() error {
	err := t.w.Write(t.fields)
	t.fields = t.fields[:t.leading]
	return cmp.Or(err, t.result.Err())
}

// csvRows writes a table of so many rows.
func (p *Printer) csvRows(result *job.Result, headings []string, count int, fill func(r *row, i int)) error {
	t := p.csv(result, headings...)
	for i := range count {
		fill(&t.row, i)
		if err := t.endRow(); err != nil {
			return err
		}
	}
	return nil
}

// table writes so many rows in right-aligned columns, for people.
func (p *Printer) table(headings []string, count int, fill func(r *row, i int)) {
	rows := [][]string{headings}
	for i := range count {
		r := new(row)
		fill(r, i)
		rows = append(rows, r.fields)
	}
	widths := make([]int, len(headings))
	for _, row := range rows {
		for i := range row {
			row[i] = words.Printable(row[i])
			widths[i] = max(widths[i], columnsOf(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, field := range row {
			line.WriteString(strings.Repeat(" ", widths[i]-columnsOf(field)+2*min(i, 1)) + field)
		}
		p.printf("%s\n", strings.TrimRight(line.String(), " "))
	}
}

// firstRows is table, cut short.
func (p *Printer) firstRows(headings []string, count int, fill func(r *row, i int)) {
	const most = 20
	p.table(headings, min(count, most), fill)
	if count > most {
		p.printf("and %d more; --csv and --json list all\n", count-most)
	}
}

func columnsOf(text string) (columns int) {
	for _, r := range text {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}
