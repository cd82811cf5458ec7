// Package report writes the results of package job: as a table for people, as
// JSON or CSV, and as GeoJSON.
package report

import (
	"bufio"
	"fmt"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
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
	selected, neighbours := words.Printable(r.Selection.String()), 4
	if r.Selection.IsDefault {
		selected += " (the default)"
	}
	if r.Conn == grid.Eight {
		neighbours = 8
	}
	p.printf("%s: %d×%d, selecting %s, %d neighbours\n", words.Printable(r.Header.Name), r.Header.Width, r.Header.Height, selected, neighbours)
}
