package cli

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report/geojson"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/travel"
)

type pathFlags struct {
	commonFlags
	moving   movingFlags
	from, to []string
	queries  string
}

func pathCommand(s *session) *cobra.Command {
	f := new(pathFlags)
	cmd := &cobra.Command{
		Use:   "path MAP",
		Short: "Find the best route between two places, or answer a file of queries",
		Long: `Find the cheapest route from any cell of --from to any cell of --to. The exit
status is 1 if there is none. -o writes it as lines to a .geojson file, or as
cells to a raster.

--queries answers many at once, on all cores. It takes a MovingAI scenario, which
implies --conn 8, or a table whose lines are from x, from y, to x, to y.

` + movingHelp + "\n\n" + placeHelp + "\n\n" + selectorHelp,
		Example: `  gridflood path examples/office.txt --from 3,2 --to 35,12 --conn 8 --show
  gridflood path examples/office.txt --queries examples/office-queries.csv --csv`,
		Args: arguments("MAP"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.queries != "" {
				return s.pathQueries(args[0], f, cmd.Flags().Changed("conn"))
			}
			return s.path(args[0], f)
		},
	}
	cmd.Flags().StringArrayVar(&f.from, "from", nil, "start from `PLACE`")
	cmd.Flags().StringArrayVar(&f.to, "to", nil, "go to the nearest cell of `PLACE`")
	fileFlag(cmd.Flags(), &f.queries, "queries", "", "answer each query in `FILE`, a .scen or CSV file")
	f.moving.add(cmd)
	f.commonFlags.add(cmd, "the route")
	before(cmd, func() error {
		switch {
		case f.queries != "" && len(f.from)+len(f.to) > 0:
			return errors.New("--queries cannot be used together with --from or --to")
		case f.queries == "" && len(f.from) == 0:
			return errors.New("--from is missing: say where to start, as X,Y, border or a selector; or give --queries")
		case f.queries == "" && len(f.to) == 0:
			return errors.New("--to is missing: say where to go, as X,Y, border or a selector")
		}
		return checkOutput(f.output)
	})
	return cmd
}

// The memory of a search, for each cell. A* over free ground may well queue every
// cell. Jumps queue few.
const (
	routerBytes = 2
	jumpBytes   = 6
	queuedBytes = 80
)

// bytesPerCell is the memory of a router with so many queries in progress.
func (f *pathFlags) bytesPerCell(searches int) float64 {
	if f.moving.hasCosts() {
		return routerBytes + queuedBytes*float64(searches)
	}
	return routerBytes + jumpBytes*float64(searches)
}

func (t *terrain) newRouter() (*travel.Router, error) {
	if !t.flags.hasCosts() {
		return travel.NewRouter(t.open, t.options)
	}
	switch costs := t.costSamples().(type) {
	case *grid.Grid[uint8]:
		return travel.NewCostRouter(costs, t.options)
	case *grid.Grid[float32]:
		return travel.NewCostRouter(costs, t.options)
	}
	return travel.NewCostRouter(t.costs(), t.options)
}

// readGoals is read, except that a border without a gap is no error: there is
// just no way to it.
func (p places) readGoals(flag string, texts []string) ([]place, error) {
	var list []place
	for _, text := range texts {
		one, err := p.readEach(flag, []string{text}, text == "border")
		if err != nil {
			return nil, err
		}
		list = append(list, one...)
	}
	return list, nil
}

func (s *session) path(file string, f *pathFlags) error {
	defer limitGarbage(f.maxMemory())()
	workBytes, endBytes := f.bytesPerCell(1), float64(queuedBytes)
	if f.moving.hasCosts() {
		workBytes, endBytes = fieldBytes, sourceBytes
	}
	t, err := s.readTerrain(file, &f.commonFlags, &f.moving, workBytes)
	if err != nil {
		return err
	}
	ends := t.places().needing(endBytes)
	starts, err := ends.read("--from", f.from)
	if err != nil {
		return err
	}
	goals, err := ends.readGoals("--to", f.to)
	if err != nil {
		return err
	}
	from, to := allCells(starts), allCells(goals)
	cells, cost, err := s.findRoute(t, from, to)
	if err != nil {
		return fmt.Errorf("%s: %w", t.m.Name, err)
	}

	answer := answerOf(cost)
	if err := s.writeRoutes(t, &f.commonFlags, geojson.Route{Cells: cells, Properties: answer}); err != nil {
		return err
	}
	if f.draws() {
		scene := t.newScene(describeRoute(t, cells, cost))
		scene.AddRoute("route", cells)
		scene.AddPoints(render.Goal, "goal", to...)
		scene.AddPoints(render.Source, "start", from...)
		if err := s.draw(scene, &f.drawFlags); err != nil {
			return err
		}
	}
	if err := s.printPath(t, f, cells, cost); err != nil || answer.Found {
		return err
	}
	return errNo
}

