package travel

import (
	"image"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/gridflood/gridflood/grid"
	"github.com/gridflood/gridflood/internal/budget"
	"github.com/gridflood/gridflood/internal/moves"
)

// Field holds the distance of every cell from its nearest source. It keeps no
// reference to the map, and any number of goroutines may read it at once.
type Field[T grid.Number] struct {
	distance grid.Grid[T]
	nearest  grid.Grid[int32]
	layout
	// arrivals has bit d for a cell if the step into it in direction d is tight:
	// it costs just the difference of its ends' distances. Best routes are made
	// of such steps. A field of steps with no seam or link has none: its distances show the way.
	arrivals []uint8
}

// layout is what a field keeps of its query.
type layout struct {
	numbered bool // whether nearest is filled in
	moves    moves.Set
	surface  moves.Surface
	offsets  [8]int // from a cell's index to its neighbours'
	// The steps below direct are found by offsets: all directions, or none if there is a seam.
	direct int
	links  moves.Links
	// tightLinks is to the steps of links what arrivals is to the others.
	tightLinks cellSet
}

// Grid returns the distances, without a copy. A cell that was not reached
// holds -1 in a field of steps, and +Inf in any other. [Field.Path] reads them,
// so take the routes that you need before you change any.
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
func (f *Field[T]) Path(to image.Point) []image.Point { return f.pathIn(nil, to, nil) }

// pathIn is [Field.Path] in the memory of buffer. It walks the route twice, so as
// to allocate no more than its cells.
func (f *Field[T]) pathIn(buffer []image.Point, to image.Point, memory *budget.Account) []image.Point {
	if !f.reached(to) {
		return nil
	}
	count := 0
	for p, ok := to, true; ok; p, ok = f.before(p) {
		if count++; count > len(f.distance.Cells) {
			return nil // The caller has changed the distances.
		}
	}
	path := budget.Resize(memory, buffer, count)
	for i := range slices.Backward(path) {
		path[i] = to
		to, _ = f.before(to)
	}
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
	cell := p.Y*f.distance.Width + p.X
	if f.arrivals != nil {
		d := f.paidArrival(cell)
		if d < 0 { // Free ground has one arrival, and a source none.
			d = f.firstArrival(cell)
		}
		if d >= moves.FirstLink {
			from := f.links.End(d ^ 1)
			return image.Pt(from%f.distance.Width, from/f.distance.Width), true
		}
		q, _ := f.surface.Next(p, d^1)
		return q, d < 8 && f.reached(q)
	}
	// Straight steps are tried first, so that the route does not zigzag.
	for d := range f.moves.Count {
		q := p.Add(image.Pt(moves.Delta(d)))
		if !f.reached(q) || f.distance.At(q.X, q.Y) != f.distance.At(p.X, p.Y)-1 {
			continue
		}
		if !f.sameSource(cell, cell+f.offsets[d]) {
			continue
		}
		// An open cell beside q is no farther than p, so it was reached.
		if d < 4 || f.moves.Cuts(f.reached(image.Pt(p.X, q.Y)), f.reached(image.Pt(q.X, p.Y))) {
			return q, true
		}
	}
	return p, false
}

// next returns the cell that a step in direction d leads to. For a step off the
// field it is some other number, of a cell or not.
func (f *layout) next(cell, d int) int {
	if d < f.direct {
		return cell + f.offsets[d&7]
	}
	return f.nextAfar(cell, d)
}

func (f *layout) nextAfar(cell, d int) int {
	if d >= moves.FirstLink {
		return f.links.End(d)
	}
	return f.surface.NextCell(cell, d)
}

// steps yields the directions, and then the steps of the links from a cell. Here a
// step by a link passes for one more direction.
func (f *layout) steps(cell int) iter.Seq[int] {
	return func(yield func(int) bool) {
		links := f.links.From(cell)
		for d := range f.moves.Count + len(links) {
			if d >= f.moves.Count {
				d = int(links[d-f.moves.Count])
			}
			if !yield(d) {
				return
			}
		}
	}
}

