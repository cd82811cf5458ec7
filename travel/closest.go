package travel

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/bits"

	"github.com/gridflood/gridflood/edt"
	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
	"github.com/gridflood/gridflood/region"
)

// Snap returns the cell of open that is nearest to p in a straight line, if one is within
// radius. That is p itself if it is open. Of cells that are equally near, it takes the first
// in row order. Of the options, the sizes of cells and Wrap apply.
func Snap(open *grid.Mask, p image.Point, radius float64, o Options) (cell image.Point, found bool, err error) {
	set, err := o.moves()
	switch {
	case err != nil:
		return p, false, err
	case open == nil:
		return p, false, errNilMask
	case !(radius >= 0):
		return p, false, fmt.Errorf("the radius to snap within, %v, is not a number from 0 up", radius)
	}
	if err := moves.CheckOnMap("place", []image.Point{p}, open.Width(), open.Height()); err != nil {
		return p, false, err
	}
	cell = p
	eachNearest(open, p, radius*(1+rounding), &set, &o, func(near image.Point, _ float64, isNearer bool) {
		if !found || isNearer || near.Y < cell.Y || near.Y == cell.Y && near.X < cell.X {
			cell, found = near, true
		}
	})
	return cell, found, nil
}

// eachNearest goes outward from p a row at a time, and visits each cell of m that is within
// reach and no farther than any before it.
func eachNearest(m *grid.Mask, p image.Point, reach float64, set *moves.Set, o *Options, visit func(cell image.Point, distance float64, isNearer bool)) {
	size := func(y int) grid.CellSize {
		if o.RowSizes != nil {
			return o.RowSizes(y)
		}
		return grid.CellSize{Width: set.Length[moves.East], Height: set.Length[moves.South]}
	}
	width, height, own := m.Width(), m.Height(), size(p.Y)
	for rows, isWithin := 0, true; isWithin && rows < height; rows++ {
		isWithin = false
		for _, y := range []int{p.Y - rows, p.Y + rows}[:min(rows+1, 2)] {
			if o.Wrap&region.WrapY != 0 {
				y = (y + height) % height
			} else if y < 0 || y >= height {
				continue
			}
			other := size(y)
			down, across := float64(rows)*(own.Height+other.Height)/2, math.Sqrt(own.Width*other.Width)
			if down > reach {
				continue
			}
			isWithin = true
			for _, way := range [...]int{-1, 1} {
				columns := gapInRow(m.Row(y), width, p.X, way, int(min(reach/across+1, float64(width))), o.Wrap&region.WrapX != 0)
				along := float64(columns) * across
				if distance := math.Sqrt(float64(along*along) + float64(down*down)); columns >= 0 && distance <= reach {
					visit(image.Pt((p.X+way*columns+width)%width, y), distance, distance*(1+2*rounding) < reach)
					reach = min(reach, distance*(1+rounding))
				}
			}
		}
	}
}

// gapInRow returns how far the first set bit is from x, one way, or -1 if over most.
func gapInRow(row []uint64, width, x, way, most int, wraps bool) int {
	for gap := 0; gap <= min(most, width-1); {
		at := x + way*gap
		if wraps {
			at = (at + width) % width
		} else if at < 0 || at >= width {
			break
		}
		word, count := row[at>>6]>>(at&63), min(64-at&63, width-at)
		if way < 0 {
			word, count = bits.Reverse64(row[at>>6]<<(63-at&63)), at&63+1
		}
		if word != 0 {
			return gap + bits.TrailingZeros64(word)
		}
		gap += count
	}
	return -1
}

// FindClosest is [FindRoute] to the reachable cell that is nearest to a goal in a straight
// line, and of several such to the cheapest. Goals may be closed. It searches all the
// ground that can be reached, and [Options.Max] plays no part.
func FindClosest[T grid.Number](ctx context.Context, cost *grid.Grid[T], from, to []image.Point, o Options) (Route, error) {
	o.Max = nil
	ends, err := closestCells(ctx, cost, from, to, o)
	if err != nil {
		return Route{}, err
	}
	return FindRoute(ctx, cost, from, ends, o)
}

func closestCells[T grid.Number](ctx context.Context, cost *grid.Grid[T], from, to []image.Point, o Options) (cells []image.Point, err error) {
	var t terrain
	var memory budget.Account
	memory.Open("the search for the closest cell", o.MaxMemory)
	if o, err = o.forRoutes(); err != nil {
		return nil, err
	}
	if err := resetToEither(ctx, &t, cost, &o, &memory); err != nil {
		return nil, err
	}
	width, height := t.open.Width, t.open.Height
	if err := moves.CheckOnMap("goal", to, width, height); err != nil {
		return nil, err
	}
	if !memory.Take(2 * t.open.MaskBytes()) { // of the reached cells and the goals
		return nil, memory.Err()
	}
	reached := t.open.Mask()
	o.Open, o.Nearest, o.Groups, o.MaxMemory = nil, false, nil, memory.From.Left()
	steps, err := new(Searcher).Steps(ctx, reached, from, o)
	if err != nil {
		return nil, err
	}
	for y := range height {
		for x, count := range steps.Grid().Row(y) {
			reached.Set(x, y, count >= 0)
		}
	}

	least := math.Inf(1)
	add := func(cell image.Point, distance float64, _ bool) {
		if distance*(1+rounding) < least {
			cells, least = cells[:0], distance
		}
		if distance <= least*(1+rounding) && budget.Grow(&memory, &cells, 1) {
			cells = append(cells, cell)
		}
	}
	const fewGoals = 16
	if len(to) <= fewGoals || o.Wrap != 0 || o.RowSizes != nil {
		for i := 0; i < len(to) && ctx.Err() == nil; i++ {
			eachNearest(reached, to[i], least*(1+rounding), &t.moves.Set, &o, add)
		}
		return cells, memory.Err()
	}
	goals := grid.NewMask(width, height)
	for _, p := range to {
		goals.Set(p.X, p.Y, true)
	}
	distances, err := distancesFrom(ctx, goals, &t.moves.Set, o.Workers, &memory)
	if err != nil {
		return nil, err
	}
	for p := range reached.Cells() {
		add(p, distances.At(p.X, p.Y), false)
	}
	return cells, memory.Err()
}

// distancesFrom returns the straight-line distance of each cell from the nearest of some.
func distancesFrom(ctx context.Context, sources *grid.Mask, set *moves.Set, workers int, memory *budget.Account) (*grid.Grid[float64], error) {
	width, height := sources.Width(), sources.Height()
	distances := &grid.Grid[float64]{Cells: budget.Resize[float64](memory, nil, width*height), Width: width, Height: height, Stride: width}
	if err := memory.Err(); err != nil {
		return nil, err
	}
	return distances, edt.Transform(ctx, sources, distances, edt.Options{
		CellWidth: set.Length[moves.East], CellHeight: set.Length[moves.South], Workers: workers, MaxMemory: memory.From.Left(),
	})
}
