package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/report"
	"github.com/gridflood/gridflood/cmd/internal/words"
)

// severalRegions reports on all the maps that can be read, and names the others.
func (s *session) severalRegions(f *outputFlags, req job.RegionsRequest, files []string) error {
	if len(f.files) > 0 || f.draws() {
		return errors.New("several maps make one table, so -o, --show and --picture need one map and one page")
	}
	req.Ranks = false
	defer collectSeldom()()
	sheets, all, failed := (&report.Printer{Out: s.out, Format: f.format(), Say: s.say}).Sheets(), 0, 0
	err := job.FindRegionsOfEach(s.ctx, s, req, files, func(sheet job.Sheet) error {
		if all++; sheet.Err == nil {
			return sheets.Add(sheet)
		}
		failed++
		if text := sheet.Err.Error(); strings.Contains(text, sheet.File) {
			s.say("gridflood: " + text)
		} else {
			s.say("gridflood: " + sheet.File + ": " + text)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if sheets.End(); failed > 0 {
		return cmp.Or(s.out.Flush(), fmt.Errorf("the report leaves out %d of %s", failed, words.Counted(all, "map")))
	}
	return nil
}