// arrives reports whether the step d into a cell is tight.
func (f *Field[T]) arrives(cell, d int) bool {
	if d >= moves.FirstLink {
		return f.tightLinks.has(d)
	}
	return f.arrivals[cell]>>(d&7)&1 != 0
}

// firstArrival returns the first tight step into a cell, or noDirection.
func (f *Field[T]) firstArrival(cell int) int {
	if f.arrivals[cell] == 0 {
		for _, step := range f.links.From(cell) {
			if f.tightLinks.has(int(step ^ 1)) {
				return int(step ^ 1)
			}
		}
	}
	return bits.TrailingZeros8(f.arrivals[cell])
}

// keepArrival leaves a cell one tight step, or none for noDirection.
func (f *Field[T]) keepArrival(cell, d int) {
	f.arrivals[cell] = 1 << uint(d)
	if f.dropLinksInto(cell); d >= moves.FirstLink {
		f.tightLinks.add(d)
	}
}

// paidArrival returns the direction of the first tight step into a cell from a
// lesser distance and the same source, or -1.
func (f *Field[T]) paidArrival(cell int) int {
	for steps := f.arrivals[cell]; steps != 0; steps &= steps - 1 {
		d := bits.TrailingZeros8(steps)
		if f.isPaid(f.next(cell, d^1), cell) {
			return d
		}
	}
	for _, step := range f.links.From(cell) {
		if f.tightLinks.has(int(step^1)) && f.isPaid(f.links.End(int(step)), cell) {
			return int(step ^ 1)
		}
	}
	return -1
}

func (f *Field[T]) isPaid(from, to int) bool {
	return f.distance.Cells[from] < f.distance.Cells[to] && f.sameSource(from, to)
}

// paidAllTheWay reports whether paid arrivals lead from a cell back to a source.
func (f *Field[T]) paidAllTheWay(cell int) bool {
	for d := f.paidArrival(cell); d >= 0; d = f.paidArrival(cell) {
		cell = f.next(cell, d^1)
	}
	return f.firstArrival(cell) == noDirection
}

// endRoutesAt takes away the sources' arrivals, which free ground gives them.
func (f *Field[T]) endRoutesAt(sources []fieldSource) {
	for _, s := range sources {
		f.keepArrival(int(s.cell), noDirection)
	}
}

func (f *Field[T]) sameSource(one, other int) bool {
	return !f.numbered || f.nearest.Cells[one] == f.nearest.Cells[other]
}

// reset sizes the field for a new search. Its distances are all zeros if zero is
// set, and otherwise undefined. The caller must ask whether memory was refused.
func (f *Field[T]) reset(q *fieldQuery, zero bool) {
	width, height := q.width, q.height
	f.moves, f.surface, f.numbered = q.moves.Set, q.surface, q.nearest
	if f.links, f.direct = q.links, len(f.offsets); q.surface.Wraps() {
		f.direct = 0
	}
	if q.links.Len() > 0 {
		f.tightLinks = budget.Zeroed(&q.memory, f.tightLinks, (moves.FirstLink+2*q.links.Len())/64+1)
	}
	for d := range f.offsets {
		dx, dy := moves.Delta(d)
		f.offsets[d] = dy*width + dx
	}
	var cells []T
	if zero {
		cells = budget.Zeroed(&q.memory, f.distance.Cells, width*height)
	} else {
		cells = budget.Resize(&q.memory, f.distance.Cells, width*height)
	}
	f.distance = grid.Grid[T]{Cells: cells, Width: width, Height: height, Stride: width}
	if q.nearest {
		f.nearest = grid.Grid[int32]{Cells: budget.Zeroed(&q.memory, f.nearest.Cells, width*height), Width: width, Height: height, Stride: width}
	}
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
