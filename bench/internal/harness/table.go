package harness

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A block is a table or a paragraph of a section.
type block interface{ markdown() string }

type note string

func (n note) markdown() string { return string(n) + "\n" }

// Note adds a paragraph of Markdown to the section.
func (r *Run) Note(format string, args ...any) {
	r.blocks = append(r.blocks, note(fmt.Sprintf(format, args...)))
}

// Target enters a target that no Comparison covers, such as a limit on memory,
// into the report's summary.
func (r *Run) Target(what, target, measured string, met bool) {
	r.outcomes = append(r.outcomes, outcome{What: what, Target: target, Measured: measured, Met: met})
	r.Note("%s: %s. The target, %s, is %s.", what, measured, target, verdict(met))
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

// Table is a table of any figures. Its first column names the rows.
type Table struct {
	title string
	rows  [][]string
}

// Table adds a table to the section. The title may be empty.
func (r *Run) Table(title string, headings ...string) *Table {
	t := &Table{title, [][]string{headings}}
	r.blocks = append(r.blocks, t)
	return t
}

// Row adds a row. A time.Duration is written by Duration, all else by fmt.Sprint.
func (t *Table) Row(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if d, ok := cell.(time.Duration); ok {
			cell = Duration(d)
		}
		row[i] = fmt.Sprint(cell)
	}
	t.rows = append(t.rows, row)
}

var cellEscaper = strings.NewReplacer("|", `\|`, "\n", " ", "<", "&lt;")

func (t *Table) markdown() string {
	if len(t.rows) == 1 {
		return ""
	}
	var text strings.Builder
	if t.title != "" {
		fmt.Fprintf(&text, "### %s\n\n", t.title)
	}
	for i, row := range t.rows {
		for _, cell := range row {
			fmt.Fprintf(&text, "| %s ", cellEscaper.Replace(cell))
		}
		text.WriteString("|\n")
		if i == 0 {
			text.WriteString("|---|" + strings.Repeat("--:|", len(row)-1) + "\n")
		}
	}
	return text.String()
}

// figure writes x with three significant digits, or more if it is over 1000.
func figure(x float64) string {
	decimals := 0
	if x > 0 {
		decimals = min(max(2-int(math.Floor(math.Log10(x))), 0), 4)
	}
	return strconv.FormatFloat(x, 'f', decimals, 64)
}

func withUnit(x float64, units ...string) string {
	for x >= 1000 && len(units) > 1 {
		x, units = x/1000, units[1:]
	}
	return figure(x) + " " + units[0]
}

// Duration writes a time for people.
func Duration(d time.Duration) string { return withUnit(float64(d), "ns", "µs", "ms", "s") }

// Bytes writes a size for people, in powers of 1000.
func Bytes(n int64) string { return withUnit(float64(n)/1000, "kB", "MB", "GB") }

// Times writes a ratio for people.
func Times(ratio float64) string { return figure(ratio) + "×" }

// Ratio returns a/b.
func Ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }
