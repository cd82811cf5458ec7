package cli

import (
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/gridflood/gridflood/cmd/internal/job/queries"
	"github.com/gridflood/gridflood/cmd/internal/picture/render"
	"github.com/gridflood/gridflood/cmd/internal/report/geojson"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/internal/si"
	"github.com/gridflood/gridflood/travel"
)

// query is one line of --queries, with its answer.
type query struct {
	ends  [2]image.Point
	cost  float64
	cells []image.Point // only if they are to be written or drawn
}

type queryResult struct {
	From [2]int `json:"from"`
	To   [2]int `json:"to"`
	routeAnswer
	World *queryWorld `json:"world,omitempty"`
}

type queryWorld struct {
	From [2]float64 `json:"from"`
	To   [2]float64 `json:"to"`
}

func (q *query) result(t *terrain) queryResult {
	r := queryResult{From: pair(q.ends[0]), To: pair(q.ends[1]), routeAnswer: answerOf(q.cost)}
	if t.world != nil {
		r.World = &queryWorld{worldPair(t.world, q.ends[0]), worldPair(t.world, q.ends[1])}
	}
	return r
}

func (s *session) pathQueries(file string, f *pathFlags, connGiven bool) error {
	defer limitGarbage(f.maxMemory())()
	list, name, err := s.readQueries(f)
	if err != nil {
		return fmt.Errorf("--queries %s: %w", name, err)
	}
	if list.Scenario && !connGiven {
		f.conn = grid.Eight
	}
	t, err := s.readTerrain(file, &f.commonFlags, &f.moving, f.bytesPerCell(1))
	if err != nil {
		return err
	}
	all, err := placeQueries(t, list)
	if err != nil {
		return fmt.Errorf("--queries %s: %w", name, err)
	}
	if err := s.answerQueries(t, f, all); err != nil {
		return fmt.Errorf("%s: %w", t.m.Name, err)
	}
	s.comparePublished(t, name, list, all)

	found := 0
	var routes []geojson.Route
	for i := range all {
		if all[i].cost < math.Inf(1) {
			found++
		}
		if f.output != "" {
			routes = append(routes, geojson.Route{Cells: all[i].cells, Properties: all[i].result(t)})
		}
	}
	if err := s.writeRoutes(t, &f.commonFlags, routes...); err != nil {
		return err
	}
	summary := fmt.Sprintf("%d of %s found", found, counted(len(all), "route"))
	if f.draws() {
		if err := s.draw(queriesScene(t, summary, all), &f.drawFlags); err != nil {
			return err
		}
	}
	if err := s.printQueries(t, f, summary, all); err != nil || found == len(all) {
		return err
	}
	return errNo
}

// memoryPerQueryByte is about the most that a byte of a file of queries comes to.
const memoryPerQueryByte = 40

func (s *session) readQueries(f *pathFlags) (list *queries.List, name string, err error) {
	in, name := s.stdin, "standard input"
	if f.queries == "-" {
		s.stdinTaken = true
	} else {
		name = f.queries
		file, err := os.Open(name)
		if err != nil {
			return nil, name, errors.Unwrap(err)
		}
		defer file.Close()
		in = file
	}
	limit := f.maxMemory() / memoryPerQueryByte
	data, err := io.ReadAll(io.LimitReader(in, limit+1))
	if err != nil {
		return nil, name, err
	}
	if int64(len(data)) > limit {
		return nil, name, fmt.Errorf("too large: it has more than %s; raise --max-memory, or split it", si.Bytes(float64(limit)))
	}
	list, err = queries.Parse(data)
	return list, name, err
}

// placeQueries finds the cells of each query.
func placeQueries(t *terrain, list *queries.List) ([]query, error) {
	p := t.places()
	if list.Scenario {
		if list.Width != t.m.Width || list.Height != t.m.Height {
			return nil, fmt.Errorf("it is for a map of %d×%d, but %s is %d×%d", list.Width, list.Height, t.m.Name, t.m.Width, t.m.Height)
		}
		p.world = nil
	}
	all := make([]query, len(list.Queries))
	for i, q := range list.Queries {
		for end, at := range [2][2]float64{q.From, q.To} {
			var err error
			if all[i].ends[end], err = p.cellAt(at[0], at[1]); err != nil {
				return nil, fmt.Errorf("line %d: %s %s,%s: %w", q.Line, [2]string{"from", "to"}[end], exact(at[0]), exact(at[1]), err)
			}
		}
	}
	return all, nil
}

