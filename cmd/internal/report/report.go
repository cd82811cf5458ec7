// Package report writes the results of package job: as a table for people, as
// JSON or CSV, and as GeoJSON.
package report

import (
	"bufio"
	"fmt"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Format is the form of a report.
type Format int

// The formats. That of Text may change.
const (
	Text Format = iota
	JSON
	CSV
)

// Printer writes reports. A failure to write is left in Out, for its owner to find.
type Printer struct {
	Out    *bufio.Writer
	Format Format
	// Suggests says that the user asked for no file and no picture, and may want to hear of them.
	Suggests bool
	// Say takes a line for people that the format has no room for.
	Say func(line string)

	// In a report on several maps, these name the map. continues says that the table has its heading.
	leadingMembers string
	leadingColumns []string
	continues      bool
}

// printf adds to the report. Text from users goes through words.Printable first.
func (p *Printer) printf(format string, args ...any) { fmt.Fprintf(p.Out, format, args...) }

// endLine may suggest what to ask for next.
func (p *Printer) endLine(suggestion string) {
	if p.Suggests {
		p.printf("; %s", suggestion)
	}
	p.printf("\n")
}

// heading starts a report for people.
func (p *Printer) heading(r *job.Result) {
	selected := words.Printable(r.Selection.String())
	if r.Selection.IsDefault {
		selected += " (the default)"
	}
	p.printf("%s: %s, selecting %s, %d neighbours\n", words.Printable(r.Header.Name), job.SizeOf(r.Header), selected, r.Neighbours())
}

// withAxes returns a heading for each axis of a result, from a pattern such as "centroid_%c".
func withAxes(r *job.Result, pattern string) (headings []string) {
	for _, axis := range "xyz" {
		if axis != 'z' || r.IsVolume() {
			headings = append(headings, fmt.Sprintf(pattern, axis))
		}
	}
	return headings
}
