package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// Sheets is one report on the regions of several maps.
type Sheets struct {
	p     *Printer
	count int
	// The table for people, which has a row for each map.
	headings []string
	rows     []*row
}

// Sheets starts such a report. It must be ended.
func (p *Printer) Sheets() *Sheets {
	if p.Format == JSON {
		p.printf(`{"maps":[`)
	}
	return &Sheets{p: p}
}

// Add reports on a sheet that has its regions.
func (s *Sheets) Add(sheet job.Sheet) error {
	p, res := *s.p, sheet.Regions
	s.count++
	switch p.Format {
	case JSON:
		p.Out.WriteString(","[:min(s.count-1, 1)])
		p.leadingMembers = fmt.Sprintf(`"file":%s,"page":%d,`, appendJSON(nil, sheet.File), sheet.Page)
	case CSV:
		p.leadingColumns, p.continues = []string{csvText(sheet.File), strconv.Itoa(sheet.Page)}, s.count > 1
	default:
		r := &row{fields: []string{sheet.File}}
		r.wholes(int64(sheet.Page))
		r.totals(res)
		s.headings, s.rows = append(slices.Clone(sheetHeadings), totalHeadings(res)...), append(s.rows, r)
		return nil
	}
	return p.Regions(res)
}

var sheetHeadings = []string{"file", "page"}

// End finishes the report.
func (s *Sheets) End() {
	switch p := s.p; {
	case p.Format == JSON:
		p.printf("]}\n")
	case p.Format == Text && s.count > 0:
		p.table(s.headings, len(s.rows), func(r *row, i int) { *r = *s.rows[i] })
		p.printf("%s; --csv or --json lists their regions\n", words.Counted(s.count, "map"))
	}
}
