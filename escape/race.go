package escape

import (
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/progress"
	"github.com/gridflood/gridflood/travel"
)

// Race is a map with its hazard and its exits. It computes what it is asked for
// and keeps what it can use again, so it serves one goroutine at a time. A
// method whose context ends returns the context's error.
type Race struct {
	terrain
	open    *grid.Mask // to the hazard
	options Options

	arrival []float64 // of the hazard in each cell, once known
	margins []float64 // of each cell, once known

	memory *budget.Budget // of the call in hand
}

// NewRace returns the race over the cells that are set in open. It keeps the
// masks and grids that it is given, which must not change while it is in use.
func NewRace(open *grid.Mask, o Options) (*Race, error) {
	set, err := o.check(open)
	if err != nil {
		return nil, err
	}
	r := &Race{open: open, options: o}
	r.width, r.height = open.Width(), open.Height()
	copies := r.keptBytes()
	if o.Arrival != nil {
		copies += r.bytes(8)
	}
	if err := budget.New(o.Moves.MaxMemory).Take("the race", copies); err != nil {
		return nil, err
	}
	if err := r.terrain.init(open, set, &o); err != nil {
		return nil, err
	}
	if o.Arrival != nil {
		return r, r.copyArrival()
	}
	return r, nil
}

func (r *Race) copyArrival() error {
	r.arrival = mem.Make[float64](r.cells())
	for y := range r.height {
		for x, time := range r.options.Arrival.Row(y) {
			switch {
			case math.IsNaN(time):
				time = never
			case time < -mostTime:
				return fmt.Errorf("the cell %d,%d has an arrival time, %v, below %v", x, y, time, -mostTime)
			}
			r.arrival[y*r.width+x] = time
		}
	}
	return nil
}

var never = math.Inf(1)

// Arrival returns the time at which the hazard reaches each cell, or +Inf if it
// never does. The grid is the race's own, and must not be changed.
func (r *Race) Arrival(ctx context.Context) (*grid.Grid[float64], error) {
	r.begin()
	if err := r.spread(ctx); err != nil {
		return nil, err
	}
	return r.asGrid(r.arrival), nil
}

func (r *Race) asGrid(cells []float64) *grid.Grid[float64] {
	return &grid.Grid[float64]{Cells: cells, Width: r.width, Height: r.height, Stride: r.width}
}

// spread works out r.arrival.
func (r *Race) spread(ctx context.Context) error {
	if r.arrival != nil {
		return ctx.Err()
	}
	r.report("hazard", 0, 1)
	memory := r.scratch("the hazard")
	defer release(memory)
	var sources []image.Point
	if hazard := r.options.Hazard; hazard != nil {
		if sources = budget.Resize(memory, sources, int(hazard.Count())); memory.Err() != nil {
			return memory.Err()
		}
		sources = slices.AppendSeq(sources[:0], hazard.Cells())
	}
	field, err := new(travel.Searcher).Lengths(ctx, r.open, sources, r.hazardMoves())
	if err != nil {
		return err
	}
	if err := r.memory.Take("the hazard", r.bytes(8)); err != nil {
		return err
	}
	r.arrival = field.Grid().Cells
	if pace, delay := r.options.Pace, r.options.Delay; pace != 1 || delay != 0 {
		for i, length := range r.arrival {
			// A hazard that started early may arrive just as people start.
			r.arrival[i] = r.spare(float64(pace*length), -delay, math.Abs(delay))
		}
	}
	r.report("hazard", 1, 1)
	return nil
}

func (r *Race) hazardMoves() travel.Options {
	m := r.options.Moves
	m.Open, m.Elevation, m.Max, m.Nearest, m.Groups, m.Initial, m.Toward = nil, nil, nil, false, nil, nil, false
	if r.memory != nil {
		m.MaxMemory = r.memory.Left()
	}
	return m
}

func (r *Race) report(stage string, done, total int) {
	if r.options.Progress != nil {
		r.options.Progress(stage, min(done, total), total)
	}
}

// A stage counts the cells of one pass over the map.
type stage struct {
	progress.Counter
	race  *Race
	name  string
	total int
}

func (r *Race) newStage(ctx context.Context, name string) *stage {
	s := &stage{race: r, name: name, total: int(r.walkable.Count())}
	s.Counter = progress.New(ctx, func(done int64) { r.report(name, int(min(done, int64(s.total))), s.total) })
	return s
}

func (s *stage) finish() { s.race.report(s.name, s.total, s.total) }
