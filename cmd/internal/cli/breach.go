package cli

import (
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/job"
	"github.com/gridflood/gridflood/cmd/internal/picture"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report"
)

func breachCommand(s *session) *cobra.Command {
	var req job.BreachRequest
	f := &commonFlags{req: &req.Request, outputFlags: outputFlags{takesGeoJSON: true}}
	cmd := &cobra.Command{
		Use:   "breach MAP",
		Short: "Find the cheapest doors to open so that places are joined",
		Long: `Find the cheapest set of cells to open so that every place is joined to the
outside, to other places (--to), or to all the others (--together). Open ground
is free, and each door is paid once. With --conn 8, cells that touch at a corner
are joined.

The answer is exact for up to 8 separate groups of places. With more, the report
gives a cost that no answer can go below. If there is no way, it names the places
that are cut off, and the exit status is 1.

` + placeHelp + "\n\n" + rasterHelp + "\n\n" + selectorHelp,
		Example: `  gridflood breach examples/vault.txt --from '$' --door + --door %:3 --show
  gridflood breach examples/vault.txt --from '$' --door + --door %:3 --door '#:2' --together
  gridflood gen terrain --size 300x200 -o costs.npy
  gridflood breach costs.npy --cost-map costs.npy --together \
    --from 20,20 --from 280,40 --from 150,180 --picture corridors.png`,
		Args: arguments("MAP"),
	}
	flags := cmd.Flags()
	placeFlags(flags, &req.From, "from", "join every cell of `PLACE`")
	placeFlags(flags, &req.To, "to", "join each to any cell of `PLACE` (default border)")
	flags.BoolVar(&req.Together, "together", false, "join the places to each other")
	listFlag(flags, "door", "SEL[:COST]", "the cells SEL can be opened, each for COST (default 1, or what --cost-map says)", func(text string) error { return addDoor(&req.Doors, text) })
	rasterFlag(flags, &req.CostMap, "cost-map", "take the doors' costs from `RASTER`; without --door, all but walls are doors")
	fileFlag(flags, &req.CostTable, "cost-table", "as --cost-map, with the cost of each value of the map from the rows of `FILE`")
	f.addChoice(cmd, "open", "the cells `SEL` are open already (default all but # in text, else non-zero)")
	flags.BoolVar(&req.Heuristic, "heuristic", false, "skip the exact search")
	f.add(cmd, "the doors to open, as 1s or as .geojson outlines,")
	before(cmd, func() error {
		if req.From.IsEmpty() {
			return errors.New("--from is missing: it names the places to join")
		}
		if req.Together && !req.To.IsEmpty() {
			return errors.New("--to and --together cannot be used together")
		}
		return nil
	})
	cmd.RunE = s.onMap(f, func() error {
		res, err := job.Breach(s.ctx, s, req)
		if err != nil {
			return err
		}
		if !res.Plan.Found {
			for _, name := range f.files {
				s.Warn(name + " was not written, since there is no way")
			}
			f.files = nil
		}
		return s.deliver(&f.outputFlags, answer{
			Result: &res.Result, raster: res.Raster, isNo: !res.Plan.Found,
			geoJSON: func(w io.Writer) error { return report.DoorOutlines(w, res) },
			scene:   func() *render.Scene { return picture.Breach(res) },
			report:  func(p *report.Printer) error { return p.Breach(res) },
		})
	})
	return cmd
}

func addDoor(doors *[]job.Door, text string) error {
	door := job.Door{Cells: text}
	// A colon at the end is a character to select.
	if colon := strings.LastIndexByte(text, ':'); colon >= 0 && colon < len(text)-1 {
		cost, err := strconv.ParseFloat(text[colon+1:], 64)
		if colon == 0 || err != nil || !(cost >= 0 && cost <= math.MaxFloat64) {
			return errors.New("it must be a selector, then perhaps a colon and a cost from 0 up, as in '#:5'")
		}
		door = job.Door{Cells: text[:colon], Cost: new(math.Abs(cost))}
	}
	*doors = append(*doors, door)
	return nil
}
