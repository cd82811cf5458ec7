package travel

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"
	"sort"
	"unsafe"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/parallel"
)

// Matrix returns the cost of the cheapest route from each place to each other: an
// origin-destination matrix. Row i holds the costs from the place of number i+1, and
// +Inf where there is no route within [Options.Max]. Places are numbered as the
// sources of a field are, so [Options.Groups] can make one of many cells. cost is as
// for [FindRoute], and Nearest and Initial play no part.
//
// It takes a field for each place, which ends once the others are reached. Workers
// share the places, each with a field of its own, as far as MaxMemory allows. Where
// no cost depends on direction, half of the matrix is a copy of the other.
func Matrix[T grid.Number](ctx context.Context, cost *grid.Grid[T], places []image.Point, o Options) (*grid.Grid[float64], error) {
	all := &fieldQuery{nearest: true, memory: budget.Account{What: "the matrix", From: budget.New(o.MaxMemory)}}
	if err := resetToEither(ctx, &all.terrain, cost, &o, &all.memory); err != nil {
		return nil, err
	}
	if err := cmp.Or(all.checkPlaces("source", places), all.cover(all.bounds(), places, o.Groups)); err != nil {
		return nil, err
	}
	count := 0
	if len(places) > 0 {
		count = int(all.sources[len(places)-1].number)
	}
	if count > mostPlaces {
		return nil, fmt.Errorf("%w: there are %d places, but a matrix holds at most %d", grid.ErrTooLarge, count, mostPlaces)
	}
	if !all.memory.Take(budget.Bytes(8*float64(count)*float64(count) + float64(len(places))*float64(unsafe.Sizeof(goal{})))) {
		return nil, all.memory.Err()
	}
	matrix := grid.New[float64](count, count)
	cores := parallel.Workers(o.Workers)
	workers := max(min(cores, count), 1)
	if o.MaxMemory != 0 {
		workers = int(max(min(int64(workers), all.memory.From.Left()/CostsBytes(all.width, all.height, len(places), o)), 1))
	}
	goals := goalsByBlock(all)
	for {
		// A worker's queues may outgrow the estimate, and yet fit if it works alone.
		err := fillMatrix(ctx, matrix, all, goals, workers, cores/workers)
		if err == nil {
			return matrix, nil
		}
		if workers == 1 || ctx.Err() != nil {
			return nil, err
		}
		workers = 1
	}
}

// mostPlaces keeps a matrix under 2 GB, which any machine can address.
const mostPlaces = 16000

// fillMatrix shares the rows among workers, each of which may use so many cores.
func fillMatrix(ctx context.Context, matrix *grid.Grid[float64], all *fieldQuery, goals []goal, workers, cores int) error {
	type worker struct {
		query    fieldQuery
		dijkstra blockDijkstra
		err      error
	}
	team := make([]worker, workers)
	for i := range team {
		q := &team[i].query
		q.terrain, q.width, q.height, q.surface = all.terrain, all.width, all.height, all.surface
		q.distancesOnly, q.workers = true, cores
		q.memory = budget.Account{What: all.memory.What, From: all.memory.From}
		q.begin(ctx)
	}
	mirrored := !all.directed()
	parallel.For(workers, matrix.Height, func(i, origin int) {
		w, groups := &team[i], &goalGroups{cells: goals, best: matrix.Row(origin)}
		fillCells(groups.best, math.Inf(1))
		if mirrored {
			groups.first = origin
		}
		if w.query.sources = numbered(all.sources, int32(origin+1)); w.err == nil {
			w.query.goals, groups.left = groups, matrix.Width-groups.first
			w.err = w.dijkstra.run(&w.query)
		}
	})
	for y := 0; mirrored && y < matrix.Height; y++ {
		for x := range y {
			matrix.Set(x, y, matrix.At(y, x))
		}
	}
	var err error
	for i := range team {
		memory := &team[i].query.memory
		memory.Return(memory.Held())
		err = cmp.Or(err, team[i].err)
	}
	return err
}

// numbered returns those of some sorted sources that have a number.
func numbered(sources []fieldSource, number int32) []fieldSource {
	first := sort.Search(len(sources), func(i int) bool { return sources[i].number >= number })
	end := sort.Search(len(sources), func(i int) bool { return sources[i].number > number })
	return sources[first:end]
}

// goal is a cell of a group, with the block that is its home.
type goal struct{ block, cell, group int32 }

func goalsByBlock(q *fieldQuery) []goal {
	var d blockDijkstra
	d.divide(q)
	goals := make([]goal, len(q.sources))
	for i, s := range q.sources {
		goals[i] = goal{int32(d.home(int(s.cell))), s.cell, s.number - 1}
	}
	slices.SortFunc(goals, func(a, b goal) int { return cmp.Compare(a.block, b.block) })
	return goals
}

// goalGroups follows how near a search has come to each of some groups of cells.
type goalGroups struct {
	cells []goal    // by block
	best  []float64 // by group
	// The groups from first on matter, and so many of them are yet to be reached.
	first, left int
}

// update reads the distances of a block's goals. If that changes any group's least,
// it returns a distance beyond which the search need not go, and otherwise +Inf.
func (g *goalGroups) update(block int, distance []float64) float64 {
	changed := false
	for _, c := range g.cells[sort.Search(len(g.cells), func(i int) bool { return int(g.cells[i].block) >= block }):] {
		if int(c.block) != block {
			break
		}
		if d := distance[c.cell]; int(c.group) >= g.first && d < g.best[c.group] {
			if math.IsInf(g.best[c.group], 1) {
				g.left--
			}
			g.best[c.group], changed = d, true
		}
	}
	if g.left > 0 || !changed {
		return math.Inf(1)
	}
	return slices.Max(g.best[g.first:])
}
