package cli

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/mapfile"
)

type infoReport struct {
	Format string `json:"format"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Kind   string `json:"kind"`
	Type   string `json:"type"`
	// Selects says which cells the other commands take by default.
	Selects string `json:"selects"`
	// Selected counts the cells that --of or --wall picks.
	Selected *int64 `json:"selected,omitempty"`
	// NoData is a number, or text if JSON has no such number.
	NoData   mapfile.Value `json:"nodata,omitzero"`
	Missing  int64         `json:"missing"`
	Least    mapfile.Value `json:"min"`
	Greatest mapfile.Value `json:"max"`
	// If TooMany, Values has one entry: their range, as a selector.
	Values  []infoValue `json:"values"`
	TooMany bool        `json:"too_many_values,omitempty"`
	World   *infoWorld  `json:"world,omitempty"`
}

type infoValue struct {
	Value mapfile.Value `json:"value"`
	Cells int64         `json:"cells"`
}

type infoWorld struct {
	Unit      string     `json:"unit"`
	EPSG      int        `json:"epsg,omitempty"`
	CellSize  [2]float64 `json:"cell_size"`
	Box       [4]float64 `json:"box"`
	Transform [6]float64 `json:"transform"`
}

func infoCommand(s *session) *cobra.Command {
	f := &inspectFlags{reports: true}
	cmd := &cobra.Command{
		Use:   "info MAP",
		Short: "Tell a map's format, size, values and place in the world",
		Long: `Tell how a map is read: its format, its size, its place in the world, the cells
that the other commands select by default, and how many cells hold each value.
Of a map with more than 65,536 values it gives only their range.

` + selectorHelp,
		Example: `  gridflood info examples/yard.txt
  gridflood info examples/yard.txt --json`,
		Args: arguments("MAP"),
		RunE: func(_ *cobra.Command, args []string) error { return s.inspect(args[0], f) },
	}
	f.add(cmd, "count the cells `SEL`")
	return cmd
}

// reportInfo takes the number of chosen cells, unless they are the default.
func (s *session) reportInfo(r *mapfile.Reader, chosen *selection, selected int64, f *reportFlags) error {
	summary, err := mapfile.Summarize(r)
	if err != nil {
		return err
	}
	s.endProgress()
	report := infoReportOf(&r.Header, summary)
	if !chosen.isDefault {
		report.Selected = &selected
	}
	if report.TooMany && !f.forPeople() {
		s.warnf("%s holds too many values to list, so they are given as one range", r.Name)
	}
	switch {
	case f.json:
		return s.printJSON(report)
	case f.csv:
		rows := [][]string{{"value", "cells"}}
		for _, v := range report.Values {
			rows = append(rows, []string{csvText(v.Value.Text), strconv.FormatInt(v.Cells, 10)})
		}
		if report.Missing > 0 {
			rows = append(rows, []string{"nodata", strconv.FormatInt(report.Missing, 10)})
		}
		return s.printCSV(rows...)
	}
	s.printInfo(&r.Header, report, summary, chosen)
	return nil
}

func infoReportOf(h *mapfile.Header, summary *mapfile.Summary) infoReport {
	report := infoReport{
		Format: h.Format, Width: h.Width, Height: h.Height, Kind: h.Kind.String(), Type: h.Type(), Selects: h.DefaultSelector().String(),
		Missing: summary.Missing, Least: summary.Least, Greatest: summary.Greatest,
		Values: []infoValue{}, TooMany: summary.Counts == nil && summary.WithData > 0,
	}
	if noData, ok := h.NoData(); ok {
		report.NoData = mapfile.Value{Text: noData.Text, IsNumber: noData.IsNumber}
	}
	for _, count := range summary.Counts {
		report.Values = append(report.Values, infoValue(count))
	}
	if report.TooMany {
		report.Values = []infoValue{{mapfile.Value{Text: summary.Least.Text + ".." + summary.Greatest.Text}, summary.WithData}}
	}
	if w := h.World; w != nil {
		width, height := w.CellSize()
		report.World = &infoWorld{w.Unit(), w.EPSG(), [2]float64{width, height}, worldBox(w, image.Rect(0, 0, h.Width, h.Height)), w.Transform()}
	}
	return report
}

func (s *session) printInfo(h *mapfile.Header, report infoReport, summary *mapfile.Summary, chosen *selection) {
	line := func(label, format string, args ...any) {
		s.printf("%-9s%s\n", label, printable(fmt.Sprintf(format, args...)))
	}
	line("file", "%s", h.Name)
	line("format", "%s", report.Format)
	line("size", "%d×%d", report.Width, report.Height)
	if report.Kind == mapfile.Characters.String() || report.Kind == mapfile.Words.String() {
		line("cells", "%s", report.Kind)
	} else {
		line("cells", "%s, %s", report.Kind, report.Type)
	}
	if report.NoData.Text != "" || report.Missing > 0 {
		line("no data", "%s, in %s", cmp.Or(report.NoData.Text, "NaN or transparent"), counted(report.Missing, "cell"))
	}
	if w := report.World; w != nil {
		system := ""
		if w.EPSG != 0 {
			system = fmt.Sprint(", EPSG:", w.EPSG)
		}
		line("world", "cells of %.6g × %.6g %s%s", w.CellSize[0], w.CellSize[1], unitOf(h.World), system)
		line("", "x from %.10g to %.10g, y from %.10g to %.10g", w.Box[0], w.Box[2], w.Box[1], w.Box[3])
	}
	line("default", "selects %s", report.Selects)
	if report.Selected != nil {
		line("selected", "%s, in %s", chosen, counted(*report.Selected, "cell"))
	}
	line("holds", "%s", summary)
	if !report.TooMany {
		s.printValues(report.Values, summary.WithData+summary.Missing)
	}
}

func (s *session) printValues(values []infoValue, cells int64) {
	const mostListed, commonest = 32, 10
	if len(values) == 0 {
		return
	}
	rest := 0
	if len(values) > mostListed {
		slices.SortStableFunc(values, func(a, b infoValue) int { return cmp.Compare(b.Cells, a.Cells) })
		values, rest = values[:commonest], len(values)-commonest
	}
	rows := [][]string{{"value", "cells", "share"}}
	for _, v := range values {
		rows = append(rows, []string{v.Value.String(), strconv.FormatInt(v.Cells, 10), fmt.Sprintf("%.1f%%", 100*float64(v.Cells)/float64(cells))})
	}
	s.printf("\n")
	s.printTable(rows)
	if rest > 0 {
		s.printf("and %d rarer values; --csv lists all\n", rest)
	}
}
