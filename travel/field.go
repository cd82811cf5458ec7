package travel

import (
	"image"
	"math"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/mem"
	"github.com/gridflood/gridflood/internal/moves"
)

// Field holds the distance of every cell from its nearest source. It keeps no
// reference to the map, and any number of goroutines may read it at once.
type Field[T grid.Number] struct {
	distance grid.Grid[T]
	nearest  grid.Grid[int32]
	numbered bool // whether nearest is filled in
	moves    moves.Set
	// arrivals holds the last step of each reached cell's route. A field of
	// steps has none, since its distances alone show the way.
	arrivals []arrival
}

// arrival is the direction of the step into a cell, and some flags.
type arrival = uint8

const (
	arrivalDirection arrival = 7
	arrivalSource    arrival = 8  // the route starts here
	arrivalExpanded  arrival = 16 // the search has tried every step from here
	arrivalTraced    arrival = 32 // the tracer has chosen the route
)

// Grid returns the distances, without a copy. A cell that was not reached
// holds -1 in a field of steps, and +Inf in any other.
func (f *Field[T]) Grid() *grid.Grid[T] { return &f.distance }

// Nearest returns the number of each cell's nearest source, or 0 for a cell
// that was not reached. It returns nil unless [Options.Nearest] was set.
func (f *Field[T]) Nearest() *grid.Grid[int32] {
	if !f.numbered {
		return nil
	}
	return &f.nearest
}

// Path returns a best route from a nearest source to a cell, both included, or
// nil if the cell is off the map or was not reached. The source is one that
// [Field.Nearest] names, if that was asked for.
func (f *Field[T]) Path(to image.Point) []image.Point {
	if !f.reached(to) {
		return nil
	}
	path := []image.Point{to}
	for p, ok := f.before(to); ok; p, ok = f.before(p) {
		path = append(path, p)
	}
	slices.Reverse(path)
	return path
}

func (f *Field[T]) reached(p image.Point) bool {
	if !p.In(image.Rect(0, 0, f.distance.Width, f.distance.Height)) {
		return false
	}
	d := f.distance.At(p.X, p.Y)
	return d >= 0 && !math.IsInf(float64(d), 1)
}

// before returns the cell before p on its route, or false at a source.
func (f *Field[T]) before(p image.Point) (image.Point, bool) {
	if f.arrivals != nil {
		a := f.arrivals[p.Y*f.distance.Width+p.X]
		q := p.Sub(image.Pt(moves.Delta(int(a & arrivalDirection))))
		return q, a&arrivalSource == 0 && f.reached(q)
	}
	// Straight steps are tried first, so that the route does not zigzag.
	for d := range f.moves.Count {
		q := p.Add(image.Pt(moves.Delta(d)))
		if !f.reached(q) || f.distance.At(q.X, q.Y) != f.distance.At(p.X, p.Y)-1 {
			continue
		}
		if f.numbered && f.nearest.At(q.X, q.Y) != f.nearest.At(p.X, p.Y) {
			continue
		}
		// An open cell beside q is no farther than p, so it was reached.
		if d < 4 || f.moves.Cuts(f.reached(image.Pt(p.X, q.Y)), f.reached(image.Pt(q.X, p.Y))) {
			return q, true
		}
	}
	return p, false
}

// reset makes the field all zeros, for a new search.
func (f *Field[T]) reset(q *fieldQuery) {
	f.moves, f.numbered = q.moves, q.nearest
	f.distance = zeroedGrid(f.distance.Cells, &q.board)
	if q.nearest {
		f.nearest = zeroedGrid(f.nearest.Cells, &q.board)
	}
}

func zeroedGrid[T any](cells []T, b *board) grid.Grid[T] {
	return grid.Grid[T]{Cells: zeroed(cells, b.width*b.height), Width: b.width, Height: b.height, Stride: b.width}
}

// zeroed returns n zeros, in the memory of s if that is large enough.
func zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return mem.Make[T](n)
	}
	clear(s[:n])
	return s[:n]
}

// fillCells sets every cell, at the speed of a copy.
func fillCells[T any](cells []T, value T) {
	const block = 2048 // Small enough to stay in the fastest cache.
	done := min(len(cells), 16)
	for i := range done {
		cells[i] = value
	}
	for done < len(cells) {
		done += copy(cells[done:], cells[:min(done, block)])
	}
}
