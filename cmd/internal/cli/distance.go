package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
)

func distanceCommand(s *session) *cobra.Command {
	var req job.DistanceRequest
	var nearest string
	var euclidean bool
	f := &commonFlags{req: &req.Request, outputFlags: outputFlags{others: map[string]*string{"--nearest": &nearest}}}
	cmd := &cobra.Command{
		Use:   "distance MAP",
		Short: "Measure the cost distance of every cell from the nearest source",
		Long: `Measure how far every cell is from the nearest source, round walls and over
costly ground: a cost distance, or geodesic distance transform. -o writes the
distances, with no-data where none was reached.

--nearest numbers the sources from 1: in the order of the flags, and within a
selector one number for each connected patch. The lowest wins a tie. --matrix
numbers them likewise, and has a row for each origin.

` + movingHelp,
		Example: `  gridflood distance examples/yard.txt --from v --show
  gridflood gen terrain --size 800x600 -o terrain.png
  gridflood distance terrain.png --cost values --from 400,300 --conn 8 -o field.tif`,
		Args: arguments("MAP"),
	}
	flags := cmd.Flags()
	placeFlags(flags, &req.From, "from", "start from `PLACE`")
	amountFlag(flags, "max", "N", "leave the cells farther than N unreached, and stop there", true, func(n float64) { req.Max = &n })
	fileFlag(flags, &nearest, "nearest", "write the number of each cell's nearest source to `FILE`, with 0 for none")
	flags.BoolVar(&req.KeepValues, "keep-values", false, "--nearest writes the value of the nearest source cell, not its number")
	flags.BoolVar(&req.Matrix, "matrix", false, "report the cost from each source to each other")
	flags.BoolVar(&euclidean, "euclidean", false, "measure exact straight lines, which no wall stops")
	f.addMoving(cmd, &req.Moving)
	f.add(cmd, "the distances")
	before(cmd, func() error {
		if req.From.IsEmpty() {
			return errors.New("--from is missing: say where to start, as X,Y, border or a selector")
		}
		if req.KeepValues && nearest == "" {
			return errors.New("--keep-values needs --nearest FILE, since it changes what that writes")
		}
		return nil
	})
	cmd.RunE = s.onMap(f, func() error {
		req.Nearest = nearest != ""
		measure := job.Distance
		if euclidean {
			measure = job.Euclidean
		}
		res, err := measure(s.ctx, s, req)
		if err != nil {
			return err
		}
		a := answer{
			Result: &res.Result, raster: res.Raster,
			scene:  func() *render.Scene { return picture.Distance(res) },
			report: func(p *report.Printer) error { return p.Distance(res) },
		}
		if req.Nearest {
			raster := res.NearestRaster
			if req.KeepValues {
				raster = res.NearestValuesRaster
			}
			a.others = func(out *files) error { return out.writeRaster(raster, nearest) }
		}
		return s.deliver(&f.outputFlags, a)
	})
	return cmd
}
