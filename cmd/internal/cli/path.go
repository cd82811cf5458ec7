package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
	"github.com/gridflood/gridflood/grid"
)

func pathCommand(s *session) *cobra.Command {
	var req job.PathRequest
	var queries, corridor string
	f := &commonFlags{req: &req.Request, outputFlags: outputFlags{takesGeoJSON: true, others: map[string]*string{"--corridor": &corridor}}}
	cmd := &cobra.Command{
		Use:   "path MAP",
		Short: "Find the shortest path between two places, or for a file of queries",
		Long: `Find the cheapest route (the shortest or least-cost path) from any cell of --from
to any cell of --to. The exit status is 1 if there is none. -o writes it as lines
to a .geojson file, or as cells to a raster.

--queries answers many at once, on all cores. It takes a MovingAI scenario, which
implies --conn 8, or a table whose lines are from x, from y, to x, to y.

` + movingHelp,
		Example: `  gridflood path examples/office.txt --from 3,2 --to 35,12 --conn 8 --show
  gridflood path examples/office.txt --queries examples/office-queries.csv --csv`,
		Args: arguments("MAP"),
	}
	placeFlags(cmd.Flags(), &req.From, "from", "start from `PLACE`")
	placeFlags(cmd.Flags(), &req.To, "to", "go to the nearest cell of `PLACE`")
	fileFlag(cmd.Flags(), &queries, "queries", "answer each query in `FILE`, a .scen or CSV file")
	fileFlag(cmd.Flags(), &corridor, "corridor", "write the cost of the best route through each cell to `FILE`")
	cmd.Flags().BoolVar(&req.AnyAngle, "any-angle", false, "go in straight legs between any two cells, and list only the turns")
	amountFlag(cmd.Flags(), "snap", "R", "move a start or goal on a closed cell to the nearest open one within R", true, func(n float64) { req.Snap = n })
	cmd.Flags().BoolVar(&req.Closest, "closest", false, "if there is no route, give the one that ends nearest to the goal")
	f.addMoving(cmd, &req.Moving)
	f.add(cmd, "the route")
	before(cmd, func() error {
		switch {
		case queries != "" && !(req.From.IsEmpty() && req.To.IsEmpty()):
			return errors.New("--queries cannot be used together with --from or --to")
		case queries != "" && corridor != "":
			return errors.New("--corridor cannot be used with --queries, since a corridor joins one --from to one --to")
		case queries != "" && req.Closest:
			return errors.New("--closest cannot be used with --queries, whose table has no room for a second route")
		case queries == "" && req.From.IsEmpty():
			return errors.New("--from is missing: say where to start, as X,Y, border or a selector; or give --queries")
		case queries == "" && req.To.IsEmpty():
			return errors.New("--to is missing: say where to go, as X,Y, border or a selector")
		}
		return nil
	})
	cmd.RunE = s.onMap(f, func() error {
		if req.AnyAngle && cmd.Flags().Changed("conn") && req.Conn == grid.Four {
			s.Warn("--conn 4 does nothing with --any-angle, whose legs go in any direction")
		}
		if queries == "" {
			return s.path(&f.outputFlags, req, corridor)
		}
		return s.queries(&f.outputFlags, job.QueriesRequest{
			Request: req.Request, Moving: req.Moving, Routing: req.Routing, File: queries, KeepsConn: cmd.Flags().Changed("conn"), Writes: len(f.files) > 0,
		})
	})
	return cmd
}

func (s *session) path(f *outputFlags, req job.PathRequest, corridor string) error {
	req.Corridor = corridor != ""
	res, err := job.FindPath(s.ctx, s, req)
	if err != nil {
		return err
	}
	a := answer{
		Result: &res.Result, raster: res.Raster, isNo: !res.Found(),
		geoJSON: func(w io.Writer) error { return report.PathLine(w, res) },
		scene:   func() *render.Scene { return picture.Path(res) },
		report:  func(p *report.Printer) error { return p.Path(res) },
	}
	if req.Corridor {
		a.others = func(out *files) error { return out.writeRaster(res.CorridorRaster, corridor) }
	}
	return s.deliver(f, a)
}

func (s *session) queries(f *outputFlags, req job.QueriesRequest) error {
	res, err := job.AnswerQueries(s.ctx, s, req)
	if err != nil {
		return err
	}
	return s.deliver(f, answer{
		Result: &res.Result, raster: res.Raster, isNo: res.Found < len(res.All),
		geoJSON: func(w io.Writer) error { return report.QueryLines(w, res) },
		scene:   func() *render.Scene { return picture.Queries(res) },
		report:  func(p *report.Printer) error { return p.Queries(res) },
	})
}
