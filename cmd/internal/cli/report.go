package cli

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/width"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/mapfile"
)

// reportFlags choose the form of a report. With neither, it is for people.
type reportFlags struct {
	json, csv bool
}

func (f *reportFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "report as JSON")
	cmd.Flags().BoolVar(&f.csv, "csv", false, "report as CSV")
	before(cmd, func() error {
		if f.json && f.csv {
			return errors.New("--json and --csv cannot be used together")
		}
		return nil
	})
}

func (f *reportFlags) forPeople() bool { return !f.json && !f.csv }

// before adds a check that runs once the flags are parsed, before any work.
func before(cmd *cobra.Command, check func() error) {
	earlier := cmd.PreRunE
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if earlier != nil {
			if err := earlier(cmd, args); err != nil {
				return err
			}
		}
		return check()
	}
}

// printJSON writes a report on one line.
func (s *session) printJSON(report any) error {
	encoder := json.NewEncoder(s.out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// printCSV writes rows, of which the first is the heading. A field that holds a
// user's text goes through csvText first.
func (s *session) printCSV(rows ...[]string) error { return csv.NewWriter(s.out).WriteAll(rows) }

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

// printTable writes rows in right-aligned columns, for people.
func (s *session) printTable(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			row[i] = printable(row[i])
			widths[i] = max(widths[i], columnsOf(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, field := range row {
			line.WriteString(strings.Repeat(" ", widths[i]-columnsOf(field)+2*min(i, 1)) + field)
		}
		s.printf("%s\n", strings.TrimRight(line.String(), " "))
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

// exact writes a number with all its digits, for programs.
func exact(x float64) string { return string(appendExact(nil, x)) }

func appendExact(dst []byte, x float64) []byte {
	if size := math.Abs(x); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, 64)
}

// rounded writes a number for people: two decimals, or four digits if that is more.
func rounded(x float64) string {
	if math.Abs(x) >= 100 {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', 2, 64), 64)
	} else {
		x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 4, 64), 64)
	}
	return exact(x)
}

// counted writes "1 region" or "2 regions".
func counted[T int | int64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// listOf writes "a, b or c".
func listOf(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + conjunction + " " + items[len(items)-1]
}

// printHeading starts a report for people.
func (s *session) printHeading(h *mapfile.Header, selected string, conn grid.Conn) {
	s.printf("%s: %d×%d, selecting %s, %d neighbours\n", printable(h.Name), h.Width, h.Height, selected, neighbours(conn))
}

func neighbours(conn grid.Conn) int {
	if conn == grid.Eight {
		return 8
	}
	return 4
}
