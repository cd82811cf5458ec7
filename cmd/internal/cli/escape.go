package cli

import (
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
)

func escapeCommand(s *session) *cobra.Command {
	var req job.EscapeRequest
	f := &commonFlags{req: &req.Request, outputFlags: outputFlags{takesGeoJSON: true}}
	cmd := &cobra.Command{
		Use:   "escape MAP",
		Short: "Find who gets out before a spreading hazard, and how",
		Long: `Find who gets out before a spreading hazard, by which way, and with how much time
to spare. The exit status is 1 if somebody cannot.

The margin of a route is the least, over its cells, of the hazard's arrival time
minus the person's, and must be above 0. -o writes the best margin of every cell,
or the routes to a .geojson file. --show and --picture draw the routes over those
margins, and --picture FILE.gif plays the escape.

A step's cost is the time that a person takes for it.
` + movingHelp,
		Example: `  gridflood escape examples/office.txt --from P --hazard F --exit E --show
  gridflood escape examples/office.txt --from P --hazard F --hazard-pace 2 --picture drill.gif
  gridflood escape examples/office.txt --hazard F -o margins.tif`,
		Args: arguments("MAP"),
	}
	flags := cmd.Flags()
	placeFlags(flags, &req.From, "from", "a person stands on each cell of `PLACE`")
	placeFlags(flags, &req.Hazard, "hazard", "the hazard starts at `PLACE`")
	amountFlag(flags, "hazard-pace", "N", "the hazard takes so many time units a cell, or a unit of length (default 1)", false, func(n float64) { req.Pace = n })
	funcFlag(flags, "hazard-delay", "N", "the hazard starts at this time, and people at 0 (default 0)", func(text string) (err error) {
		if req.Delay, err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(req.Delay) || math.IsInf(req.Delay, 0) {
			return errors.New("it must be a number")
		}
		return nil
	})
	rasterFlag(flags, &req.Arrival, "arrival", "take the hazard's arrival times from `RASTER`, where no-data is never")
	placeFlags(flags, &req.Exits, "exit", "people are out at `PLACE` (default border, where stepping off takes 1)")
	flags.BoolVar(&req.Safest, "safest", false, "take the route of greatest margin, not the quickest")
	f.addMoving(cmd, &req.Moving)
	f.add(cmd, "each cell's best margin")
	before(cmd, func() error {
		for _, name := range []string{"hazard", "hazard-file", "hazard-pace", "hazard-delay"} {
			if err := atMostOne(cmd, "arrival", name); err != nil {
				return err
			}
		}
		if req.From.IsEmpty() && (req.Safest || f.hasGeoJSON()) {
			return errors.New("--from is missing: routes need people, as X,Y or a selector")
		}
		return nil
	})
	cmd.RunE = s.onMap(f, func() error {
		res, err := job.Escape(s.ctx, s, req)
		if err != nil {
			return err
		}
		return s.deliver(&f.outputFlags, answer{
			Result: &res.Result, raster: res.Raster, isNo: res.Saved < len(res.People),
			geoJSON: func(w io.Writer) error { return report.EscapeLines(w, res) },
			scene:   func() *render.Scene { return picture.Escape(res) },
			report:  func(p *report.Printer) error { return p.Escape(res) },
		})
	})
	return cmd
}
