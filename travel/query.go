package travel

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/internal/progress"
	"github.com/gridflood/gridflood/travel/internal/bitmap"
)

// fieldQuery is the checked arguments of a search for a field, and its running
// account of work and memory.
type fieldQuery struct {
	terrain
	// The field covers width×height cells of the map from origin on: all of it,
	// except in a search for one route. A cell's index is y*width+x in the field.
	origin        image.Point
	width, height int
	// surface is that part. It has the map's seams where it reaches right across.
	surface moves.Surface

	sources []fieldSource // in the order of their numbers, if nearest is set
	initial []float64     // by the sources' indexes, or nil for zeros
	nearest bool
	// backward measures from each cell to the sources.
	backward bool
	// distancesOnly spares the search the marking of tight steps.
	distancesOnly bool
	// stops, if not nil, ends a search by cost once the nearest of its cells is
	// known. Farther cells are then left with distances that may be too great.
	stops *bitmap.Bitmap
	// goals, if not nil, ends it likewise once the nearest cell of each is known.
	goals   *goalGroups
	workers int

	ctx    context.Context
	work   progress.Counter
	memory budget.Account
}

type fieldSource struct{ cell, number, index int32 }

// start returns the distance at which a source starts.
func (q *fieldQuery) start(s fieldSource) float64 {
	if q.initial == nil {
		return 0
	}
	return math.Abs(q.initial[s.index]) // The queue takes no -0.
}

// setInitial checks [Options.Initial], and gives it to the sources.
func (q *fieldQuery) setInitial(initial []float64) error {
	const most = math.MaxFloat64 / 4
	if initial != nil && len(initial) != len(q.sources) {
		return fmt.Errorf("there are %d sources but %d initial distances", len(q.sources), len(initial))
	}
	for _, distance := range initial {
		if !(distance >= 0 && distance <= most) {
			return fmt.Errorf("the initial distance %v is not a number from 0 to %.0g", distance, most)
		}
	}
	q.initial = initial
	return nil
}

func (q *fieldQuery) begin(ctx context.Context) { q.ctx, q.work = ctx, progress.New(ctx, nil) }

// release lets go of what is the caller's.
func (q *fieldQuery) release() {
	q.ctx, q.costs, q.moves.Heights, q.initial, q.work = nil, nil, nil, nil, progress.Counter{}
}

// check counts work, and returns an error if the context has ended or memory was refused.
func (q *fieldQuery) check(cells int) error {
	if err := q.work.Add(cells); err != nil {
		return err
	}
	return q.memory.Err()
}

func (q *fieldQuery) cells() int { return q.width * q.height }

// cell returns the index of a cell of the map.
func (q *fieldQuery) cell(p image.Point) int { return (p.Y-q.origin.Y)*q.width + p.X - q.origin.X }

// position turns a cell's index into x and y in the field.
func (q *fieldQuery) position(cell int) (x, y int) { return cell % q.width, cell / q.width }

// slack returns how far two sums may differ and still tie for the nearest source.
// The same steps in another order may round to another sum.
func (q *fieldQuery) slack() float64 {
	if !q.nearest || math.IsInf(q.least, 1) {
		return 0
	}
	return 0x1p-30 * q.least * q.moves.Shortest
}

// cover chooses the part of the map that the field covers, and its sources, which
// must be open and lie in it.
func (q *fieldQuery) cover(area image.Rectangle, from []image.Point, groups []int32) error {
	if groups != nil && len(groups) != len(from) {
		return fmt.Errorf("there are %d sources but %d group numbers", len(from), len(groups))
	}
	q.origin, q.width, q.height = area.Min, area.Dx(), area.Dy()
	q.surface = moves.Surface{
		Width: q.width, Height: q.height,
		WrapX: q.moves.WrapX && q.width == q.moves.Width, WrapY: q.moves.WrapY && q.height == q.moves.Height,
	}
	q.sources = budget.Resize(&q.memory, q.sources, len(from))
	for i := range q.sources {
		p, number := from[i], int32(i+1)
		if groups != nil {
			number = groups[i]
		}
		if number < 1 {
			return fmt.Errorf("the source %d,%d has the group number %d, which is not above 0", p.X, p.Y, number)
		}
		q.sources[i] = fieldSource{int32(q.cell(p)), number, int32(i)}
	}
	if q.nearest && groups != nil {
		slices.SortFunc(q.sources, func(a, b fieldSource) int {
			return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.cell, b.cell))
		})
	}
	return q.memory.Err()
}
