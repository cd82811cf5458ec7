package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
)

func sieveCommand(s *session) *cobra.Command {
	var req job.SieveRequest
	f := &commonFlags{req: &req.Request}
	cmd := &cobra.Command{
		Use:   "sieve MAP",
		Short: "Merge the small regions of a classified map into their neighbours",
		Long: `Merge the specks of a classified map into their neighbours, as gdal_sieve does. A
same-value region below --min-area takes the value of its largest neighbour; if
that is small too, of that one's largest, and so on. One that reaches no large
region stays. 0 is a class like any other, and no-data is untouched. A text map
is printed sieved, and -o writes a map of any kind.

` + selectorHelp,
		Example: `  gridflood gen landcover --size 800x600 -o cover.tif
  gridflood sieve cover.tif --min-area 20 -o clean.tif
  gridflood sieve cover.tif --cell-size 30m --min-area 5ha --conn 8 --picture changes.png`,
		Args: arguments("MAP"),
	}
	areaFlag(cmd.Flags(), &req.MinArea, "min-area", 1, "merge the regions below this `AREA`: cells, or with a unit, as 5ha")
	f.addChoice(cmd, "of", "only the cells `SEL` change, or give their value (default all that have data)")
	f.add(cmd, "the sieved map")
	before(cmd, func() error {
		if req.MinArea == (job.Area{}) {
			return errors.New("--min-area is missing: say how large a region must be to stay, in cells or as 5ha")
		}
		return nil
	})
	cmd.RunE = s.onMap(f, func() error {
		res, err := job.Sieve(s.ctx, s, req)
		if err != nil {
			return err
		}
		defer res.Close()
		a := answer{
			Result: &res.Result, raster: res.Raster,
			scene:  func() *render.Scene { return picture.Sieve(res) },
			report: func(p *report.Printer) error { return p.Sieve(res) },
		}
		if len(f.files) == 0 && f.format() == report.Text && !f.show && res.Header.IsText() {
			f.files, a.report = []string{"-"}, nil
		}
		return s.deliver(&f.outputFlags, a)
	})
	return cmd
}
