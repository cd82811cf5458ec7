package job

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"sync/atomic"

	"github.com/gridflood/gridflood/cmd/internal/job/tables"
	"github.com/gridflood/gridflood/cmd/internal/words"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/parallel"
	"github.com/gridflood/gridflood/mapfile"
	"github.com/gridflood/gridflood/travel"
)

// QueriesRequest asks for a route for each query in a file.
type QueriesRequest struct {
	Request
	Moving
	Routing
	File string
	// KeepsConn says that Conn holds even for a scenario, which implies 8 neighbours.
	KeepsConn bool
	// Writes says that the caller needs the cells of each route, as Draws does.
	Writes bool
}

// Queries is the answer to a QueriesRequest.
type Queries struct {
	*Terrain
	All   []Query
	Found int
}

// Query is one line of the file, with its answer.
type Query struct {
	From, To image.Point
	// Cost is +Inf if there is no route.
	Cost float64
	// Cells is nil unless the request draws or writes.
	Cells []image.Point
}

// AnswerQueries finds the routes, on all cores.
func AnswerQueries(ctx context.Context, host Host, req QueriesRequest) (*Queries, error) {
	r := newRun(ctx, host, req.Request)
	name := displayName(req.File)
	list, err := r.readQueries(req.File)
	if err != nil {
		return nil, fmt.Errorf("--queries %s: %w", name, err)
	}
	if list.Scenario && !req.KeepsConn {
		r.Conn = grid.Eight
	}
	routerBytes := func(h *mapfile.Header) int64 {
		return travel.RouterBytes(h.Width, h.Height, 2, req.estimated(&r.Request))
	}
	t, err := r.readRouted(req.Moving, req.Routing, routerBytes)
	if err != nil {
		return nil, err
	}

	res := &Queries{Terrain: t}
	if err := res.place(list, t.newSnapper(req.Snap).places()); err != nil {
		return nil, fmt.Errorf("--queries %s: %w", name, err)
	}

	if err := res.answer(req.Writes || req.Draws, routerBytes(t.Header)); err != nil {
		return nil, t.Explain(err)
	}
	res.comparePublished(name, list)
	if res.Found == 0 {
		t.hintAtZeros()
	}
	return res, nil
}

func (r *run) readQueries(name string) (*tables.List, error) {
	const queryBytes = 128
	data, err := r.readText(name, nil)
	if err != nil {
		return nil, err
	}
	list, err := tables.ParseQueries(data)
	if err != nil {
		return nil, err
	}
	return list, r.takeEach(int64(len(list.Queries)), "line", queryBytes, 0)
}

// place finds the cells of each query.
func (res *Queries) place(list *tables.List, p places) error {
	h := res.Header
	if list.Scenario {
		if list.Width != h.Width || list.Height != h.Height {
			return fmt.Errorf("it is for a map of %d×%d, but %s is %d×%d", list.Width, list.Height, h.Name, h.Width, h.Height)
		}
		p.world = nil
	}
	res.All = make([]Query, len(list.Queries))
	for i, q := range list.Queries {
		cellAt := func(end string, at [2]float64, dst *image.Point) (err error) {
			if *dst, err = p.cellAt(at[0], at[1]); err != nil {
				return fmt.Errorf("line %d: %s %s: %w", q.Line, end, positionText(at), err)
			}
			return nil
		}
		if err := cmp.Or(cellAt("from", q.From, &res.All[i].From), cellAt("to", q.To, &res.All[i].To)); err != nil {
			return err
		}
	}
	return nil
}

func (res *Queries) answer(keepsCells bool, routerBytes int64) error {
	r, o := res.run, res.moves()
	if keepsCells { // The router and the routes share what is to spare.
		o.MaxMemory = max(1, (o.MaxMemory+routerBytes)/2)
	}
	router, err := res.costs.router(o)
	if err != nil {
		return err
	}
	if err := r.memory.Take("the router", o.MaxMemory); err != nil {
		return err
	}
	defer r.memory.Return(o.MaxMemory)

	report, end := r.host.Begin(Task{Name: "routing", Unit: "queries"})
	defer end()
	ctx, stop := context.WithCancelCause(r.ctx)
	defer stop(nil)
	var done atomic.Int64
	answer := func(i int) {
		if ctx.Err() != nil {
			return
		}
		q := &res.All[i]
		from, to, err := []image.Point{q.From}, []image.Point{q.To}, error(nil)
		if !keepsCells {
			q.Cost, err = router.Cost(ctx, from, to)
		} else if q.Cells, q.Cost, err = router.Path(ctx, nil, from, to); err == nil {
			err = r.take("with the routes so far this needs", pointBytes*int64(cap(q.Cells)), 0)
		}
		if err != nil {
			stop(err)
		}
		report(done.Add(1), int64(len(res.All)))
	}
	// A sample from all through the file tells the router whether to prepare more for the rest.
	const sample = 16
	workers, every := parallel.Workers(r.Workers), len(res.All)/sample+1
	parallel.For(workers, (len(res.All)+every-1)/every, func(_, i int) { answer(i * every) })
	if err := router.Expect(ctx, len(res.All)-int(done.Load())); err != nil {
		stop(err)
	}
	parallel.For(workers, len(res.All), func(_, i int) {
		if i%every != 0 {
			answer(i)
		}
	})
	for i := range res.All {
		if res.All[i].Cost < math.Inf(1) {
			res.Found++
		}
	}
	return context.Cause(ctx)
}

// comparePublished warns if a scenario, played by its own rules, has other lengths.
func (res *Queries) comparePublished(name string, list *tables.List) {
	m := &res.Moving
	if !list.Scenario || res.Conn != grid.Eight || m.Corners != travel.CutNever || m.Diagonal != 0 ||
		res.World != nil || m.HasCosts() || m.Clearance > 0 || m.Wrap != 0 || m.Elevation != nil || m.HasLinks() || res.AnyAngle() || !res.Selection.IsDefault {
		return
	}
	for i, q := range list.Queries {
		// Some scenarios round to two decimals, and some to six digits.
		if cost := res.All[i].Cost; math.Abs(cost-q.Length) > 0.01+1e-5*q.Length {
			res.run.warnf("%s: line %d gives the length %s, but it is %s; the scenario may be for another map", name, q.Line, words.Exact(q.Length), words.Rounded(cost))
			return
		}
	}
}

// Summary is the answer in a few words.
func (res *Queries) Summary() string {
	return fmt.Sprintf("%d of %s found", res.Found, words.Counted(len(res.All), "route"))
}

// Raster offers a mask of the routes.
func (res *Queries) Raster() (Raster, error) {
	return res.routeRaster(len(res.All), func(i int) []image.Point { return res.All[i].Cells })
}
