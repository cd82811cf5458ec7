package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
)

func fillCommand(s *session) *cobra.Command {
	var req job.FillRequest
	var depth string
	f := &commonFlags{req: &req.Request, outputFlags: outputFlags{others: map[string]*string{"--depth": &depth}}}
	cmd := &cobra.Command{
		Use:   "fill MAP",
		Short: "Fill the holes: what has no way to the border",
		Long: `Fill the holes: the regions of the selected cells that have no cell on the
border. A text map is printed filled, and -o writes a map of any kind. --conn is
that of the holes, so with 8 they leak through diagonal gaps. With --volume it
fills the cavities of a stack.

--by-value is for label images and classes: a hole takes the value around it, if
its whole outer edge holds one value. Other holes, and islands, are left.

--heights fills the depressions, or sinks, of terrain: every cell is raised to
the level at which water would leave it, by the border or by no-data.

` + selectorHelp,
		Example: `  gridflood fill examples/yard.txt
  gridflood gen blobs --size 800x600 -o blobs.png
  gridflood fill blobs.png --max-area 500 -o filled.png
  gridflood gen landcover --size 800x600 -o cover.tif
  gridflood fill cover.tif --by-value --of 1 -o closed.tif
  gridflood gen terrain --size 800x600 -o height.tif
  gridflood fill height.tif --heights --conn 8 -o drained.tif --depth depth.tif`,
		Args: arguments("MAP"),
	}
	f.addChoice(cmd, "of", "holes are made of the cells `SEL` (default all but # in text, else zero)")
	textFlag(cmd.Flags(), &req.With, "with", "fill with `VALUE` (default # in text, else the map's greatest value)")
	cmd.Flags().BoolVar(&req.ByValue, "by-value", false, "give each hole the value around it, as in a label image")
	cmd.Flags().BoolVar(&req.Heights, "heights", false, "the map is of heights: raise each depression until it drains")
	fileFlag(cmd.Flags(), &depth, "depth", "with --heights, write how far each cell rose to `FILE`")
	areaFlag(cmd.Flags(), &req.MaxArea, "max-area", 1, "fill only the holes of at most this `AREA`: cells, or with a unit, as 5ha")
	wrapFlag(cmd, &req.Wrap)
	f.add(cmd, "the filled map")
	before(cmd, func() error { return checkFill(cmd, &req, depth) })
	cmd.RunE = s.onMap(f, func() error {
		req.Writes, req.Depths = len(f.files) > 0, depth != ""
		req.WritesText = len(f.outputs()) == 0 && f.format() == report.Text && !f.show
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
		if req.Depths {
			a.others = func(out *files) error { return out.writeRaster(res.DepthRaster, depth) }
		}
		return s.deliver(&f.outputFlags, a)
	})
	return cmd
}

// checkFill refuses the flags that make no sense together.
func checkFill(cmd *cobra.Command, req *job.FillRequest, depth string) error {
	given := cmd.Flags().Changed
	switch {
	case req.Heights && req.ByValue:
		return errors.New("--heights and --by-value cannot be used together: a map holds either heights or labels")
	case req.Heights && given("with"):
		return errors.New("--heights and --with cannot be used together: a depression is filled to the level of its outlet")
	case req.Heights && req.Select != (job.Choice{}):
		return errors.New("--heights takes no --of or --wall, since any cell may be raised; --nodata names the cells by which water leaves")
	case req.Heights && given("wrap"):
		return errors.New("--heights and --wrap cannot be used together: water leaves by every edge of the map")
	case req.ByValue && given("with"):
		return errors.New("--by-value and --with cannot be used together: each hole takes the value around it")
	case req.ByValue && given("wrap"):
		return errors.New("--by-value and --wrap cannot be used together: a hole that goes round the map has no outer edge")
	case depth != "" && !req.Heights:
		return errors.New("--depth needs --heights: only a depression has a depth")
	}
	return nil
}
