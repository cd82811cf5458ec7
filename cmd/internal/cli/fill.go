package cli

import (
	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
)

func fillCommand(s *session) *cobra.Command {
	var req job.FillRequest
	f := &commonFlags{req: &req.Request}
	cmd := &cobra.Command{
		Use:   "fill MAP",
		Short: "Fill the holes: what has no way to the border",
		Long: `Fill the holes: the regions of the selected cells that have no cell on the
border. A text map is printed filled, and -o writes a map of any kind. --conn is
that of the holes, so with 8 they leak through diagonal gaps.

` + selectorHelp,
		Example: `  gridflood fill examples/yard.txt
  gridflood gen blobs --size 800x600 -o blobs.png
  gridflood fill blobs.png --max-area 500 -o filled.png`,
		Args: arguments("MAP"),
	}
	f.addChoice(cmd, "of", "holes are made of the cells `SEL` (default all but # in text, else zero)")
	textFlag(cmd.Flags(), &req.With, "with", "fill with `VALUE` (default # in text, else the map's greatest value)")
	wholeFlag(cmd.Flags(), &req.Filters.MaxArea, "max-area", 1, "fill only the holes of at most so many cells")
	wrapFlag(cmd, &req.Filters.Wrap)
	f.add(cmd, "the filled map")
	cmd.RunE = s.onMap(f, func() error {
		req.Writes = len(f.files) > 0
		req.WritesText = !req.Writes && f.format() == report.Text && !f.show
		res, err := job.Fill(s.ctx, s, req)
		if err != nil {
			return err
		}
		defer res.Close()
		a := answer{
			Result: &res.Result, raster: res.Raster,
			scene:  func() *render.Scene { return picture.Fill(res) },
			report: func(p *report.Printer) error { return p.Fill(res) },
		}
		if req.WritesText && res.Header.IsText() {
			f.files, a.report = []string{"-"}, nil
		}
		return s.deliver(&f.outputFlags, a)
	})
	return cmd
}