func (s *session) answerQueries(t *terrain, f *pathFlags, all []query) error {
	router, err := t.newRouter()
	if err != nil {
		return err
	}
	workers := min(parallel.Workers(f.read.Workers), len(all))
	for workers > 1 && f.checkFits(&t.m.Header, f.bytesPerCell(workers)+f.moving.bytesPerCell()) != nil {
		workers--
	}
	report := s.startProgress("routing", "queries")
	defer s.endProgress()
	var done atomic.Int64
	failures := make([]error, workers)
	parallel.For(workers, len(all), func(worker, i int) {
		switch q := &all[i]; {
		case failures[worker] != nil:
			return
		case f.output != "" || f.draws():
			q.cells, q.cost, failures[worker] = router.Path(s.ctx, nil, q.ends[:1], q.ends[1:])
		default:
			q.cost, failures[worker] = router.Cost(s.ctx, q.ends[:1], q.ends[1:])
		}
		report(done.Add(1), int64(len(all)))
	})
	return errors.Join(failures...)
}

// comparePublished warns if a scenario, played by its own rules, has other lengths.
func (s *session) comparePublished(t *terrain, name string, list *queries.List, all []query) {
	o := &t.options
	if !list.Scenario || o.Conn != grid.Eight || o.Corners != travel.CutNever || o.Diagonal != 0 ||
		t.world != nil || t.flags.hasCosts() || t.flags.clearance > 0 || !t.selected.isDefault {
		return
	}
	for i, q := range list.Queries {
		// Some scenarios round to two decimals, and some to six digits.
		if math.Abs(all[i].cost-q.Length) > 0.01+1e-5*q.Length {
			s.warnf("%s: line %d gives the length %s, but it is %s; the scenario may be for another map", name, q.Line, exact(q.Length), rounded(all[i].cost))
			return
		}
	}
}

func queriesScene(t *terrain, title string, all []query) *render.Scene {
	scene := t.newScene(title)
	var from, to []image.Point
	for _, q := range all {
		scene.AddRoute("route", q.cells)
		from, to = append(from, q.ends[0]), append(to, q.ends[1])
	}
	scene.AddPoints(render.Goal, "goal", to...)
	scene.AddPoints(render.Source, "start", from...)
	return scene
}

func (s *session) printQueries(t *terrain, f *pathFlags, summary string, all []query) error {
	switch {
	case f.json:
		var report struct {
			Results []queryResult `json:"results"`
		}
		for i := range all {
			report.Results = append(report.Results, all[i].result(t))
		}
		return s.printJSON(report)
	case f.csv:
		rows := [][]string{t.withWorld([]string{"from_x", "from_y", "to_x", "to_y", "found", "cost"},
			"world_from_x", "world_from_y", "world_to_x", "world_to_y")}
		for _, q := range all {
			found, cost := q.cost < math.Inf(1), ""
			if found {
				cost = exact(q.cost)
			}
			row := slices.Concat(cellFields(q.ends[0]), cellFields(q.ends[1]), []string{strconv.FormatBool(found), cost})
			rows = append(rows, t.withWorld(row, t.worldFields(q.ends[:]...)...))
		}
		return s.printCSV(rows...)
	}
	s.printTerrain(t)
	s.printf("%s\n", summary)
	name, unit := t.measure()
	s.printFirstRows([]string{"from", "to", name}, len(all), func(i int) []string {
		q, cost := &all[i], "no route"
		if q.cost < math.Inf(1) {
			cost = rounded(q.cost) + unit
		}
		return []string{t.position(q.ends[0]), t.position(q.ends[1]), cost}
	})
	s.printFourNote(t)
	return nil
}