// findRoute reads a route over costs off a whole field. For one query that is
// safer than A*, which takes ten times the time and the memory for each cell and
// often covers most of the map.
func (s *session) findRoute(t *terrain, from, to []image.Point) ([]image.Point, float64, error) {
	if t.flags.hasCosts() && len(to) > 0 {
		field, err := s.weighField(t, from)
		if err != nil {
			return nil, 0, err
		}
		costs := field.Grid()
		costTo := func(p image.Point) float64 { return costs.At(p.X, p.Y) }
		goal := slices.MinFunc(to, func(a, b image.Point) int { return cmp.Compare(costTo(a), costTo(b)) })
		cells, hasFreeStep := field.Path(goal), false
		for i := 1; i < len(cells); i++ {
			hasFreeStep = hasFreeStep || costTo(cells[i]) == costTo(cells[i-1])
		}
		// Over free ground, only the router is sure of the shortest of the cheapest routes.
		if !hasFreeStep || t.memory.take(t.open.Count(), "cell", queuedBytes) != nil {
			return cells, costTo(goal), nil
		}
	}
	router, err := t.newRouter()
	if err != nil {
		return nil, 0, err
	}
	return router.Path(s.ctx, nil, from, to)
}

// routeAnswer is what every report of a route starts with.
type routeAnswer struct {
	Found bool     `json:"found"`
	Cost  *float64 `json:"cost,omitempty"`
}

func answerOf(cost float64) routeAnswer {
	if math.IsInf(cost, 1) {
		return routeAnswer{}
	}
	return routeAnswer{true, &cost}
}

type pathReport struct {
	routeAnswer
	Path  [][2]int   `json:"path,omitempty"`
	World *pathWorld `json:"world,omitempty"`
}

type pathWorld struct {
	Unit string       `json:"unit"`
	Path [][2]float64 `json:"path"`
}

func (s *session) printPath(t *terrain, f *pathFlags, cells []image.Point, cost float64) error {
	switch {
	case f.json:
		report := pathReport{routeAnswer: answerOf(cost), Path: pairs(cells)}
		if t.world != nil && report.Found {
			report.World = &pathWorld{t.world.Unit(), worldPairs(t.world, cells)}
		}
		return s.printJSON(report)
	case f.csv:
		return s.printPathCSV(t, cells, cost)
	}
	s.printTerrain(t)
	s.printf("%s", describeRoute(t, cells, cost))
	if len(cells) == 0 {
		s.printf("\n")
		return nil
	}
	s.printf(", from %s to %s", t.position(cells[0]), t.position(cells[len(cells)-1]))
	if f.output == "" && !f.draws() {
		s.printf("; --csv lists its cells, and --show draws it")
	}
	s.printf("\n")
	s.printFourNote(t)
	return nil
}

func (s *session) printPathCSV(t *terrain, cells []image.Point, total float64) error {
	o := &t.options
	set, err := moves.New(o.Conn, int(o.Corners), o.Diagonal, o.CellWidth, o.CellHeight)
	if err != nil {
		return err
	}
	costOf := func(image.Point) float64 { return 1 }
	if costs := t.costs(); costs != nil {
		costOf = func(p image.Point) float64 { return costs.At(p.X, p.Y) }
	}
	rows, cost := [][]string{t.withWorld([]string{"x", "y", "cost"}, "world_x", "world_y")}, 0.0
	for i, p := range cells {
		for d := 0; i > 0 && d < set.Count; d++ {
			if p.Sub(cells[i-1]) == image.Pt(moves.Delta(d)) {
				cost += set.Cost(d, costOf(cells[i-1]), costOf(p), o.Rule == travel.Enter)
			}
		}
		if i == len(cells)-1 {
			cost = total // The other reports give this sum, which may round otherwise.
		}
		rows = append(rows, t.withWorld(append(cellFields(p), exact(cost)), t.worldFields(p)...))
	}
	return s.printCSV(rows...)
}

func describeRoute(t *terrain, cells []image.Point, cost float64) string {
	if len(cells) == 0 {
		return "no route"
	}
	name, unit := t.measure()
	return fmt.Sprintf("%s %s%s in %s", name, rounded(cost), unit, counted(len(cells)-1, "step"))
}
